#pragma once

#include <set>

#include "harness/model/cases/table.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// One way in which a bug shows: the calls and inputs that meet its cause, and the harm it does.
class Trigger {
 public:
  explicit Trigger(const JsonNode& node);
  // Those that its "routines" and "symbols" name, whatever else it asks.
  static std::vector<const Symbol*> symbols_named_in(const JsonNode& node);

  bool covers(const CaseId& id) const;
  // The call's arguments meet it, whatever it asks of their values.
  bool covers_on_some_input(const CaseId& id) const;
  bool covers(const InputProperties& input) const;
  bool asks_about_the_input() const { return !input_.empty(); }
  // It is the same check on such an input, however bad the failure.
  bool resembles(const Failure& failure) const;
  // And it is no worse than the harm on record.
  bool explains(const Failure& failure) const;
  // Of a symbol's cases that it covers, if no more than that may fail.
  std::optional<double> max_share() const { return max_share_; }
  bool kills_the_worker() const;
  bool overruns_a_workspace() const;
  std::set<std::string> symbols() const;

 private:
  struct Condition {
    std::size_t axis;
    ValueList values;
  };
  struct Bounds {
    std::string property;
    Index from;
    Index to;
  };
  void read_conditions(const JsonNode& node, const std::vector<const Symbol*>& symbols);
  void read_harm(const JsonNode& node);

  std::map<const Symbol*, std::vector<Condition>> conditions_;
  std::vector<Bounds> input_;
  std::vector<std::string> checks_;
  std::vector<std::string> symptoms_;  // all must show
  std::vector<std::string> allowed_;   // any may
  std::optional<double> max_ratio_;
  std::optional<double> max_error_;
  std::optional<double> max_share_;
};

}  // namespace cuconform

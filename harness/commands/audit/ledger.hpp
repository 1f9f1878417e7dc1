// The distinct calls of a program, and what became of them.
#pragma once

#include <deque>
#include <mutex>
#include <set>

#include "harness/commands/audit/judgement.hpp"

namespace cuconform {

struct WrongCall {
  CaseId id;  // with `data`, if its inputs are kept
  Outcome outcome;
};

struct DistinctCall {
  std::string function;
  std::string library_file;
  std::optional<CaseId> id;
  std::string refusal;  // why there is no id

  Index direct = 0;
  Index captured = 0;  // in a CUDA graph
  std::map<std::pair<Judgement::Kind, std::string>, Index> judged;
  Index right_in_a_grid = 0;             // among those
  std::optional<Outcome> worst_allowed;  // one that differs, or else the pass nearest its limit
  std::optional<WrongCall> wrong;        // the first

  Index calls() const { return direct + captured; }
  Index count_of(Judgement::Kind kind) const;
  std::string name() const { return id ? id->text() : function; }
};

// Safe from any thread.
class Ledger {
 public:
  // Of all wrong calls together, in double precision.
  static constexpr double most_bytes_of_inputs = 0x1p30;
  // The counter of the calls that compute nothing.
  static constexpr Index no_work = 0;

  // Gives its number, which is also that of its counter.
  Index add(DistinctCall call);
  void add(Index number, Judgement judgement);
  // Whether the inputs of this wrong call are to be kept. If so, they count toward the limit.
  bool makes_room_for_inputs(Index number, const Record& record);
  void add(Index number, WrongCall wrong, StoredInput input);

  struct Closed {
    std::vector<DistinctCall> calls;
    NamedInputs inputs;
  };
  Closed close(exchange::Counter* counters);

 private:
  std::mutex mutex_;
  std::deque<DistinctCall> calls_{1};
  std::map<std::string, Index> numbers_;
  NamedInputs inputs_;
  std::set<Index> with_inputs_;
  double bytes_of_inputs_ = 0;
};

}  // namespace cuconform

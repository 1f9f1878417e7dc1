#pragma once

#include "harness/model/cases/axis.hpp"
#include "harness/model/text/json_file.hpp"

namespace cuconform {

// The lists that "@name" stands for; an earlier one hides a later one of the same name.
using NamedLists = std::vector<std::pair<std::string, JsonNode>>;

// The values that a table or a known bug gives an axis. Ranges are never spelled out, so a huge
// one costs nothing until it is used.
class ValueList {
 public:
  // A value, "@name", {"from", "to", "step", "per_octave", "plus"}, or a list of those.
  ValueList(const Axis& axis, const JsonNode& node, const NamedLists& lists);
  // For a known bug: a range may leave out either end, and a name that this axis lacks is left out.
  static ValueList of_condition(const Axis& axis, const JsonNode& node);

  Index size() const { return size_; }
  Index operator[](Index position) const;
  bool contains(Index value) const;

 private:
  ValueList() = default;
  struct Run {
    Index position;
    Index first;
    Index step;
    Index count;
  };
  void add(const Axis& axis, const JsonNode& node, const NamedLists& lists, int depth);
  void add_range(const Axis& axis, const JsonNode& node, bool open_ends);
  void add_steps(const Axis& axis, const JsonNode& node, Index from, Index to, Index step);
  void add_run(const JsonNode& node, Index first, Index step, Index count);

  std::vector<Run> runs_;
  Index size_ = 0;
};

}  // namespace cuconform

#pragma once

#include "harness/commands/repro/subject.hpp"

namespace cuconform {

struct Shrunk {
  Trial smallest;
  Index cases_tried = 0;
  bool out_of_time = false;
};

enum class Steps { shown, hidden };

// Searches for the smallest case that fails as `start` does and that the host control passes.
// A case counts as sound after `tries` tries.
Shrunk shrink(Subject& subject, const Trial& start, Index tries, double seconds,
              Steps steps = Steps::shown);

}  // namespace cuconform

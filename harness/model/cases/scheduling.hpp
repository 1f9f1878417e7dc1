// The conditions under which a case is to run.
#pragma once

#include "harness/model/version.hpp"
#include "reference/type.hpp"

namespace cuconform {

// What the manual promises of a call besides its result.
enum class Promise { none, same_bits, stream_order, graph, own_stream, thread_safe };

// What must hold for some faults to show. Each is tried after the ordinary call has passed.
enum class Condition {
  none,
  unmapped_after,
  unmapped_before,
  zero_workspace,
  large_workspace,
  negative_workspace,
  repeated_calls,
  blocked_default_stream,
  other_settings,
  tight_limits,
  negative_zeros
};

// With what a routine is known to race, and so what its ordinary cases are kept from.
enum class Race { none, threads, default_stream };

struct Scheduling {
  bool default_stream = false;  // the calls do not keep to the lane's stream
  bool alone = false;           // it could disturb the other lanes, or they could disturb it
  bool shared_handle = false;   // there is one for the whole process
  Promise promise = Promise::none;
  Condition condition = Condition::none;
  Index alignment = 1;             // in bytes, that operands need beyond that of their elements
  Index multiprocessors = 0;       // that the library is told to plan for
  double seconds_blocked = 0;      // the longest for which a blocked stream keeps a call waiting
  Index default_stream_delay = 0;  // in fills of a buffer, of about 10 µs each
  Version least_capability;        // that the manual asks for, beyond what the operands' types do

  bool needs_the_whole_gpu() const { return default_stream || alone; }
  bool has_unmapped_pages() const {
    return condition == Condition::unmapped_after || condition == Condition::unmapped_before;
  }
  bool blocks_a_stream() const {
    return promise == Promise::stream_order || condition == Condition::blocked_default_stream;
  }
};

}  // namespace cuconform

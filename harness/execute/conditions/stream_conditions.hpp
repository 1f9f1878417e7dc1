#pragma once

#include <optional>

#include "harness/execute/conditions/blocked_stream.hpp"
#include "harness/model/cases/calls.hpp"
#include "harness/model/cases/scheduling.hpp"

namespace cuconform {

// The handle that the driver gives a default stream.
CUstream_st* default_stream(StreamKind kind = StreamKind::legacy_default);

// What a case does to its own stream and to the default stream around the call of its routine.
class StreamConditions {
 public:
  // `spare` is memory on the GPU that the case does not otherwise use.
  StreamConditions(const GpuContext& gpu, CUstream_st* own, Buffer& spare,
                   const Scheduling& scheduling)
      : gpu_(gpu), own_(own), spare_(spare), scheduling_(scheduling) {}

  // In the order in which they are needed. A workspace is filled between the first two.
  void before_the_arguments(std::byte* operands, Index bytes);
  void before_the_call();
  void after_the_call();
  void after_the_download();

  bool blocks_a_stream() const { return blocked_.has_value(); }

 private:
  const GpuContext& gpu_;
  CUstream_st* own_;
  Buffer& spare_;
  const Scheduling& scheduling_;
  std::optional<BlockedStream> blocked_;
};

}  // namespace cuconform

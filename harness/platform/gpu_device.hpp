#pragma once

#include "harness/platform/gpu.hpp"
#include "reference/device/device.hpp"

namespace cuconform {

// Runs the project's own kernels on a stream of its own.
class GpuDevice : public Device {
 public:
  explicit GpuDevice(const GpuContext& gpu) : gpu_(gpu), stream_(gpu.new_stream()) {}

  void fill(std::byte* to, std::uint16_t pattern, Index bytes) override {
    gpu_.fill(to, pattern, bytes, stream_);
  }
  // The driver has read memory that is not pinned by the time that it returns.
  void upload(std::byte* to, const std::byte* from, Index bytes) override {
    gpu_.upload(to, from, bytes, stream_);
  }
  void download(std::byte* to, const std::byte* from, Index bytes) override {
    // A copy to such memory would wait inside the driver, and hold up the other lanes there.
    wait();
    gpu_.download(to, from, bytes, stream_);
    wait();
  }
  void wait() override { gpu_.wait_for(stream_); }

 private:
  void run(OwnKernel kernel, const void* arguments, Index items) override {
    gpu_.launch(kernel.name, arguments, items, stream_);
  }

  const GpuContext& gpu_;
  CUstream_st* stream_;
};

}  // namespace cuconform

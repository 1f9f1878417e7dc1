// Where the project's own kernels run: on a GPU, or else on the host.
#pragma once

#include <cstring>

#include "reference/kernels/kernels.hpp"
#include "reference/type.hpp"

namespace cuconform {

// Work is done in the order in which it is given.
class Device {
 public:
  Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  virtual ~Device() = default;

  template <class Work>
  void launch(const Work& work) {
    if (work.items() > 0) run(kernel_of(&work), &work, work.items());
  }
  // Of an even number of bytes.
  virtual void fill(std::byte* to, std::uint16_t pattern, Index bytes) = 0;
  // The host's memory may change as soon as this returns.
  virtual void upload(std::byte* to, const std::byte* from, Index bytes) = 0;
  // These two wait for all work so far.
  virtual void download(std::byte* to, const std::byte* from, Index bytes) = 0;
  virtual void wait() = 0;

 private:
  virtual void run(OwnKernel kernel, const void* arguments, Index items) = 0;
};

class HostDevice : public Device {
 public:
  void fill(std::byte* to, std::uint16_t pattern, Index bytes) override {
    std::fill_n(reinterpret_cast<std::uint16_t*>(to), bytes / 2, pattern);
  }
  void upload(std::byte* to, const std::byte* from, Index bytes) override {
    std::memcpy(to, from, bytes);
  }
  void download(std::byte* to, const std::byte* from, Index bytes) override {
    std::memcpy(to, from, bytes);
  }
  void wait() override {}

 private:
  void run(OwnKernel kernel, const void* arguments, Index /*items*/) override {
    kernel.run_on_the_host(arguments);
  }
};

}  // namespace cuconform

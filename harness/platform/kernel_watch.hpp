// Learns from CUPTI which kernels this process launches. It is also built into the library that
// users inject into their own programs, so it uses nothing else of the harness.
#pragma once

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace cuconform {

struct Kernel {
  std::string name;   // mangled, as the driver has it
  std::string owner;  // the file name of the code that launched it; empty if that is not known

  auto operator<=>(const Kernel&) const = default;
  // As a list of kernels has it.
  std::string line() const { return name + '\t' + owner + '\n'; }
};

// It names a libcupti to use in place of any that would be found.
inline constexpr auto cupti_variable = "CUCONFORM_CUPTI";

// The libcupti that is installed with the libraries in these folders; empty if there is none.
std::string find_cupti(const std::vector<std::string>& library_folders);

// From now on `first_launch` gets each kernel, one at a time and before it first runs. It can be
// called once in a process. Throws std::runtime_error if CUPTI cannot be loaded or refuses.
void watch_kernels(const std::string& cupti_file, std::function<void(const Kernel&)> first_launch);

}  // namespace cuconform

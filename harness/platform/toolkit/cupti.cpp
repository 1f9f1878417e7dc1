#include "harness/platform/toolkit/cupti.hpp"

#include <fmt/format.h>

#include "harness/platform/kernel_watch.hpp"
#include "harness/platform/toolkit/shared_object.hpp"

namespace cuconform {

std::string cupti_of(const Toolkit& toolkit, bool predates_gpu) {
  // CUPTI works inside the driver, so one that does not know the GPU is not worth the risk.
  std::vector<std::string> folders;
  if (!predates_gpu)
    for (const auto& [library, file] : toolkit.files) folders.push_back(file.parent_path());
  std::string file = find_cupti(folders);
  if (file.empty())
    throw CannotRun(fmt::format(
        "the toolkit at {} {}; set {} to the path of a libcupti.so", toolkit.root.string(),
        predates_gpu ? "predates the GPU, so its CUPTI is not used" : "has no CUPTI",
        cupti_variable));
  try {
    read_shared_object(file);  // loading a truncated one would kill the process
  } catch (const CannotRun&) {
    throw CannotRun(fmt::format("{} is missing or damaged", file));
  }
  return file;
}

}  // namespace cuconform

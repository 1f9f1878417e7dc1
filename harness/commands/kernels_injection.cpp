// libcuconform-kernels.so. The driver loads it into any program that has its path in
// CUDA_INJECTION64_PATH, and it lists the kernels of that program for `coverage --workload`.
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "harness/platform/kernel_watch.hpp"
#include "harness/platform/loaded_files.hpp"

namespace cuconform {
namespace {

// The program's own comes first, since two of them in one process get in each other's way.
std::string cupti_for_this_program() {
  std::vector<std::string> folders;
  for (const std::string& file : loaded_files()) {
    const std::size_t slash = file.rfind('/');
    if (slash == std::string::npos) continue;
    const std::string_view name = std::string_view(file).substr(slash + 1);
    if (name.starts_with("libcupti")) return file;
    if (name.starts_with("libcu")) folders.push_back(file.substr(0, slash));
  }
  const char* home = std::getenv("CUDA_HOME");
  folders.push_back(std::string(home ? home : "/usr/local/cuda") + "/lib64");
  std::string file = find_cupti(folders);
  if (file.empty())
    throw std::runtime_error(std::string("CUPTI was not found; set ") + cupti_variable +
                             " to the path of libcupti.so");
  return file;
}

void list_kernels() {
  const char* named = std::getenv("CUCONFORM_KERNELS");
  const std::string path = named && *named != '\0' ? named : "cuconform-kernels.tsv";
  const std::string cupti = cupti_for_this_program();
  // The processes of one job can share the file, since each line is appended in one write.
  const int file = open(path.c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
  if (file < 0) throw std::runtime_error(path + ": " + std::strerror(errno));
  watch_kernels(cupti, [=, failed = false](const Kernel& kernel) mutable {
    const std::string line = kernel.line();
    if (failed || write(file, line.data(), line.size()) == std::ssize(line)) return;
    failed = true;
    std::fprintf(stderr, "cuconform: cannot write %s, so it is incomplete.\n", path.c_str());
  });
}

}  // namespace
}  // namespace cuconform

// The program goes on whatever happens here.
extern "C" [[gnu::visibility("default")]] int InitializeInjection() {
  try {
    cuconform::list_kernels();
  } catch (const std::exception& error) {
    std::fprintf(stderr, "cuconform: cannot list the kernels: %s.\n", error.what());
  }
  return 1;
}

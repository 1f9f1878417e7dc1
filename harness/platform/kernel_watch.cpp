#include "harness/platform/kernel_watch.hpp"

#include <dirent.h>
#include <dlfcn.h>
#include <execinfo.h>

#include <algorithm>
#include <cstdlib>
#include <forward_list>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <unordered_set>

#include "harness/platform/cupti_interface.hpp"

namespace cuconform {
namespace {

std::string cupti_in(const std::string& folder) {
  std::string longest;  // the others are links to it
  if (DIR* entries = opendir(folder.c_str())) {
    while (const dirent* entry = readdir(entries))
      if (const std::string_view name = entry->d_name;
          name.starts_with("libcupti.so") && name.size() > longest.size())
        longest = name;
    closedir(entries);
  }
  return longest.empty() ? longest : folder + '/' + longest;
}

// Below the callback lie CUPTI, the driver and perhaps the runtime, and then whoever launches.
std::string launching_object() {
  std::array<void*, 64> frames{};
  const int depth = backtrace(frames.data(), frames.size());
  bool below_callback = false;
  for (const void* frame : std::span(frames.data(), depth)) {
    Dl_info object{};
    if (dladdr(frame, &object) == 0 || !object.dli_fname) continue;
    std::string_view name = object.dli_fname;
    name.remove_prefix(name.rfind('/') + 1);
    if (name.starts_with("libcupti") || name.starts_with("libcuda"))
      below_callback = true;
    else if (below_callback)
      return std::string(name);
  }
  return "";
}

class KernelWatch {
 public:
  explicit KernelWatch(std::function<void(const Kernel&)> first_launch)
      : first_launch_(std::move(first_launch)) {}

  static void callback(void* watch, int /*domain*/, std::uint32_t /*id*/, const void* data) {
    const auto& call = *static_cast<const cupti::CallbackData*>(data);
    if (call.site == cupti::api_enter && call.symbol_name)
      static_cast<KernelWatch*>(watch)->launches(call.symbol_name);
  }

 private:
  void launches(std::string_view name) {
    if (const std::shared_lock reading(mutex_); seen_.contains(name)) return;
    // Unlocked, since dladdr waits for any thread that is loading a library, which may launch too.
    const Kernel kernel{std::string(name), launching_object()};
    const std::scoped_lock writing(mutex_);
    if (seen_.insert(names_.emplace_front(name)).second) first_launch_(kernel);
  }

  std::function<void(const Kernel&)> first_launch_;
  std::shared_mutex mutex_;
  std::forward_list<std::string> names_;
  std::unordered_set<std::string_view> seen_;  // views, so that a lookup allocates nothing
};

template <class Entry>
Entry* cupti_entry(void* library, const char* name) {
  if (void* entry = dlsym(library, name)) return reinterpret_cast<Entry*>(entry);
  throw std::runtime_error(dlerror());
}

}  // namespace

std::string find_cupti(const std::vector<std::string>& library_folders) {
  if (const char* named = std::getenv(cupti_variable); named && *named != '\0') return named;
  // Beside the libraries, from lib64, from targets/<processor>/lib, and among the older wheels.
  for (const char* place :
       {"", "/../extras/CUPTI/lib64", "/../../../extras/CUPTI/lib64", "/../../cuda_cupti/lib"})
    for (const std::string& folder : library_folders)
      if (std::string file = cupti_in(folder + place); !file.empty()) return file;
  return "";
}

void watch_kernels(const std::string& cupti_file, std::function<void(const Kernel&)> first_launch) {
  void* library = dlopen(cupti_file.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (!library) throw std::runtime_error(dlerror());
  const auto subscribe = cupti_entry<cupti::Subscribe>(library, "cuptiSubscribe");
  const auto enable = cupti_entry<cupti::EnableCallback>(library, "cuptiEnableCallback");
  const auto describe = cupti_entry<cupti::GetResultString>(library, "cuptiGetResultString");
  const auto require = [&](int result) {
    if (result == 0) return;
    const char* text = nullptr;
    describe(result, &text);
    throw std::runtime_error(cupti_file + " answered " + (text ? text : std::to_string(result)));
  };

  // Never destroyed, because other threads may still launch while the process exits.
  static auto* const watch = new KernelWatch(std::move(first_launch));
  void* subscriber = nullptr;
  require(subscribe(&subscriber, KernelWatch::callback, watch));
  for (const std::uint32_t id : cupti::launch_callbacks) {
    const int result = enable(1, subscriber, cupti::driver_api_domain, id);
    // An old CUPTI does not know the later ways to launch, which its toolkit does not use either.
    if (id == cupti::launch_callbacks.front()) require(result);
  }
}

}  // namespace cuconform

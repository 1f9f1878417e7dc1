// The life of a reproducer: starting the GPU, saying what is loaded, and the exit status.
#pragma once

#include <dlfcn.h>
#include <link.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>
#include <vector>

struct CUstream_st;

// NOLINTBEGIN(modernize-use-starts-ends-with): a reproducer is C++17
namespace cuconform::portable {

enum Exit { sound = 0, faulty = 1, cannot_run = 2 };

[[noreturn]] inline void stop(Exit status, const std::string& message) {
  const std::array words{"RIGHT", "WRONG", "CANNOT RUN"};
  std::printf("%s: %s\n", words.at(status), message.c_str());
  _exit(status);
}

inline void require(int status, const std::string& call, Exit otherwise) {
  if (status != 0)
    stop(otherwise, call.substr(0, call.find('(')) + " returned " + std::to_string(status));
}

#define SET_UP(call) require(call, #call, cannot_run)
#define CALL(call) require(call, #call, faulty)

inline void require_refusal(int invalid_value, int status) {
  if (status != invalid_value)
    stop(faulty, "an illegal argument got status " + std::to_string(status));
}

inline void allow_unsupported(int status) {
  constexpr int not_supported = 15;
  require(status, "the routine", status == not_supported ? cannot_run : faulty);
}

// The legacy API returns its result.
template <class Result>
inline void keep_result(void* kept, Result result) {
  *static_cast<Result*>(kept) = result;
}

inline void require_zero_pivot(int status) {
  constexpr int zero_pivot = 10;
  if (status != zero_pivot) stop(faulty, "a zero pivot got status " + std::to_string(status));
}

// These failures are for the checks to judge.
inline void keep_status(int* kept, const std::vector<int>& among, int status) {
  *kept = status;
  for (const int failure : among)
    if (status == failure) return;
  require(status, "the routine", faulty);
}

// The driver API is the same for every toolkit, and needs neither nvcc nor the CUDA runtime.
template <class... Arguments>
void driver(Exit otherwise, const char* name, Arguments... arguments) {
  static void* const libcuda = dlopen("libcuda.so.1", RTLD_NOW);
  void* const function = libcuda ? dlsym(libcuda, name) : nullptr;
  if (!function) stop(cannot_run, "NVIDIA's driver, libcuda.so.1, is not here");
  require(reinterpret_cast<int (*)(Arguments...)>(function)(arguments...), name, otherwise);
}

inline thread_local CUstream_st* stream = nullptr;
inline std::atomic<long> checks_failed{0};

// 1 is the legacy default stream, and 2 the thread's own.
inline CUstream_st* default_stream(long which) {
  return reinterpret_cast<CUstream_st*>(which);  // NOLINT(performance-no-int-to-ptr)
}

// Of a green context with a few of the GPU's multiprocessors.
inline CUstream_st* green_stream() {
  std::array<long, 256> whole{};
  std::array<long, 256> part{};
  unsigned parts = 1;
  void* description = nullptr;
  void* context = nullptr;
  CUstream_st* green = nullptr;
  driver(cannot_run, "cuDeviceGetDevResource", 0, whole.data(), /*multiprocessors=*/1);
  driver(cannot_run, "cuDevSmResourceSplitByCount", part.data(), &parts, whole.data(), nullptr, 0U,
         8U);
  driver(cannot_run, "cuDevResourceGenerateDesc", &description, part.data(), 1U);
  driver(cannot_run, "cuGreenCtxCreate", &context, description, 0, /*default stream=*/1U);
  driver(cannot_run, "cuGreenCtxStreamCreate", &green, context, /*non-blocking=*/1U, 0);
  return green;
}

inline void wait_for_every_stream() { driver(faulty, "cuCtxSynchronize"); }

inline void allow_refusal(int status) {
  if (status == 0) return;
  wait_for_every_stream();  // a call that ruins the context returns an error too
  stop(sound, "the call is refused, with status " + std::to_string(status));
}

inline void require_any_refusal(int status) {
  allow_refusal(status);
  stop(faulty, "arguments in conflict got status 0");
}

// For about ten microseconds a fill.
inline void hold_up_the_default_stream(long fills) {
  const std::size_t bytes = 1 << 25;
  static char* other_work = nullptr;
  if (other_work == nullptr) driver(cannot_run, "cuMemAlloc_v2", &other_work, bytes);
  for (long i = 0; i < fills; ++i)
    driver(cannot_run, "cuMemsetD8Async", other_work, 0, bytes, nullptr);
}

inline void begin_capture() {
  driver(cannot_run, "cuStreamBeginCapture_v2", stream, /*thread-local=*/1);
}

inline void run_what_was_captured() {
  void* graph = nullptr;
  void* program = nullptr;
  driver(faulty, "cuStreamEndCapture", stream, &graph);
  driver(faulty, "cuGraphInstantiateWithFlags", &program, graph, 0L);
  driver(faulty, "cuGraphLaunch", program, stream);
}

// For the setters that take any attribute through a pointer, of up to 64 bits.
inline const long* address_of(const long& value) { return &value; }

inline void expect(const std::string& name, const std::string& complaint) {
  if (!complaint.empty() && ++checks_failed <= 10)
    std::printf("%s: %s\n", name.c_str(), complaint.c_str());
}

inline void expect(const std::string& name, long member, const std::string& complaint) {
  expect(name + " of matrix " + std::to_string(member), complaint);
}

inline int print_library(dl_phdr_info* loaded, std::size_t /*size*/, void* /*data*/) {
  const std::string path = loaded->dlpi_name;
  const std::string file = path.substr(path.rfind('/') + 1);
  if (file.rfind("lib", 0) != 0) return 0;
  for (const char* of_the_system :
       {"libc.", "libm.", "libdl.", "librt.", "libpthread.", "libgcc_s.", "libstdc++."})
    if (file.rfind(of_the_system, 0) == 0) return 0;
  std::array<char, 4096> real{};
  std::printf("loaded %s", realpath(path.c_str(), real.data()) ? real.data() : path.c_str());
  const std::string getter = file.substr(3, file.find('.') - 3) + "GetProperty";
  const auto get = reinterpret_cast<int (*)(int, int*)>(dlsym(RTLD_DEFAULT, getter.c_str()));
  for (int part = 0, number = 0; get && part < 3 && get(part, &number) == 0; ++part)
    std::printf(part == 0 ? ", version %d" : ".%d", number);
  std::puts("");
  return 0;
}

inline void* open_gpu() {
  dl_iterate_phdr(print_library, nullptr);
  // A toolkit older than the GPU is compiled at its first handle, which takes minutes. Keep that.
  setenv("CUDA_CACHE_MAXSIZE", "4000000000", 0);
  std::array<char, 256> name{};
  int device = 0;
  int version = 0;
  void* context = nullptr;
  driver(cannot_run, "cuInit", 0U);
  driver(cannot_run, "cuDeviceGet", &device, 0);
  driver(cannot_run, "cuDeviceGetName", name.data(), 256, device);
  driver(cannot_run, "cuDriverGetVersion", &version);
  driver(cannot_run, "cuDevicePrimaryCtxRetain", &context, device);
  std::printf("%s, with a driver for CUDA %d.%d\n", name.data(), version / 1000,
              version % 1000 / 10);
  return context;
}

// Each thread has a stream of its own. A crash or a hang is a fault too.
[[noreturn]] inline void run(void (*test)(), int threads = 1) {
  std::setvbuf(stdout, nullptr, _IONBF, 0);
  void* const context = open_gpu();
  for (const int number : {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT})
    std::signal(number, [](int died) { stop(faulty, "died of signal " + std::to_string(died)); });
  std::signal(SIGALRM, [](int) { stop(faulty, "the calls gave no answer in time"); });
  std::atexit([] { stop(faulty, "the library ended the process"); });

  std::vector<std::thread> callers(threads);
  for (std::thread& caller : callers)
    caller = std::thread([=] {
      driver(cannot_run, "cuCtxSetCurrent", context);
      driver(cannot_run, "cuStreamCreate", &stream, /*non-blocking=*/1U);
      test();
    });
  for (std::thread& caller : callers) caller.join();
  if (checks_failed == 0) stop(sound, "every check holds");
  stop(faulty, "failed checks: " + std::to_string(checks_failed));
}

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-starts-ends-with)

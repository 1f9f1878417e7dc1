// What repro.cpp needs besides the library: memory on the GPU, and checks in plain C++.
#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <complex>
#include <csignal>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <dlfcn.h>
#include <fstream>
#include <limits>
#include <link.h>
#include <set>
#include <string>
#include <thread>
#include <type_traits>
#include <unistd.h>
#include <vector>
struct CUstream_st;

namespace check {

using Number = std::complex<double>;

// Which entries of a matrix; a triangle includes the diagonal.
enum Part { lower, upper, all, none };

inline bool is_in(Part part, long i, long j) {
  return part == all || (part == lower && i >= j) || (part == upper && i <= j);
}

// Results of every type are judged in double precision.
struct Matrix {
  long rows = 1;
  long cols = 1;
  std::vector<Number> entries;

  Matrix(double scalar) : entries{scalar} {}
  template <class Entry>
  Matrix(long m, long n, Entry entry) : rows(m), cols(n) {
    for (long j = 0; j < n; ++j)
      for (long i = 0; i < m; ++i) entries.emplace_back(entry(i, j));
  }
  Number& operator()(long i, long j = 0) { return entries[i + j * rows]; }
  Number operator()(long i, long j = 0) const { return entries[i + j * rows]; }
  long integer(long i = 0) const { return std::lround(entries[i].real()); }
};

// The members of a batch, one after another and row by row. A short list repeats.
struct Stack {
  long rows;
  long cols;
  std::vector<Number> entries;

  Number at(long member, long i, long j) const {
    return entries[((member * rows + i) * cols + j) % entries.size()];
  }
  Matrix operator[](long member) const {
    return {rows, cols, [&](long i, long j) { return at(member, i, j); }};
  }
};

inline Matrix operator*(const Matrix& a, const Matrix& b) {
  Matrix c(a.rows, b.cols, [](long, long) { return 0.0; });
  for (long j = 0; j < b.cols; ++j)
    for (long k = 0; k < a.cols; ++k)
      for (long i = 0; i < a.rows; ++i) c(i, j) += a(i, k) * b(k, j);
  return c;
}

inline Matrix operator+(const Matrix& a, const Matrix& b) {
  return {a.rows, a.cols, [&](long i, long j) { return a(i, j) + b(i, j); }};
}

inline Matrix times(const Matrix& scalar, const Matrix& a) {
  return {a.rows, a.cols, [&](long i, long j) { return scalar(0) * a(i, j); }};
}

inline Matrix adjoint(const Matrix& a) {
  return {a.cols, a.rows, [&](long i, long j) { return std::conj(a(j, i)); }};
}

inline Matrix transpose(const Matrix& a) {
  return {a.cols, a.rows, [&](long i, long j) { return a(j, i); }};
}

// A diag(d), from as many columns of A as d has entries.
inline Matrix scale_columns(const Matrix& a, const Matrix& d) {
  return {a.rows, d.rows, [&](long i, long j) { return a(i, j) * d(j); }};
}

inline Matrix identity(long n) {
  return {n, n, [](long i, long j) { return i == j ? 1.0 : 0.0; }};
}

inline Matrix hermitian_from(const Matrix& a, Part uplo) {
  return {a.rows, a.cols, [&](long i, long j) {
            if (i == j) return Number(a(i, i).real());
            return is_in(uplo, i, j) ? a(i, j) : std::conj(a(j, i));
          }};
}

// An error is counted in units, and must stay below the threshold, as in LAPACK's own tests.
struct Limit {
  double threshold;
  double unit;
  double least_norm = 0;  // for inputs that underflow
};

inline std::string text(Number z, int digits = 16) {
  std::array<char, 64> buffer{};
  if (z.imag() == 0)
    std::snprintf(buffer.data(), buffer.size(), "%.*g", digits, z.real());
  else
    std::snprintf(buffer.data(), buffer.size(), "%.*g%+.*gi", digits, z.real(), digits, z.imag());
  return buffer.data();
}

inline std::string listed(const Matrix& a, const std::string& separator) {
  std::string list;
  for (const Number z : a.entries) list += (list.empty() ? "" : separator) + text(z);
  return list;
}

inline std::string got_at(const Matrix& a, long i, long j) {
  if (a.entries.size() == 1) return "got " + text(a(0));
  return "entry (" + std::to_string(i) + "," + std::to_string(j) + ") is " + text(a(i, j));
}

inline std::string mismatch(const Matrix& got, const Matrix& want, long i, long j) {
  if (std::min(got.rows, got.cols) == 1 && got.entries.size() <= 8)
    return "got " + listed(got, ", ") + "; right is " + listed(want, ", ");
  return got_at(got, i, j) + "; right is " + text(want(i, j));
}

// Of the first entry that `complain` finds fault with.
template <class Complain>
std::string first_complaint(const Matrix& a, Complain complain) {
  for (long j = 0; j < a.cols; ++j)
    for (long i = 0; i < a.rows; ++i)
      if (std::string complaint = complain(i, j); !complaint.empty()) return complaint;
  return "";
}

inline std::string equal(const Matrix& got, const Matrix& want) {
  return first_complaint(got, [&](long i, long j) {
    return got(i, j) == want(i, j) ? "" : mismatch(got, want, i, j);
  });
}

inline std::string ascending(const Matrix& got) {
  return first_complaint(got, [&](long i, long) {
    const double before = i == 0 ? -HUGE_VAL : got(i - 1).real();
    return got(i).real() >= before ? "" : got_at(got, i, 0) + ", after " + text(before, 17);
  });
}

// Unlike std::max, it keeps NaN.
inline bool is_worse(double a, double b) { return a > b || (std::isnan(a) && !std::isnan(b)); }

inline double norm_1(const Matrix& a) {
  double norm = 0;
  for (long j = 0; j < a.cols; ++j) {
    double sum = 0;
    for (long i = 0; i < a.rows; ++i) sum += std::abs(a(i, j));
    if (is_worse(sum, norm)) norm = sum;
  }
  return norm;
}

inline long worst_entry(const Matrix& a) {
  const auto better = [](Number x, Number y) { return is_worse(std::abs(y), std::abs(x)); };
  return std::max_element(a.entries.begin(), a.entries.end(), better) - a.entries.begin();
}

inline std::string within(Limit limit, double error, const Matrix& got, const Matrix& want,
                          long at) {
  if (error == 0 || error / limit.unit < limit.threshold) return "";
  return mismatch(got, want, at % got.rows, at / got.rows) + " (error ratio " +
         text(error / limit.unit, 3) + ", limit " + text(limit.threshold) + ")";
}

// |got - want| in the 1-norm, relative to the norms of the factors, or else to that of `want`.
inline std::string near(const Matrix& got, const Matrix& want, Limit limit,
                        std::vector<Matrix> factors = {}) {
  const Matrix difference = got + times(-1, want);
  double error = norm_1(difference);
  if (factors.empty()) factors.push_back(want);
  for (const Matrix& factor : factors)
    error = error == 0 ? 0 : error / std::max(norm_1(factor), limit.least_norm);
  return within(limit, error, got, want, worst_entry(difference));
}

inline std::string orthogonal(const Matrix& q, Limit limit) {
  limit.unit *= static_cast<double>(q.rows);
  const std::string complaint = near(adjoint(q) * q, identity(q.cols), limit);
  return complaint.empty() ? "" : "in the inner products of the columns, " + complaint;
}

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

#define SET_UP(call) check::require(call, #call, check::cannot_run)
#define CALL(call) check::require(call, #call, check::faulty)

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

inline void expect(const std::string& name, const std::string& complaint) {
  if (!complaint.empty() && ++checks_failed <= 10)
    std::printf("%s: %s\n", name.c_str(), complaint.c_str());
}

inline void expect(const std::string& name, long member, const std::string& complaint) {
  expect(name + " of matrix " + std::to_string(member), complaint);
}

inline int print_if_cuda(dl_phdr_info* loaded, std::size_t /*size*/, void* /*data*/) {
  const std::string path = loaded->dlpi_name;
  const std::string file = path.substr(path.rfind('/') + 1);
  if (file.rfind("libcu", 0) != 0 && file.rfind("libnv", 0) != 0) return 0;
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
  dl_iterate_phdr(print_if_cuda, nullptr);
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


template <class T>
Number number_at(const char* bytes) {
  T value(0);
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  if constexpr (std::is_constructible_v<T, Number>)
    return value;
  else
    return static_cast<double>(value);
}

// The entries of a .npy file in C order, in the current folder or beside the program.
template <class T>
std::vector<Number> npy(const std::string& name) {
  std::array<char, 4096> self{};
  const std::string program(self.data(),
                            std::max(readlink("/proc/self/exe", self.data(), 4096), 0L));
  const std::string folder = std::ifstream(name) ? "" : program.substr(0, program.rfind('/') + 1);
  std::ifstream file(folder + name, std::ios::binary);
  const int low = file.ignore(8).get();
  file.ignore(low + 256 * file.get());
  std::vector<Number> entries;
  for (std::array<char, sizeof(T)> bytes{}; file.read(bytes.data(), sizeof(T));)
    entries.push_back(number_at<T>(bytes.data()));
  if (entries.empty()) stop(cannot_run, "cannot read " + name);
  return entries;
}

// In elements.
struct Layout {
  long rows = 1;
  long cols = 1;
  long ld = rows;
  long members = 1;
  long stride = ld * cols;
  long misalignment = 0;
  Part reads = none;  // the rest starts as NaN, or as a negative integer
  Part writes = none;
  bool on_host = false;
  bool reversed = false;  // the last member lies first
};

// Converts to whatever pointer a routine takes.
struct Pointer {
  void* address;

  template <class U>
  operator U*() const {
    return static_cast<U*>(address);
  }
};

template <class T>
class Buffer : public Pointer {
 public:
  Buffer(std::string name, Layout layout, std::vector<Number> values = {})
      : Pointer{nullptr}, name_(std::move(name)), layout_(layout) {
    if (layout.rows < 0) stop(faulty, "the library gave no size for " + name_);
    const long bytes = (layout.misalignment + layout.members * layout.stride) * element;
    const long table = (bytes + 255) / 256 * 256 + 2 * guard;
    before_.resize(table + layout.members * sizeof(void*));
    std::fill_n(reinterpret_cast<std::uint16_t*>(before_.data()), before_.size() / 2, poison);
    after_.resize(before_.size());
    block_ = after_.data();
    if (!layout.on_host) driver(cannot_run, "cuMemAlloc_v2", &block_, before_.size());
    address = block_ + offset(0, 0, 0);
    pointers_ = block_ + table;

    const Stack inputs{layout.rows, layout.cols, std::move(values)};
    for_each_column(layout.reads, [&](long member, long j, long first, long end) {
      for (long i = first; i < end; ++i) {
        const T value = rounded(inputs.at(member, i, j));
        std::memcpy(&before_[offset(member, i, j)], &value, element);
      }
    });
    for (long member = 0; member < layout.members; ++member)
      reinterpret_cast<char**>(&before_[table])[member] = block_ + offset(member, 0, 0);
    restore();
    driver(cannot_run, "cuStreamSynchronize", stream);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (!layout_.on_host) driver(faulty, "cuMemFree_v2", block_);
  }

  void restore() {
    if (layout_.on_host)
      std::copy(before_.begin(), before_.end(), after_.begin());
    else
      driver(cannot_run, "cuMemcpyHtoDAsync_v2", block_, before_.data(), before_.size(), stream);
  }
  // Leaves poison in it, until the stream has done a few milliseconds of other work.
  void hold_back() {
    if (layout_.on_host) return;
    const std::size_t other_work = 1 << 30;
    char* copy = nullptr;
    driver(cannot_run, "cuMemAlloc_v2", &copy, before_.size() + other_work);
    driver(cannot_run, "cuMemcpyAsync", copy + other_work, block_, before_.size(), stream);
    driver(cannot_run, "cuMemsetD16Async", block_, poison, before_.size() / 2, stream);
    for (int i = 0; i < 20; ++i) driver(cannot_run, "cuMemsetD8Async", copy, 0, other_work, stream);
    driver(cannot_run, "cuMemcpyAsync", block_, copy + other_work, before_.size(), stream);
  }

  // To each member, as numbers.
  void add_addresses(std::vector<Number>& list) const {
    for (long member = 0; member < layout_.members; ++member)
      list.emplace_back(static_cast<double>(reinterpret_cast<long>(block_ + offset(member, 0, 0))));
  }
  // An array beside it, with a pointer to each member.
  Pointer pointers() const { return {pointers_}; }
  // An array on the host, with a pointer to each of that many equal slices.
  Pointer parts(long count) {
    parts_.resize(count);
    for (long i = 0; i < count; ++i)
      parts_[i] = block_ + offset(0, i * (layout_.stride / count), 0);
    return {static_cast<void*>(parts_.data())};
  }
  // With zero for what must not be read.
  Matrix before(long member = 0) const { return load(before_, member, layout_.reads); }
  Matrix after(long member = 0) const { return load(after_, member, all); }

  // Brings it back, and complains of any change to what the routine must not write.
  void fetch() {
    if (!layout_.on_host)
      driver(faulty, "cuMemcpyDtoHAsync_v2", after_.data(), block_, after_.size(), stream);
    driver(faulty, "cuStreamSynchronize", stream);
    if (!earlier_.empty() && earlier_ != after_)
      expect("same-bits", "the same call gave another " + name_);
    earlier_ = after_;
    std::vector<char> allowed = before_;
    for_each_column(layout_.writes, [&](long member, long j, long first, long end) {
      const long at = offset(member, first, j);
      std::memcpy(&allowed[at], &after_[at], (end - first) * element);
    });
    if (after_ == allowed) return;
    const auto stray = std::mismatch(after_.begin(), after_.end(), allowed.begin()).first;
    const long byte = (stray - after_.begin()) / element * element - offset(0, 0, 0);
    expect("memory",
           name_ + "[" + std::to_string(byte / element) + "] was written, and must stay as it was");
  }

 protected:
  void point_to(T* const* members) {
    std::memcpy(&before_[pointers_ - block_], members, layout_.members * sizeof(void*));
    driver(cannot_run, "cuMemcpyHtoDAsync_v2", pointers_, members, layout_.members * sizeof(void*),
           stream);
  }

 private:
  static constexpr long element = sizeof(T);
  static constexpr long guard = 65536;
  static constexpr std::uint16_t poison = 0xFFF5;

  static T rounded(Number z) {
    if constexpr (std::is_constructible_v<T, Number>)
      return static_cast<T>(z);
    else
      return static_cast<T>(z.real());
  }
  long offset(long member, long i, long j) const {
    member %= layout_.members;
    const long slot = layout_.reversed ? layout_.members - 1 - member : member;
    return guard + (layout_.misalignment + slot * layout_.stride + i + j * layout_.ld) * element;
  }
  template <class Visit>
  void for_each_column(Part part, Visit visit) const {
    const long rows = layout_.rows;
    for (long member = 0; member < layout_.members && part != none; ++member)
      for (long j = 0; j < layout_.cols; ++j)
        visit(member, j, part == lower ? std::min(j, rows) : 0,
              part == upper ? std::min(j + 1, rows) : rows);
  }
  Matrix load(const std::vector<char>& bytes, long member, Part part) const {
    return {layout_.rows, layout_.cols, [&](long i, long j) {
              return is_in(part, i, j) ? number_at<T>(&bytes[offset(member, i, j)]) : 0;
            }};
  }

  std::string name_;
  Layout layout_;
  std::vector<char> before_;
  std::vector<char> after_;
  std::vector<char> earlier_;
  char* block_ = nullptr;
  char* pointers_ = nullptr;
  std::vector<char*> parts_;
};

// Of exactly this many elements, and dirty.
template <class T>
Buffer<T> workspace(const std::string& name, long long size, bool on_host = false) {
  Layout layout{static_cast<long>(size)};
  layout.writes = all;
  layout.on_host = on_host;
  return {name, layout};
}

// Waits for the calls, and brings these buffers back.
template <class... Buffers>
void fetch(Buffers&... buffers) {
  (buffers.fetch(), ...);
  alarm(0);
}


}  // namespace check

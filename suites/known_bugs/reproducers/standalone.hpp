// The little that the reproducers share. They use nothing of the harness, print what they see,
// and exit 1 if the fault shows:
//
//   g++ -std=c++20 -O2 NAME.cpp -I$CUDA_HOME/include -L$CUDA_HOME/lib64 -lcusolver -lcublas
//   -lcublasLt -lcusparse -lcudart
#pragma once

#include <cublas_v2.h>
#include <cuda_runtime_api.h>
#include <cusolverDn.h>

#include <algorithm>
#include <complex>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <random>
#include <string>
#include <tuple>
#include <utility>
#include <vector>

inline void require(int status) {
  if (status == 0) return;
  std::printf("a call returned %d\n", status);
  std::exit(2);
}

template <class T>
using Real = decltype(std::abs(T()));
template <class T>
constexpr bool is_real = std::is_same_v<T, Real<T>>;
template <class T>
constexpr double ulp = std::numeric_limits<Real<T>>::epsilon();
template <class T>
constexpr int type_index = (is_real<T> ? 0 : 2) + (sizeof(Real<T>) == sizeof(double) ? 1 : 0);
template <class T>
constexpr char letter = "SDCZ"[type_index<T>];

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define PICK(T, prefix, real, complex) \
  std::get<type_index<T>>(             \
      std::make_tuple(prefix##S##real, prefix##D##real, prefix##C##complex, prefix##Z##complex))
// NOLINTEND(bugprone-macro-parentheses)
#define BLAS(T, name) PICK(T, cublas, name, name)
#define SOLVER(T, name) PICK(T, cusolverDn, name, name)
#define HERMITIAN(T, name) PICK(T, cusolverDn, sy##name, he##name)

// The exit status for `count_faults(T())` over all four types.
template <class Count>
int in_all_types(Count count_faults) {
  int faults = count_faults(float());
  faults += count_faults(double());
  faults += count_faults(std::complex<float>());
  faults += count_faults(std::complex<double>());
  return faults > 0 ? 1 : 0;
}

// Device memory, which converts to whatever pointer a routine takes.
template <class T>
class Device {
 public:
  explicit Device(std::size_t count) : Device(std::vector<T>(count)) {}
  explicit Device(const std::vector<T>& values) : count_(values.size()) {
    require(cudaMalloc(&memory_, (count_ + 1) * sizeof(T)));
    require(cudaMemcpy(memory_, static_cast<const void*>(values.data()), count_ * sizeof(T),
                       cudaMemcpyHostToDevice));
  }
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;
  ~Device() { cudaFree(memory_); }

  template <class U>
  operator U*() const {
    return static_cast<U*>(memory_);
  }
  std::vector<T> get() const {
    std::vector<T> values(count_);
    require(cudaMemcpy(values.data(), memory_, count_ * sizeof(T), cudaMemcpyDeviceToHost));
    return values;
  }

 private:
  std::size_t count_;
  void* memory_ = nullptr;
};

// A batch of one.
template <class T>
Device<void*> pointer_to(const Device<T>& matrix) {
  return Device<void*>(std::vector<void*>{matrix});
}

inline cublasHandle_t blas() {
  static cublasHandle_t handle = nullptr;
  if (!handle) require(cublasCreate(&handle));
  return handle;
}

inline cusolverDnHandle_t solver() {
  static cusolverDnHandle_t handle = nullptr;
  if (!handle) require(cusolverDnCreate(&handle));
  return handle;
}

inline double standard_normal() {
  static std::mt19937 engine(1);
  return std::normal_distribution<>()(engine);
}

template <class T>
T normal_entry(int exponent = 0) {
  const auto part = [&] { return static_cast<Real<T>>(std::ldexp(standard_normal(), exponent)); };
  if constexpr (is_real<T>)
    return part();
  else
    return {part(), part()};
}

template <class T, class Entry>
std::vector<T> matrix(long rows, long cols, Entry entry) {
  std::vector<T> a;
  for (long j = 0; j < cols; ++j)
    for (long i = 0; i < rows; ++i) a.push_back(static_cast<T>(entry(i, j)));
  return a;
}

// X Yᵀ, or X Xᵀ, of small integers.
template <class T>
std::vector<T> of_rank(long rank, long m, long n, bool symmetric = false) {
  const auto small = [](long, long) { return std::round(standard_normal()); };
  const auto x = matrix<float>(m, rank, small);
  const auto y = symmetric ? x : matrix<float>(n, rank, small);
  return matrix<T>(m, n, [&](long i, long j) {
    float sum = 0;
    for (long r = 0; r < rank; ++r) sum += x[i + r * m] * y[j + r * n];
    return sum;
  });
}

// The largest entry of |QᴴQ − I|, or NaN.
template <class T>
double departure_from_orthogonal(const std::vector<T>& q, long rows, long cols) {
  double worst = 0;
  for (long j = 0; j < cols; ++j)
    for (long i = 0; i <= j; ++i) {
      std::complex<double> sum = i == j ? -1 : 0;
      for (long r = 0; r < rows; ++r)
        sum += std::conj(std::complex<double>(q[r + i * rows])) *
               std::complex<double>(q[r + j * rows]);
      if (std::isnan(std::abs(sum)) || std::abs(sum) > worst) worst = std::abs(sum);
    }
  return worst;
}

// Prints the values from `first` to `last` at which `is_wrong` holds, as runs, and counts them.
template <class Test>
int sweep(char type, const std::string& what, int first, int last, Test is_wrong) {
  std::printf("%c %s:", type, what.c_str());
  int count = 0;
  for (int value = first, run = 0; value <= last + 1; ++value) {
    if (value <= last && is_wrong(value)) {
      ++count;
      if (run++ == 0) std::printf(" %d", value);
    } else if (std::exchange(run, 0) > 1) {
      std::printf("..%d", value - 1);
    }
  }
  std::puts(count == 0 ? " none" : "");
  return count;
}

template <class T>
struct Eigenpairs {
  std::vector<Real<T>> values;
  std::vector<T> vectors;
  int info;
};

template <class T>
Eigenpairs<T> syevd(const std::vector<T>& values, int n) {
  const Device<T> a(values);
  const Device<Real<T>> w(n);
  const Device<int> info(1);
  int lwork = 0;
  require(HERMITIAN(T, evd_bufferSize)(solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER,
                                       n, a, n, w, &lwork));
  const Device<T> work(lwork);
  require(HERMITIAN(T, evd)(solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, a, n, w,
                            work, lwork, info));
  return {w.get(), a.get(), info.get()[0]};
}

// csrqrsvBatched is given fewer systems than its workspace was queried for, which the manual
// allows.
#define DISABLE_CUSOLVER_DEPRECATED
#include <cusolverSp.h>

#include <numeric>

#include "standalone.hpp"

namespace {

cusolverSpHandle_t sparse_solver() {
  static cusolverSpHandle_t handle = nullptr;
  if (!handle) require(cusolverSpCreate(&handle));
  return handle;
}

template <class T>
class Systems {
 public:
  // Dense and diagonally dominant, and each solution is all ones.
  Systems(int n, int queried)
      : n_(n),
        values_(matrix<T>(n, long{n} * queried,
                          [n](long j, long row) {
                            return normal_entry<T>() +
                                   T(j == row % n ? 4.F * static_cast<float>(n) : 0);
                          })),
        starts_(matrix<int>(n + 1, 1, [n](long i, long) { return i * n; })),
        columns_(matrix<int>(n, n, [](long j, long) { return j; })) {
    require(cusparseCreateMatDescr(&descriptor_));
    require(cusolverSpCreateCsrqrInfo(&state_));
    require(cusolverSpXcsrqrAnalysisBatched(handle_, n, n, n * n, descriptor_, starts_, columns_,
                                            state_));
    std::size_t internal = 0;
    require(PICK(T, cusolverSp, csrqrBufferInfoBatched, csrqrBufferInfoBatched)(
        handle_, n, n, n * n, descriptor_, values_, starts_, columns_, queried, state_, &internal,
        &bytes_));
  }
  Systems(const Systems&) = delete;
  Systems& operator=(const Systems&) = delete;
  ~Systems() {
    cusolverSpDestroyCsrqrInfo(state_);
    cusparseDestroyMatDescr(descriptor_);
  }

  bool solves_wrongly(int batch) const {
    const auto a = values_.get();
    const Device<T> b(matrix<T>(long{n_} * batch, 1, [&](long row, long) {
      return std::accumulate(&a[row * n_], &a[row * n_] + n_, T());
    }));
    const Device<T> x(long{n_} * batch);
    const Device<char> work(bytes_);
    require(PICK(T, cusolverSp, csrqrsvBatched, csrqrsvBatched)(
        handle_, n_, n_, n_ * n_, descriptor_, values_, starts_, columns_, b, x, batch, state_,
        work));
    return !std::ranges::all_of(x.get(), [](T entry) { return std::abs(entry - T(1)) < 1e-3; });
  }

 private:
  int n_;
  Device<T> values_;
  Device<int> starts_;
  Device<int> columns_;
  cusolverSpHandle_t handle_ = sparse_solver();
  cusparseMatDescr_t descriptor_ = nullptr;
  csrqrInfo_t state_ = nullptr;
  std::size_t bytes_ = 0;
};

template <class T>
int count_faults(int n, int queried, int batch) {
  constexpr int tries = 3;
  int first = 0;
  int full = 0;
  int after_full = 0;
  for (int i = 0; i < tries; ++i) {
    first += Systems<T>(n, queried).solves_wrongly(batch);
    const Systems<T> systems(n, queried);
    full += systems.solves_wrongly(queried);
    after_full += systems.solves_wrongly(batch);
  }
  std::printf("%c n=%d, %d of %d: wrong %d times in %d, %d after a full batch; that one %d\n",
              letter<T>, n, batch, queried, first, tries, after_full, full);
  return first + after_full;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    int faults = 0;
    for (const int n : {2, 17})
      for (const auto& [batch, queried] :
           {std::pair{7, 32}, {1, 33}, {7, 500}, {33, 64}, {53, 100}})
        faults += count_faults<T>(n, queried, batch);
    return faults;
  });
}

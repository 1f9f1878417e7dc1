// getrf launches a kernel with no blocks for an empty matrix, and returns success. The launch's
// error stays in the library's own runtime, and a later, sound call returns it.
#include "standalone.hpp"

namespace {

template <class T>
int sound_call() {
  const Device<T> a(matrix<T>(4, 4, [](long i, long j) { return i == j ? 1.0F : 0.0F; }));
  const Device<int> info(1);
  int lwork = 0;
  require(SOLVER(T, potrf_bufferSize)(solver(), CUBLAS_FILL_MODE_UPPER, 4, a, 4, &lwork));
  const Device<T> work(lwork);
  return SOLVER(T, potrf)(solver(), CUBLAS_FILL_MODE_UPPER, 4, a, 4, work, lwork, info);
}

template <class T>
bool fails_the_next_call(int m, int n) {
  require(sound_call<T>());
  const Device<T> a(std::vector<T>(9, 1));
  const Device<int> pivots(3);
  const Device<int> info(1);
  int lwork = 0;
  require(SOLVER(T, getrf_bufferSize)(solver(), m, n, a, 3, &lwork));
  const Device<T> work(lwork);
  require(SOLVER(T, getrf)(solver(), m, n, a, 3, work, pivots, info));
  return sound_call<T>() == CUSOLVER_STATUS_EXECUTION_FAILED;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    int faults = 0;
    for (const int m : {0, 3})
      faults += sweep(letter<T>, "m=" + std::to_string(m) + ", n", 0, 3,
                      [=](int n) { return fails_the_next_call<T>(m, n); });
    return faults;
  });
}

// For a wide matrix inside a taller array, the rows below the matrix are overwritten.
#include "standalone.hpp"

namespace {

template <class T>
bool writes_padding(int m, int n) {
  const int lda = m + 1;
  const T bystander = 42;
  const Device<T> a(
      matrix<T>(lda, n, [&](long i, long) { return i < m ? normal_entry<T>() : bystander; }));
  const Device<Real<T>> s(std::min(m, n));
  const Device<T> u(long{m} * m);
  const Device<T> v(long{n} * n);
  const Device<int> info(1);
  gesvdjInfo_t params = nullptr;
  require(cusolverDnCreateGesvdjInfo(&params));
  int lwork = 0;
  require(SOLVER(T, gesvdjBatched_bufferSize)(solver(), CUSOLVER_EIG_MODE_VECTOR, m, n, a, lda, s,
                                              u, m, v, n, &lwork, params, 1));
  const Device<T> work(lwork);
  require(SOLVER(T, gesvdjBatched)(solver(), CUSOLVER_EIG_MODE_VECTOR, m, n, a, lda, s, u, m, v, n,
                                   work, lwork, info, params, 1));
  const auto after = a.get();
  for (long j = 0; j < n; ++j)
    if (after[m + j * lda] != bystander) return true;
  return false;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    int faults = 0;
    for (const int m : {1, 5, 31})
      faults += sweep(letter<T>, "m=" + std::to_string(m) + ", n", 1, 32,
                      [=](int n) { return writes_padding<T>(m, n); });
    return faults;
  });
}

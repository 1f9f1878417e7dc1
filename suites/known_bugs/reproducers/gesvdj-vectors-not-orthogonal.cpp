// The left singular vectors of a tall matrix of low rank are not orthogonal.
#include "standalone.hpp"

namespace {

template <class T>
bool u_is_not_orthogonal(const std::vector<T>& input, int m, int n) {
  const Device<T> a(input);
  const Device<Real<T>> s(n);
  const Device<T> u(long{m} * m);
  const Device<T> v(long{n} * n);
  const Device<int> info(1);
  gesvdjInfo_t params = nullptr;
  require(cusolverDnCreateGesvdjInfo(&params));
  int lwork = 0;
  require(SOLVER(T, gesvdj_bufferSize)(solver(), CUSOLVER_EIG_MODE_VECTOR, 0, m, n, a, m, s, u, m,
                                       v, n, &lwork, params));
  const Device<T> work(lwork);
  require(SOLVER(T, gesvdj)(solver(), CUSOLVER_EIG_MODE_VECTOR, 0, m, n, a, m, s, u, m, v, n, work,
                            lwork, info, params));
  require(info.get()[0]);
  return departure_from_orthogonal(u.get(), m, m) > 50 * m * ulp<T>;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    return sweep(letter<T>, "checkerboard with 113 rows, n", 2, 113,
                 [](int n) {
                   return u_is_not_orthogonal(
                       matrix<T>(113, n,
                                 [](long i, long j) { return (i + j) % 2 == 0 ? 1.0F : 0.0F; }),
                       113, n);
                 }) +
           sweep(letter<T>, "integers of rank 1 with 73 rows, n", 2, 73,
                 [](int n) { return u_is_not_orthogonal(of_rank<T>(1, 73, n), 73, n); });
  });
}

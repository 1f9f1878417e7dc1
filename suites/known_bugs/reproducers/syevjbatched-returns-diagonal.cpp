// Members with an off-diagonal part come back with their diagonal as eigenvalues.
#include "standalone.hpp"

namespace {

// Only the leading `filled` rows and columns are not zero.
template <class T>
bool some_member_is_undecomposed(int n, long filled) {
  constexpr int batch = 4000;
  const auto values = matrix<T>(n, long{n} * batch, [&](long i, long column) {
    const long j = column % n;
    if (i >= filled || j >= filled) return T();
    return i == j ? T(std::real(normal_entry<T>())) : normal_entry<T>();
  });
  const Device<T> a(values);
  const Device<Real<T>> w(long{n} * batch);
  const Device<int> info(batch);
  syevjInfo_t params = nullptr;
  require(cusolverDnCreateSyevjInfo(&params));
  int lwork = 0;
  require(HERMITIAN(T, evjBatched_bufferSize)(solver(), CUSOLVER_EIG_MODE_VECTOR,
                                              CUBLAS_FILL_MODE_LOWER, n, a, n, w, &lwork, params,
                                              batch));
  const Device<T> work(lwork);
  require(HERMITIAN(T, evjBatched)(solver(), CUSOLVER_EIG_MODE_VECTOR, CUBLAS_FILL_MODE_LOWER, n, a,
                                   n, w, work, lwork, info, params, batch));

  const auto got = w.get();
  for (long member = 0; member < batch; ++member) {
    const T* first = &values[member * n * n];
    auto diagonal =
        matrix<Real<T>>(n, 1, [&](long i, long) { return std::real(first[i + i * n]); });
    std::ranges::sort(diagonal);
    if (std::abs(first[1]) > 0.1 && std::equal(diagonal.begin(), diagonal.end(), &got[member * n]))
      return true;
  }
  return false;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    return sweep(letter<T>, "dense members, n", 2, 8,
                 [](int n) { return some_member_is_undecomposed<T>(n, n); }) +
           sweep(letter<T>, "a 2x2 block among zeros, n", 2, 32,
                 [](int n) { return some_member_is_undecomposed<T>(n, 2); });
  });
}

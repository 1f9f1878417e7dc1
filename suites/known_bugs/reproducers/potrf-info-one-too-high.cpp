// With a single negative entry on the diagonal, info must be that entry's position.
#include "standalone.hpp"

namespace {

template <class T>
int info_of(int n, int bad, cublasFillMode_t uplo) {
  const Device<T> a(matrix<T>(n, n, [&](long i, long j) {
    if (i != j) return 1.0F;
    return static_cast<float>(i + 1 == bad ? -2 * n : 2 * n);
  }));
  const Device<int> info(1);
  int lwork = 0;
  require(SOLVER(T, potrf_bufferSize)(solver(), uplo, n, a, n, &lwork));
  const Device<T> work(lwork);
  require(SOLVER(T, potrf)(solver(), uplo, n, a, n, work, lwork, info));
  return info.get()[0];
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    int faults = 0;
    for (const auto uplo : {CUBLAS_FILL_MODE_LOWER, CUBLAS_FILL_MODE_UPPER}) {
      const std::string triangle = uplo == CUBLAS_FILL_MODE_LOWER ? "lower" : "upper";
      faults += sweep(letter<T>, triangle + ", n=513, one too high at minor", 1, 513,
                      [=](int bad) { return info_of<T>(513, bad, uplo) == bad + 1; });
      for (const int bad : {32, 64})
        faults +=
            sweep(letter<T>, triangle + ", minor " + std::to_string(bad) + ", one too high at n",
                  bad, 130, [=](int n) { return info_of<T>(n, bad, uplo) == bad + 1; });
    }
    return faults;
  });
}

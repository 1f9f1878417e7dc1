// LU near the ends of the range: on scaled matrices, and on those of low rank, whose trailing
// block shrinks with every step. LAPACK's factors are finite and its multipliers at most √2.
#include <numbers>

#include "standalone.hpp"

namespace {

template <class T>
bool is_no_lu(const std::vector<T>& packed, int info, long rows, long cols) {
  if (info > 0 && packed[(info - 1) * (rows + 1)] != T()) return true;
  const long factored = info > 0 ? info - 1 : cols;
  for (long j = 0; j < factored; ++j)
    for (long i = j + 1; i < rows; ++i)
      if (const double size = std::abs(packed[i + j * rows]);
          std::isnan(size) || size > 1.001 * std::numbers::sqrt2)
        return true;
  return false;
}

template <class T>
bool batched_is_wrong(const std::vector<T>& input, int n) {
  const Device<T> a(input);
  const Device<int> pivots(n);
  const Device<int> info(1);
  require(BLAS(T, getrfBatched)(blas(), n, pointer_to(a), n, pivots, info, 1));
  return is_no_lu(a.get(), info.get()[0], n, n);
}

template <class T>
bool single_is_wrong(const std::vector<T>& input, int n) {
  const Device<T> a(input);
  const Device<int> pivots(n);
  const Device<int> info(1);
  int lwork = 0;
  require(SOLVER(T, getrf_bufferSize)(solver(), n, n, a, n, &lwork));
  const Device<T> work(lwork);
  require(SOLVER(T, getrf)(solver(), n, n, a, n, work, pivots, info));
  return is_no_lu(a.get(), info.get()[0], n, n);
}

template <class T, class Test>
bool on_some_matrix_of_rank_3(int n, Test is_wrong) {
  for (int attempt = 0; attempt < 30; ++attempt)
    if (is_wrong(of_rank<T>(3, n, n), n)) return true;
  return false;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    const int range = std::numeric_limits<Real<T>>::max_exponent - 12;
    int faults = 0;
    for (const int n : {2, 17, 65})
      faults += sweep(
          letter<T>, "getrfBatched, n=" + std::to_string(n) + ", normal entries times 2 to the",
          -range, range, [=](int exponent) {
            for (int attempt = 0; attempt < (n == 2 ? 20 : 1); ++attempt)
              if (batched_is_wrong(
                      matrix<T>(n, n, [=](long, long) { return normal_entry<T>(exponent); }), n))
                return true;
            return false;
          });
    faults += sweep(letter<T>, "getrfBatched, rank 3, n", 4, 130,
                    [](int n) { return on_some_matrix_of_rank_3<T>(n, batched_is_wrong<T>); });
    faults += sweep(letter<T>, "getrf, rank 3, n", 4, 130,
                    [](int n) { return on_some_matrix_of_rank_3<T>(n, single_is_wrong<T>); });
    return faults;
  });
}

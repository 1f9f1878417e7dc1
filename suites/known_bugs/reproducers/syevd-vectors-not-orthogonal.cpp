// The eigenvectors of a matrix of low rank are not orthogonal.
#include "standalone.hpp"

namespace {

template <class T>
bool not_orthogonal(const std::vector<T>& a, int n) {
  const auto result = syevd(a, n);
  if (result.info != 0) std::printf(" (info %d at %d)", result.info, n);
  return result.info == 0 && departure_from_orthogonal(result.vectors, n, n) > 60 * n * ulp<T>;
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    const auto pattern = [](long period) {
      return [=](int n) {
        return not_orthogonal(
            matrix<T>(n, n, [=](long i, long j) { return (i + j) % period == 0 ? 1.0F : 0.0F; }),
            n);
      };
    };
    int faults = sweep(letter<T>, "all ones, n", 2, 130, pattern(1));
    faults += sweep(letter<T>, "checkerboard, n", 2, 130, pattern(2));
    for (const int rank : {1, 2, 3})
      faults +=
          sweep(letter<T>, "integers of rank " + std::to_string(rank) + ", n", 2, 20, [=](int n) {
            for (int attempt = 0; attempt < 40; ++attempt)
              if (not_orthogonal(of_rank<T>(rank, n, n, true), n)) return true;
            return false;
          });
    return faults;
  });
}

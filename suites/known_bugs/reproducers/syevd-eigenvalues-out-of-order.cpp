// Eigenvalues that are equal but for rounding do not come in ascending order.
#include "standalone.hpp"

namespace {

// diag(±1, ±0.5), turned by random plane rotations.
template <class T>
std::vector<T> with_repeated_eigenvalues(long n) {
  auto a = matrix<double>(n, n, [&](long i, long j) {
    return i == j ? std::copysign(2 * i < n ? 1 : 0.5, standard_normal()) : 0;
  });
  for (long distance = 1; distance < n; distance *= 2)
    for (long p = 0; p < n; ++p) {
      const long q = (p + distance) % n;
      const std::complex<double> turn = std::polar(1.0, 10 * standard_normal());
      const auto rotate = [&](double& x, double& y) {
        const auto z = turn * std::complex<double>(x, y);
        x = z.real();
        y = z.imag();
      };
      for (long i = 0; i < n; ++i) rotate(a[i + p * n], a[i + q * n]);
      for (long j = 0; j < n; ++j) rotate(a[p + j * n], a[q + j * n]);
    }
  return matrix<T>(n, n, [&](long i, long j) { return static_cast<Real<T>>(a[i + j * n]); });
}

}  // namespace

int main() {
  return in_all_types([]<class T>(T) {
    return sweep(letter<T>, "out of order, n", 2, 130, [](int n) {
      for (int attempt = 0; attempt < 10; ++attempt)
        if (!std::ranges::is_sorted(syevd(with_repeated_eigenvalues<T>(n), n).values)) return true;
      return false;
    });
  });
}

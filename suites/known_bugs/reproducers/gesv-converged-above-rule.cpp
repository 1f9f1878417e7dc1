// With one right-hand side, gesv reports convergence for a residual that is several times what the
// manual's stopping rule allows: ‖r‖ < √n ‖A‖ ‖x‖ ε, in the ∞-norm.
#include "standalone.hpp"

namespace {

template <class T>
T uniform_entry() {
  static std::mt19937 engine(1);
  const auto part = [] { return std::uniform_real_distribution<Real<T>>(-1, 1)(engine); };
  if constexpr (is_real<T>)
    return part();
  else
    return {part(), part()};
}

double largest(const auto& entries) {
  return std::abs(std::ranges::max(entries, {}, [](auto entry) { return std::abs(entry); }));
}

// The residual over the rule's bound, or 0 after a fall-back.
template <class T>
double excess(int n, auto query, auto solve) {
  const auto draw = [](long, long) { return uniform_entry<T>(); };
  const auto a = matrix<T>(n, n, draw);
  const auto b = matrix<T>(n, 1, draw);
  const Device<T> device_a(a);
  const Device<T> device_b(b);
  const Device<T> device_x(n);
  const Device<int> pivots(n);
  const Device<int> info(1);
  std::size_t bytes = 0;
  require(query(solver(), n, 1, device_a, n, pivots, device_b, n, device_x, n, nullptr, &bytes));
  const Device<char> work(bytes);
  int iter = 0;
  require(solve(solver(), n, 1, device_a, n, pivots, device_b, n, device_x, n, work, bytes, &iter,
                info));
  if (iter < 0) return 0;

  using Wide = std::complex<double>;
  const auto x = device_x.get();
  std::vector<Wide> r(b.begin(), b.end());
  std::vector<double> row_sums(n);
  for (long j = 0; j < n; ++j)
    for (long i = 0; i < n; ++i) {
      r[i] -= Wide(a[i + j * n]) * Wide(x[j]);
      row_sums[i] += std::abs(a[i + j * n]);
    }
  return largest(r) / (std::sqrt(n) * largest(row_sums) * largest(x) * ulp<T> / 2);
}

template <class T>
int count_faults(const char* name, auto query, auto solve) {
  int faults = 0;
  std::printf("%s, worst of 40:", name);
  for (const int n : {513, 769, 1025, 2049}) {
    double worst = 0;
    for (int i = 0; i < 40; ++i) worst = std::max(worst, excess<T>(n, query, solve));
    std::printf("  n=%d %.1f", n, worst);
    faults += worst > 4;
  }
  std::puts("");
  return faults;
}

}  // namespace

#define COUNT(T, pair) \
  count_faults<T>(#pair, cusolverDn##pair##gesv_bufferSize, cusolverDn##pair##gesv)

int main() {
  int faults = COUNT(float, SB);
  faults += COUNT(float, SX);
  faults += COUNT(double, DB);
  faults += COUNT(double, DX);
  faults += COUNT(std::complex<float>, CE);
  faults += COUNT(std::complex<double>, ZE);
  return faults > 0 ? 1 : 0;
}

#include "reference/rotations.hpp"

namespace cuconform {
namespace {

Matrix column_of(std::vector<Scalar> entries, bool complex) {
  return Matrix::of(std::ssize(entries), 1, complex, [&](Index i, Index) { return entries[i]; });
}

// r, z, c and s, for an a and b near 1.
std::vector<Scalar> givens_in_range(Scalar a, Scalar b, bool complex) {
  const double length = std::hypot(std::abs(a), std::abs(b));
  if (length == 0) return {0, 0, 1, 0};
  if (a == 0.0) return {b, 1, 0, 1};
  const bool a_leads = complex || std::abs(a) > std::abs(b);
  const Scalar r = (a_leads ? a / std::abs(a) : b / std::abs(b)) * length;
  const Scalar s = std::conj(b / r);
  return {r, a_leads ? s : r / a, a / r, s};
}

}  // namespace

Expression stacked(const Expression& first, const Expression& second) {
  return {"stacked", {first, second}, [](Expression::Values v) {
            return column_of({v[0](0), v[1](0)}, v[0].get().complex() || v[1].get().complex());
          }};
}

Expression givens(const Expression& a, const Expression& b) {
  return {"givens", {stacked(a, b)}, [](Expression::Values v) {
            const Matrix& pair = v[0];
            const double unit =
                std::ldexp(1, std::clamp(std::ilogb(largest_modulus(pair)), -1000, 1000));
            auto results = givens_in_range(pair(0) / unit, pair(1) / unit, pair.complex());
            results[0] *= unit;
            return column_of(results, pair.complex());
          }};
}

Expression rotation_of(const Expression& z) {
  return {"rotation_of", {z}, [](Expression::Values v) {
            const double x = v[0](0).real();
            if (std::abs(x) < 1) return column_of({std::sqrt(1 - x * x), x}, false);
            const double c = x == 1 ? 0 : 1 / x;
            return column_of({c, std::sqrt(1 - c * c)}, false);
          }};
}

Matrix rotm_matrix(const Matrix& param) {
  const Scalar flag = param(0);
  return Matrix::of(2, 2, false, [&](Index i, Index j) -> Scalar {
    const Scalar stored = param(1 + i + 2 * j);
    if (flag == -2.0) return i == j ? 1 : 0;
    if (flag == 0.0) return i == j ? 1 : stored;
    if (flag == 1.0) return i == j ? stored : static_cast<double>(j - i);
    return flag == -1.0 ? stored : NAN;
  });
}

Expression rotm_matrix(const Expression& param) {
  return {"rotm_matrix", {param}, [](Expression::Values v) { return rotm_matrix(v[0].get()); }};
}

}  // namespace cuconform

#include "reference/rotations.hpp"

#include "reference/portable/rotations.hpp"
#include "reference/portable_call.hpp"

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
  return PORTABLE(stacked, first, second);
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

Expression rotation_of(const Expression& z) { return PORTABLE(rotation_of, z); }

Expression rotm_matrix(const Expression& param) { return PORTABLE(rotm_matrix, param); }

}  // namespace cuconform

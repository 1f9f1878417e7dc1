// What every singular value decomposition is judged on.
#pragma once

#include "suites/cusolver/jacobi.hpp"

namespace cuconform {

namespace axis {
inline const auto economy = choice_axis<bool>("econ", {"no", "yes"});
// Null pointers for the singular vectors that are not wanted.
inline const auto null_vectors = choice_axis<bool>("null_vectors", {"no", "yes"});
}  // namespace axis

struct Svd {
  Matrix u;
  Matrix s;
  Matrix v;
  int info;
};
// LAPACK's, in the view's type, which it leaves as it is.
Svd lapack_svd(const View& a, bool square_u, bool square_v);
// As much of the values as fits.
void store_corner(const View& view, const Matrix& values);

// For the routines whose manual does not say that they leave unwanted vectors alone. They may
// refuse a null pointer. It follows the routine's call.
inline void offer_null_for(Case& c, const Operand& unwanted) {
  if (!c.id()[axis::null_vectors]) return;
  c.passes_null_for(unwanted);
  c.last_call_gives(Answer::success_or_refusal);
}

inline const char* objection_to_null_vectors(const CaseId& id, bool wants_both) {
  return id[axis::null_vectors] && wants_both
             ? "null_vectors=yes needs a job that does not compute both U and V"
             : nullptr;
}

struct SvdResult {
  Operand a;
  Operand s;
  std::optional<Expression> u;
  std::optional<Expression> v;
  Operand info;
  // How far the routine says that it has shifted the singular values, in A's own units.
  std::optional<Expression> perturbation;
};
void expect_svd(Case& c, const SvdResult& result);

}  // namespace cuconform

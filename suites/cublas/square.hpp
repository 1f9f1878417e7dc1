// A symmetric, Hermitian or triangular operand, in the storage that the routine's name implies.
#pragma once

#include "suites/cublas/blas.hpp"

namespace cuconform {

enum class Storing { full, band, packed };

Storing storing_of(const CaseId& id);
inline bool is_hermitian(const CaseId& id) { return stem_of(id).starts_with('h'); }

class Square : public Operand {
 public:
  // The case's `uplo` of these values is read, and in band storage `k` diagonals beside the main
  // one.
  Square(Case& c, std::string_view name, const cuconform::Values& dense, Storing storing);

  // On the host.
  Index order() const { return order_; }
  Part stored_part() const { return storing_ == Storing::full ? uplo_ : Part::all; }
  Expression triangle_before() const { return triangle_of(before()); }
  Expression triangle_after() const { return triangle_of(*this); }

 private:
  Expression triangle_of(const Expression& stored) const;

  Storing storing_;
  Part uplo_;
  Index order_;
};

// Or Hermitian, if the routine is.
Square symmetric_operand(Case& c, std::string_view name, Index n);
Expression whole_matrix(const Case& c, const Square& a);
// The updated triangle equals that of `sum`, and a Hermitian diagonal is real.
void expect_triangle(Case& c, const Square& result, const Expression& sum, Index depth);

// NaN stands on a unit diagonal. For a solve, the matrix is made well conditioned.
Square triangular_operand(Case& c, Index n, bool for_a_solve);
// With the case's `trans` and `diag`.
Expression applied_triangle(const Case& c, const Square& a);
// ‖product − b‖ / (‖A‖ ‖x‖ ε), as in LAPACK's dtrt02.
Check solves(const Case& c, const Expression& product, const Expression& b, const Expression& a,
             const Expression& x, Index n);

const char* objection_to_band(const CaseId& id);
const char* is_thin_and_singular(const CaseId& id);

}  // namespace cuconform

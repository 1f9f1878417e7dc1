#include "suites/cublas/square.hpp"

#include "harness/model/variations/variations.hpp"
#include "reference/packing.hpp"
#include "suites/cublas/users_sums.hpp"

namespace cuconform {
namespace {

Values in_storage(const Case& c, Values dense, Storing storing) {
  if (storing == Storing::full) return dense;
  const Part uplo = c.id()[axis::uplo];
  const Index n = dense.rows;
  if (storing == Storing::band) {
    const Index k = c.id()[axis::k];
    Values band = derived(std::move(dense), [=](const Matrix& a) {
      return uplo == Part::lower ? to_band(a, k, 0) : to_band(a, 0, k);
    });
    band.rows = k + 1;
    band.replaceable = false;
    return band;
  }
  const auto entries = [](Index order) { return saturated_product(order, order + 1) / 2; };
  Values packed{
      .rows = entries(c.kept(n)),
      .cols = 1,
      .make = derived(std::move(dense), [=](const Matrix& a) { return to_packed(a, uplo); }).make,
      .replaceable = false};
  if (c.kept(n) < n) packed.span = {n, n, n, entries(n), true, letter_of(uplo)};
  return packed;
}

// What is off the diagonal adds up to less than 1 in any column, and the diagonal is at least 1.
Matrix made_dominant(const Matrix& a) {
  Matrix dominant = times(std::ldexp(0.5, -std::ilogb(std::max(norm_1(magnitudes(a)), 0.5))), a);
  for (Index i = 0; i < a.rows(); ++i)
    dominant.set(i, i, dominant(i, i) + Scalar(i % 2 == 0 ? 2 : -2.5, static_cast<double>(i % 3)));
  return dominant;
}

}  // namespace

Storing storing_of(const CaseId& id) {
  const char letter = stem_of(id).at(1);
  if (letter == 'b') return Storing::band;
  return letter == 'p' ? Storing::packed : Storing::full;
}

Square::Square(Case& c, std::string_view name, const cuconform::Values& dense, Storing storing)
    : Operand(c.in(name, in_storage(c, dense, storing))),
      storing_(storing),
      uplo_(c.id()[axis::uplo]),
      order_(c.kept(dense.rows)) {
  reads(stored_part());
  // Next to the diagonal, which may be a unit one.
  if (storing == Storing::packed) takes_nan_at(std::min<Index>(rows() - 1, 1), 0);
  if (storing == Storing::band && uplo_ == Part::lower) takes_nan_at(1, 0);
  if (storing == Storing::band && uplo_ == Part::upper) takes_nan_at(rows() - 2, cols() - 1);
}

Expression Square::triangle_of(const Expression& stored) const {
  if (storing_ == Storing::full) return triangle(stored, uplo_);
  if (storing_ == Storing::packed) return from_packed(stored, order_, uplo_);
  return from_band(stored, order_, uplo_ == Part::lower ? 0 : rows() - 1);
}

Square symmetric_operand(Case& c, std::string_view name, Index n) {
  return {c, name, is_hermitian(c.id()) ? c.hermitian(n) : c.general(n, n), storing_of(c.id())};
}

Expression whole_matrix(const Case& c, const Square& a) {
  const Part uplo = c.id()[axis::uplo];
  return is_hermitian(c.id()) ? hermitian_from(a.triangle_before(), uplo)
                              : symmetric_from(a.triangle_before(), uplo);
}

void expect_triangle(Case& c, const Square& result, const Expression& sum, Index depth) {
  const auto after = result.triangle_after();
  expect_sum(c, after, triangle(sum, c.id()[axis::uplo]), depth);
  if (is_hermitian(c.id()))
    c.expect("real-diagonal", equal(diagonal_of(after), real_part(diagonal_of(after))));
}

Square triangular_operand(Case& c, Index n, bool for_a_solve) {
  const bool unit = c.id()[axis::diag] == Diagonal::unit;
  const auto make = [=](Matrix a) {
    if (for_a_solve) a = made_dominant(a);
    for (Index i = 0; i < a.rows() && unit; ++i) a.set(i, i, NAN);
    return a;
  };
  return {c, "A", derived(c.unscaled(n, n), make), storing_of(c.id())};
}

Expression applied_triangle(const Case& c, const Square& a) {
  const auto [trans, diag] = c.axes(axis::trans, axis::diag);
  return op(trans,
            diag == Diagonal::unit ? with_unit_diagonal(a.triangle_before()) : a.triangle_before());
}

Check solves(const Case& c, const Expression& product, const Expression& b, const Expression& a,
             const Expression& x, Index n) {
  Check check = near(product, b, limits::linear, 1).relative_to({a, x});
  check.growth = limits::product_growth(n, arithmetic_of(c.id(), c.type(), c.type()));
  return check;
}

const char* objection_to_band(const CaseId& id) {
  if (storing_of(id) != Storing::band) return nullptr;
  if (id[axis::thin]) return "thin=yes cannot be used with a band matrix";
  if (id[axis::plant] != Plant::none && id.value(*id.symbol().axes[0]) < 2)
    return "with plant=, a band matrix must have at least 2 rows";
  const auto too_long = [&](const Axis* size) { return id.value(*size) > 16384; };
  return std::ranges::any_of(id.symbol().sizes(), too_long)
             ? "a band matrix is checked as a full matrix, so every size must be at most 16384"
             : nullptr;
}

const char* is_thin_and_singular(const CaseId& id) {
  return id[axis::thin] && id[axis::diag] != Diagonal::unit
             ? "a solve with thin=yes needs diag=U, because the matrix could otherwise be singular"
             : nullptr;
}

}  // namespace cuconform

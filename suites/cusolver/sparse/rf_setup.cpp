#include "suites/cusolver/sparse/rf_setup.hpp"

#include "reference/orderings.hpp"
#include "reference/sparse_solvers.hpp"

namespace cuconform {
namespace {

Matrix rf_order(const CaseId& id, Shuffle side) {
  if (id[sparse_axis::in_order]) return portable::first_indices(id[axis::n]);
  return seeded_permutation(id[axis::n], id[axis::seed], side);
}

// L or U, from the two packed in one matrix. With the unit diagonal on U, the pivots move to L.
Matrix rf_factor(const Matrix& packed, Part part, Part unit_part) {
  return Matrix::of(packed.rows(), packed.cols(), false, [&](Index i, Index j) {
    const double entry = packed(i, j).real();
    if (i == j) return part == unit_part ? 1 : entry;
    if ((i > j) != (part == Part::lower)) return 0.0;
    if (unit_part == Part::lower) return entry;
    return i > j ? entry * packed(j, j).real() : entry / packed(i, i).real();
  });
}

Matrix rf_factor_mask(const Matrix& filled, Part part, bool with_diagonal) {
  return Matrix::of(filled.rows(), filled.cols(), false, [&](Index i, Index j) {
    const bool stored = i == j ? with_diagonal : (i > j) == (part == Part::lower);
    return stored ? filled(i, j) : 0;
  });
}

}  // namespace

RfProblem::RfProblem(const CaseId& id)
    : n_(id[axis::n]),
      layout_(id[sparse_axis::csc] ? Op::transpose : Op::none),
      scale_(id[axis::scale]),
      matrices_(std::make_shared<SparseClass>(recipe_of(id))),
      p_(rf_order(id, Shuffle::left)),
      q_(rf_order(id, Shuffle::right)),
      csr_(as_stored(matrices_->mask()), 0) {}

Matrix RfProblem::as_stored(const Matrix& b) const {
  return apply(layout_, portable::gathered(b, inverse_permutation(p_), inverse_permutation(q_)));
}

Matrix RfProblem::permuted_matrix(const Matrix& values) const {
  return portable::gathered(
      apply(layout_, portable::dense_from_csr(values, csr_.row_starts, csr_.columns, n_)), p_, q_);
}

Expression RfProblem::permuted_matrix(const Operand& values, const RfIndices& at) const {
  const auto stored = dense_from_csr(values.before(), at.starts.before(), at.indices.before(), n_);
  return gathered(op(layout_, stored), at.p.before(), at.q.before());
}

Values RfProblem::values(bool defective) const {
  const auto draw = [*this, defective](Type type, Random& random, bool chosen) {
    const Matrix b = matrices_->draw(type, random, defective && chosen);
    return scaled(csr_.values_of(as_stored(b)), chosen ? scale_ : Scale::one, type);
  };
  return {.rows = nnz(), .cols = 1, .make = draw, .replaceable = false};
}

RfIndices RfProblem::declare_indices(Case& c, bool on_host) const {
  return {index_array(c, on_host ? "h_RowPtrA" : "RowPtrA", csr_.row_starts).on_host(on_host),
          index_array(c, on_host ? "h_ColIndA" : "ColIndA", csr_.columns).on_host(on_host),
          index_array(c, on_host ? "h_P" : "P", p_).on_host(on_host),
          index_array(c, on_host ? "h_Q" : "Q", q_).on_host(on_host)};
}

void RfProblem::set_up(Case& c, Object<cusolverRfHandle_t> handle, const Operand& values,
                       const RfIndices& at, bool on_host) const {
  const Index unit = c.id()[sparse_axis::unit];
  const Part unit_part = unit % 2 == 0 ? Part::lower : Part::upper;
  const Matrix filled = filled_pattern(matrices_->mask());
  const auto declare_factor = [&](Part part, std::array<std::string_view, 3> names) {
    const CsrPattern csr(
        apply(layout_, rf_factor_mask(filled, part, unit < 2 || part != unit_part)), 0);
    const auto make = [=, *this, first = values.input()](Type, Random&, bool) {
      const Matrix packed = unpivoted_lu(permuted_matrix(first(0)), 0, 1).packed;
      return csr.values_of(apply(layout_, rf_factor(packed, part, unit_part)));
    };
    const Values entries{.rows = csr.entries(), .cols = 1, .make = make, .replaceable = false};
    return std::array{index_array(c, names[0], csr.row_starts).on_host(on_host),
                      index_array(c, names[1], csr.columns).on_host(on_host),
                      c.in(names[2], entries).shared().on_host(on_host)};
  };
  const auto l = declare_factor(Part::lower, {"RowPtrL", "ColIndL", "ValL"});
  const auto u = declare_factor(Part::upper, {"RowPtrU", "ColIndU", "ValU"});

  constexpr std::array units{
      NAMED(CUSOLVERRF_UNIT_DIAGONAL_STORED_L), NAMED(CUSOLVERRF_UNIT_DIAGONAL_STORED_U),
      NAMED(CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_L), NAMED(CUSOLVERRF_UNIT_DIAGONAL_ASSUMED_U)};
  c.call(FUNCTION(cusolverRfSetMatrixFormat), handle,
         layout_ == Op::none ? NAMED(CUSOLVERRF_MATRIX_FORMAT_CSR)
                             : NAMED(CUSOLVERRF_MATRIX_FORMAT_CSC),
         units.at(unit));
  const auto call = [&](const auto& routine, auto... batch) {
    c.call(routine, batch..., n_, nnz(), at.starts, at.indices, values, l[2].rows(), l[0], l[1],
           l[2], u[2].rows(), u[0], u[1], u[2], at.p, at.q, handle);
  };
  if (c.batched())
    call(FUNCTION(cusolverRfBatchSetupHost), c.batch());
  else
    call(on_host ? FUNCTION(cusolverRfSetupHost) : FUNCTION(cusolverRfSetupDevice));
}

}  // namespace cuconform

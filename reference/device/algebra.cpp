#include "reference/device/algebra.hpp"

#include <bit>
#include <stdexcept>

namespace cuconform {
namespace {

// About as many items as keep a large GPU busy.
constexpr Index enough_items = 1 << 16;
constexpr Index reflectors_at_once = 128;

bool repeats_one_entry(const DeviceMatrix& a) {
  return a.row_step == 0 && a.col_step == 0 && a.part == Part::all;
}

}  // namespace

DeviceMatrix DeviceMatrix::filled(double value, Index rows, Index cols) {
  return {{.rows = rows, .cols = cols, .constant = value}};
}

DeviceMatrix DeviceMatrix::transposed() const {
  DeviceMatrix turned = *this;
  std::swap(turned.rows, turned.cols);
  std::swap(turned.row_step, turned.col_step);
  if (part <= Part::upper) turned.part = part == Part::lower ? Part::upper : Part::lower;
  return turned;
}

DeviceMatrix DeviceMatrix::adjoint() const {
  DeviceMatrix turned = transposed();
  turned.conjugated = is_complex() && !conjugated;
  return turned;
}

DeviceMatrix DeviceMatrix::only(Part triangle) const {
  DeviceMatrix masked = *this;
  masked.part = triangle;
  return masked;
}

DeviceMatrix DeviceMatrix::repeated(Index to_rows, Index to_cols) const {
  DeviceMatrix wide = *this;
  if (std::exchange(wide.rows, to_rows) == 1) wide.row_step = 0;
  if (std::exchange(wide.cols, to_cols) == 1) wide.col_step = 0;
  return wide;
}

DeviceMatrix DeviceMatrix::diagonal() const {
  DeviceMatrix column = only(Part::all);
  column.rows = std::min(rows, cols);
  column.cols = 1;
  column.row_step = row_step + col_step;
  return column;
}

DeviceMatrix DeviceAlgebra::allocate(Index rows, Index cols, Index members, bool complex) {
  const Type type = complex ? Type::c64 : Type::f64;
  const Index member = rows * cols * size_of(type);
  const Index offset = used_.room_for(member * members);
  most_used_ = std::max(most_used_, offset + FirstFit::aligned(member * members));
  if (device_ && most_used_ > capacity_)
    throw std::logic_error("the checks need more scratch memory than their rehearsal did");
  used_.take(offset, member * members);
  // A rehearsal's addresses are never used, but must not look like a constant's.
  const auto start = device_ ? reinterpret_cast<std::uintptr_t>(scratch_) : FirstFit::aligned(1);
  return {{.data = std::bit_cast<char*>(start + offset),
           .type = type,
           .rows = rows,
           .cols = cols,
           .members = members,
           .row_step = size_of(type),
           .col_step = rows * size_of(type),
           .member_step = members > 1 ? member : 0},
          {nullptr, [this, offset](void*) { used_.release(offset); }}};
}

DeviceMatrix DeviceAlgebra::copy_of(const DeviceMatrix& a, bool complex) {
  DeviceMatrix result = allocate(a.rows, a.cols, a.members, complex);
  launch(kernels::Entrywise{result, a, {}, Formula::copy});
  return result;
}

DeviceMatrix DeviceAlgebra::plain(const DeviceMatrix& a, bool complex) {
  const bool is_plain = a.data != nullptr && a.type == (complex ? Type::c64 : Type::f64) &&
                        a.part == Part::all && !a.conjugated && !a.absolute &&
                        (a.row_step == size_of(a.type) || a.rows == 1);
  return is_plain ? a : copy_of(a, complex);
}

DeviceMatrix DeviceAlgebra::entrywise(Formula formula, const DeviceMatrix& a, double x, double y) {
  return entrywise(formula, a, DeviceMatrix::filled(0), x, y);
}

DeviceMatrix DeviceAlgebra::entrywise(Formula formula, const DeviceMatrix& a, const DeviceMatrix& b,
                                      double x, double y) {
  const bool keeps_both_parts = formula <= Formula::quotient || formula == Formula::fraction;
  const bool once = repeats_one_entry(a) && repeats_one_entry(b);
  const DeviceMatrix result =
      allocate(once ? 1 : a.rows, once ? 1 : a.cols, std::max(a.members, b.members),
               keeps_both_parts && (a.is_complex() || b.is_complex()));
  launch(kernels::Entrywise{result, a, b.repeated(a.rows, a.cols), formula, x, y});
  return once ? result.repeated(a.rows, a.cols) : result;
}

DeviceMatrix DeviceAlgebra::arranged(Pattern pattern, const DeviceMatrix& a, Index rows, Index cols,
                                     Index block_rows, Index block_cols) {
  DeviceMatrix result = allocate(rows, cols, a.members, a.is_complex());
  launch(kernels::Arrange{result, a, pattern, block_rows, block_cols});
  return result;
}

DeviceMatrix DeviceAlgebra::submatrix(const DeviceMatrix& a, Index row, Index col, Index rows,
                                      Index cols) {
  // A triangle is counted from the view's own corner.
  DeviceMatrix inner = a.part == Part::all || row == col ? a : copy_of(a, a.is_complex());
  if (inner.data) inner.data = inner.at({0, row, col});
  inner.rows = rows;
  inner.cols = cols;
  return inner;
}

DeviceMatrix DeviceAlgebra::product(const DeviceMatrix& a, const DeviceMatrix& b) {
  if (a.cols != b.rows) throw std::logic_error("a check multiplies matrices that do not fit");
  if (!a.data && a.constant == 0) return DeviceMatrix::filled(0, a.rows, b.cols);
  const bool complex = a.is_complex() || b.is_complex();
  const Index members = std::max(a.members, b.members);
  const Index tiles = (a.rows / 4 + 1) * (b.cols / 8 + 1) * members;
  const Index splits = std::max<Index>(std::min(enough_items / tiles, a.cols / 128), 1);
  DeviceMatrix parts = allocate(a.rows, b.cols * splits, members, complex);
  const DeviceMatrix left = plain(a, complex);
  const DeviceMatrix right = plain(b, complex);
  if (complex)
    launch(kernels::MultiplyComplex{parts, left, right, splits});
  else
    launch(kernels::MultiplyReal{parts, left, right, splits});
  if (splits == 1) return parts;

  // Each part becomes a row, and their sum is folded back into columns.
  parts.rows = splits;
  parts.cols = a.rows * b.cols;
  parts.col_step = size_of(parts.type);
  parts.row_step = parts.cols * parts.col_step;
  DeviceMatrix sum = column_totals(Total::sum, parts);
  sum.rows = a.rows;
  sum.cols = b.cols;
  sum.col_step = a.rows * sum.row_step;
  return sum;
}

DeviceMatrix DeviceAlgebra::column_totals(Total total, const DeviceMatrix& a) {
  const Index rows = a.rows <= 64 ? 1 : std::max<Index>(a.rows / 64, 32);
  DeviceMatrix result = allocate(rows, a.cols, a.members, total == Total::sum && a.is_complex());
  launch(kernels::Reduce{result, a, total});
  return rows == 1 ? result : column_totals(total, result);
}

DeviceMatrix DeviceAlgebra::largest_modulus(const DeviceMatrix& a) {
  return column_totals(Total::largest_modulus,
                       column_totals(Total::largest_modulus, a).transposed());
}

DeviceMatrix DeviceAlgebra::norm_1(const DeviceMatrix& a) {
  return column_totals(Total::largest_modulus, column_totals(Total::sum_of_moduli, a).transposed());
}

DeviceMatrix DeviceAlgebra::identity(Index rows, Index cols) {
  return arranged(Pattern::with_unit_diagonal, DeviceMatrix::filled(0), rows, cols);
}

DeviceMatrix DeviceAlgebra::unit_lower_factor(const DeviceMatrix& packed) {
  const DeviceMatrix whole =
      packed.part == Part::upper ? copy_of(packed, packed.is_complex()) : packed;
  return arranged(Pattern::with_unit_diagonal, whole.only(Part::lower), packed.rows,
                  std::min(packed.rows, packed.cols));
}

DeviceMatrix DeviceAlgebra::swap_rows(const DeviceMatrix& a, const DeviceMatrix& pivots) {
  const Index members = std::max(a.members, pivots.members);
  const DeviceMatrix order = allocate(a.rows, 1, members, false);
  launch(kernels::TraceRows{order, pivots});
  DeviceMatrix result = allocate(a.rows, a.cols, members, a.is_complex());
  launch(
      kernels::Arrange{.to = result, .from = a, .pattern = Pattern::rows_of, .row_numbers = order});
  return result;
}

// As orgqr does it: from the last block of reflectors to the first, each on what lies past it.
DeviceMatrix DeviceAlgebra::q_factor(const DeviceMatrix& packed, const DeviceMatrix& tau) {
  const bool complex = packed.is_complex();
  DeviceMatrix q =
      allocate(packed.rows, std::min(packed.rows, packed.cols), packed.members, complex);
  launch(kernels::Arrange{q, {}, Pattern::with_unit_diagonal});
  for (Index end = tau.rows; end > 0; end -= reflectors_at_once) {
    const Index count = std::min(end, reflectors_at_once);
    const Index first = end - count;
    const DeviceMatrix v =
        unit_lower_factor(submatrix(packed, first, first, q.rows - first, count));
    const DeviceMatrix v_adjoint = plain(v.adjoint(), complex);
    const DeviceMatrix t = allocate(count, count, q.members, complex);
    launch(kernels::BlockReflector{t, product(v_adjoint, v), submatrix(tau, first, 0, count, 1)});
    const DeviceMatrix rest = submatrix(q, first, first, q.rows - first, q.cols - first);
    launch(kernels::Entrywise{rest, rest, product(v, product(t, product(v_adjoint, rest))),
                              Formula::difference});
  }
  return q;
}

double DeviceAlgebra::distance(const DeviceMatrix& a, const DeviceMatrix& b) {
  const DeviceMatrix cells = allocate(kernels::cells, 1, 1, false);
  if (!device_) return NAN;
  std::array<std::uint64_t, kernels::cells> bits{};
  auto* const on_the_device = reinterpret_cast<std::byte*>(cells.data);
  device_->fill(on_the_device, 0, sizeof bits);
  kernels::Distance work{a, b.repeated(a.rows, a.cols),
                         reinterpret_cast<std::uint64_t*>(cells.data)};
  work.a.members = std::max(a.members, b.members);
  launch(work);
  device_->download(reinterpret_cast<std::byte*>(bits.data()), on_the_device, sizeof bits);
  return std::bit_cast<double>(std::ranges::max(bits));
}

}  // namespace cuconform

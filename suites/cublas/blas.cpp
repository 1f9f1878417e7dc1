#include "suites/cublas/blas.hpp"

namespace cuconform {
namespace {

Values row_values(Case& c, Index length, Index increment, bool scaled, Index few_terms) {
  const Index stored = increment == 0 ? std::min<Index>(length, 1) : length;
  // Drawn as a column, so that the structured classes give vectors that are not all zero.
  const Values column = scaled ? c.general(stored, 1) : c.unscaled(stored, 1);
  Values values = derived(
      few_terms > 0 ? with_few_terms(c, column, true, few_terms) : with_ones_and_twos(c, column),
      [](const Matrix& x) { return apply(Op::transpose, x); });
  std::swap(values.rows, values.cols);
  values.replaceable = false;
  values.ld = std::max<Index>(std::abs(increment), 1);
  return values;
}

Scalar value_of(Factor factor, bool is_alpha, Type type) {
  if (factor > Factor::general) {
    const Scalar number = axis::alpha.number(static_cast<Index>(factor));
    return is_integer(type) ? std::clamp(std::rint(number.real()), -0x1p31, 0x1p31 - 1) : number;
  }
  Scalar general = is_alpha ? Scalar(0.7, -0.9) : Scalar(1.3, -1.1);
  if (is_integer(type)) general = std::ceil(general.real() * 4);
  return std::array<Scalar, 5>{1, 0, -1, 2, general}.at(static_cast<std::size_t>(factor));
}

}  // namespace

std::vector<const Axis*> level1_axes(std::vector<const Axis*> own) {
  own.insert(own.end(), {&axis::matrix, &axis::scale, &axis::offset, &axis::thin});
  return own;
}

std::vector<const Axis*> level2_axes(std::vector<const Axis*> own) {
  own = with_matrix_axes(std::move(own));
  own.insert(own.end(), {&axis::thin, &axis::illegal});
  return own;
}

std::vector<const Axis*> level3_axes(std::vector<const Axis*> own) {
  own.insert(own.end(), {&axis::pointers, &axis::math, &axis::xt_block, &axis::xt_memory});
  return level2_axes(std::move(own));
}

std::string stem_of(const CaseId& id) {
  constexpr auto lower_case = "abcdefghijklmnopqrstuvwxyz2";
  const std::string name = id.symbol().name();
  const std::size_t first = name.find_first_of(lower_case, name.starts_with("cublasXt") ? 8 : 6);
  return name.substr(first, name.find_first_not_of(lower_case, first) - first);
}

Expression Coefficient::times(const Expression& a) const {
  if (rows() == 1) return cuconform::times(before(), a);
  return transpose(scale_columns(transpose(a), before()));
}

Operand by_pointer_mode(Case& c, const Operand& scalar) {
  return scalar.shared().on_host(c.id()[axis::pointers] == PointerMode::host);
}

Coefficient coefficient(Case& c, std::string_view name, Factor factor, Type type, Index length) {
  const Scalar value = value_of(factor, name.starts_with("alpha"), type);
  if (factor > Factor::general && rounded_to(type, Matrix::scalar(value))(0) == 0.0)
    factor = Factor::zero;
  if (length == 0)
    return {by_pointer_mode(c, c.in(name, fixed(Matrix::scalar(value))).of_type(type)), factor};
  const auto entry = [&](Index i, Index) { return value * static_cast<double>(i % 3 + 1); };
  return {c.in(name, fixed(Matrix::of(length, 1, true, entry))).of_type(type).shared(), factor};
}

Coefficient alpha_of(Case& c, std::optional<Type> type) {
  return coefficient(c, "alpha", c.id()[axis::alpha], type.value_or(blas_type_of(c.type())));
}

Coefficient beta_of(Case& c, std::optional<Type> type) {
  return coefficient(c, "beta", c.id()[axis::beta], type.value_or(blas_type_of(c.type())));
}

Vector::Vector(Case& c, std::string_view name, Index length, Index increment, bool scaled,
               Index few_terms)
    : Operand(c.in(name, row_values(c, length, increment, scaled, few_terms))),
      increment_(increment),
      length_(c.kept(length)) {
  // A user's vector is a column.
  if (const auto members = c.stored(name, cols(), 1); !members.empty())
    with_values([members](Type, Index member) { return apply(Op::transpose, members[member]); });
}

Expression Vector::column_of(const Expression& row) const {
  if (increment_ == 0) return ones(length_, cols()) * transpose(row);
  return transpose(increment_ < 0 ? flipped(row) : row);
}

Expression Vector::as_stored(const Expression& column) const {
  return transpose(increment_ < 0 ? flipped(column) : column);
}

blas::Strided Vector::in(const Member& member) const {
  return {(*this)[member], std::clamp<Index>(increment_, -1, 1)};
}

const char* has_zero_increment(const CaseId& id) {
  return id[axis::incx] == 0 || id[axis::incy] == 0
             ? "this routine does not accept an increment (incx or incy) of 0"
             : nullptr;
}

void needs_cublas(const Case& c, Version version, std::string_view feature) {
  if (c.library_before(version))
    throw Unavailable("cuBLAS supports " + std::string(feature) + " only from version " +
                      version.text());
}

void needs_type(const Case& c, Type type) {
  if (type == Type::bf16) needs_cublas(c, {11, 0, 0}, "bfloat16");
  if (type == Type::e4m3 || type == Type::e5m2)
    needs_cublas(c, {11, 11, 0}, "8-bit floating point");
}

}  // namespace cuconform

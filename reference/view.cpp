#include "reference/view.hpp"

#include <stdexcept>

#include "reference/narrow_float.hpp"

namespace cuconform {
namespace {

// Calls `convert(stored parts, index into Matrix::parts(), count)` for each column of the part.
template <class Convert>
void for_each_column(const View& view, Part part, Convert convert) {
  const Index width = is_complex(view.type) ? 2 : 1;
  const auto as = [&]<class Real>(Real* data) {
    if (part == Part::all && view.ld == view.rows)
      return convert(data, 0, view.rows * view.cols * width);
    for (Index j = 0; j < view.cols; ++j) {
      const auto [first, end] = rows_in(part, view.rows, j);
      convert(data + (first + j * view.ld) * width, (first + j * view.rows) * width,
              (end - first) * width);
    }
  };
  const Type real = real_of(view.type);
  if (real == Type::f16) as(reinterpret_cast<Half*>(view.data));
  if (real == Type::f32) as(reinterpret_cast<float*>(view.data));
  if (real == Type::f64) as(reinterpret_cast<double*>(view.data));
  if (real == Type::i32) as(reinterpret_cast<std::int32_t*>(view.data));
  if (real == Type::i64) as(reinterpret_cast<std::int64_t*>(view.data));
  if (real == Type::bf16) as(reinterpret_cast<Bfloat16*>(view.data));
  if (real == Type::e4m3) as(reinterpret_cast<Float8E4M3*>(view.data));
  if (real == Type::e5m2) as(reinterpret_cast<Float8E5M2*>(view.data));
  if (real == Type::i8) as(reinterpret_cast<std::int8_t*>(view.data));
  if (real == Type::u8) as(reinterpret_cast<std::uint8_t*>(view.data));
}

template <class Real>
Real narrowed(double value) {
  if constexpr (std::is_integral_v<Real> && sizeof(Real) == 1)
    value = std::fmin(std::fmax(std::rint(value), std::numeric_limits<Real>::min()),
                      std::numeric_limits<Real>::max());
  return static_cast<Real>(value);
}

}  // namespace

Matrix View::load(Part part) const {
  Matrix values(rows, cols, is_complex(type));
  double* const wide = values.parts().data();
  for_each_column(*this, part, [&](const auto* stored, Index at, Index count) {
    for (Index i = 0; i < count; ++i) wide[at + i] = static_cast<double>(stored[i]);
  });
  return values;
}

void View::store(const Matrix& values, Part part) const {
  if (values.rows() != rows || values.cols() != cols)
    throw std::logic_error("values of one shape are stored in a matrix of another");
  if (values.complex() != is_complex(type)) {
    store(Matrix::of(rows, cols, is_complex(type), values), part);
    return;
  }
  const double* const wide = values.parts().data();
  for_each_column(*this, part, [&]<class Real>(Real* stored, Index at, Index count) {
    for (Index i = 0; i < count; ++i) stored[i] = narrowed<Real>(wide[at + i]);
  });
}

View view_of(Matrix& matrix) {
  return {matrix.complex() ? Type::c64 : Type::f64,
          reinterpret_cast<std::byte*>(matrix.parts().data()), matrix.rows(), matrix.cols(),
          std::max<Index>(matrix.rows(), 1)};
}

}  // namespace cuconform

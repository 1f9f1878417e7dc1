#include "harness/results/files/array.hpp"

#include <fmt/format.h>

#include <cstring>
#include <numeric>
#include <span>

namespace cuconform {
namespace {

Index product_of(std::span<const Index> lengths) {
  return std::reduce(lengths.begin(), lengths.end(), Index{1}, std::multiplies());
}

// In bands of rows, so that a transposition stays in the cache.
template <Index bytes>
void gather_entries(const Array& from, const View& to) {
  constexpr Index band = 32;
  const Index row_step = from.strides[0] * bytes;
  const Index col_step = from.strides[1] * bytes;
  for (Index first = 0; first < to.rows; first += band)
    for (Index j = 0; j < to.cols; ++j)
      for (Index i = first; i < std::min(first + band, to.rows); ++i)
        std::memcpy(to.data + (i + j * to.ld) * bytes, from.data + i * row_step + j * col_step,
                    bytes);
}

}  // namespace

Array Array::contiguous(Type type, std::vector<Index> shape, bool fortran_order,
                        std::shared_ptr<const void> data) {
  std::vector<Index> strides(shape.size());
  for (std::size_t axis = 0; axis < shape.size(); ++axis)
    strides[axis] = product_of(fortran_order ? std::span(shape).first(axis)
                                             : std::span(shape).subspan(axis + 1));
  const auto* const start = static_cast<const std::byte*>(data.get());
  return {type, std::move(shape), std::move(strides), std::move(data), start};
}

Index Array::entries() const { return product_of(shape); }

Index Array::members() const { return product_of(std::span(shape).first(shape.size() - 2)); }

Array Array::member(Index number) const {
  Array one{type, {rows(), cols()}, {strides[axes() - 2], strides.back()}, owner, data};
  for (Index axis = axes() - 3; axis >= 0; --axis) {
    one.data += number % shape[axis] * strides[axis] * size_of(type);
    number /= shape[axis];
  }
  return one;
}

Array Array::transposed() const {
  Array turned = *this;
  std::swap(turned.shape[axes() - 2], turned.shape.back());
  std::swap(turned.strides[axes() - 2], turned.strides.back());
  return turned;
}

Array Array::block(Index row, Index col, Index block_rows, Index block_cols) const {
  Array part = *this;
  part.data += (row * strides[axes() - 2] + col * strides.back()) * size_of(type);
  part.shape[axes() - 2] = block_rows;
  part.shape.back() = block_cols;
  return part;
}

Array Array::with_axis_at(Index position) const {
  Array longer = *this;
  longer.shape.insert(longer.shape.begin() + position, 1);
  longer.strides.insert(longer.strides.begin() + position, 1);
  return longer;
}

Array Array::with_two_axes() const {
  return axes() >= 2 ? *this : with_axis_at(axes()).with_two_axes();
}

std::optional<Array> Array::as_stack_of(Index member_rows, Index member_cols) const {
  Array stack{type, {}, {}, owner, data};
  for (Index axis = 0; axis < axes(); ++axis)
    if (shape[axis] != 1) {
      stack.shape.push_back(shape[axis]);
      stack.strides.push_back(strides[axis]);
    }
  if (member_cols == 1) stack = stack.with_axis_at(stack.axes());
  if (member_rows == 1 && stack.axes() > 0) stack = stack.with_axis_at(stack.axes() - 1);
  if (stack.axes() < 2 || stack.rows() != member_rows || stack.cols() != member_cols)
    return std::nullopt;
  return stack;
}

std::string Array::shape_text() const {
  return shape.empty() ? "a number" : fmt::format("{}", fmt::join(shape, "x"));
}

void Array::copy_to(const View& view) const {
  if (entries() == 0) return;
  const Index bytes = size_of(type);
  if (view.type != type) {
    const Index at_once = std::max<Index>((Index{1} << 18) / rows(), 1);
    for (Index j = 0; j < cols(); j += at_once) {
      const Index count = std::min(at_once, cols() - j);
      View{view.type, view.at(0, j), rows(), count, view.ld}.store(
          block(0, j, rows(), count).matrix());
    }
  } else if (strides[0] == 1) {
    for (Index j = 0; j < cols(); ++j)
      std::memcpy(view.at(0, j), data + j * strides[1] * bytes, rows() * bytes);
  } else {
    if (bytes == 1) gather_entries<1>(*this, view);
    if (bytes == 2) gather_entries<2>(*this, view);
    if (bytes == 4) gather_entries<4>(*this, view);
    if (bytes == 8) gather_entries<8>(*this, view);
    if (bytes == 16) gather_entries<16>(*this, view);
  }
}

Matrix Array::matrix() const {
  std::vector<std::byte> aligned(entries() * size_of(type));
  const View view{type, aligned.data(), rows(), cols(), rows()};
  copy_to(view);
  return view.load();
}

}  // namespace cuconform

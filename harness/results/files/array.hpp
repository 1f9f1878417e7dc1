// An array as NumPy has it: any number of axes, each with a stride, over values of one type.
#pragma once

#include <memory>
#include <optional>

#include "reference/view.hpp"

namespace cuconform {

// Its last two axes are a matrix, and the others number the members of a stack in C order.
struct Array {
  static Array contiguous(Type type, std::vector<Index> shape, bool fortran_order,
                          std::shared_ptr<const void> data);

  Index axes() const { return std::ssize(shape); }
  Index entries() const;
  // These need two axes.
  Index rows() const { return shape[shape.size() - 2]; }
  Index cols() const { return shape.back(); }
  Index members() const;
  Array member(Index number) const;
  Array transposed() const;
  Array block(Index row, Index col, Index block_rows, Index block_cols) const;

  // With an axis of length 1 before this one.
  Array with_axis_at(Index position) const;
  // A number or a vector is one column.
  Array with_two_axes() const;
  // The same values as matrices of this shape, if only axes of length 1 stand in the way.
  std::optional<Array> as_stack_of(Index member_rows, Index member_cols) const;
  // "2x3x4"
  std::string shape_text() const;

  // These need exactly two axes. The values are rounded to the view's type.
  void copy_to(const View& view) const;
  Matrix matrix() const;

  Type type;
  std::vector<Index> shape;
  std::vector<Index> strides;  // in elements
  std::shared_ptr<const void> owner;
  const std::byte* data;  // it need not be aligned
};

}  // namespace cuconform

#include "reference/block_cyclic.hpp"

#include "reference/view.hpp"

namespace cuconform {
namespace {

std::vector<Expression> with_layout(const Expression& parts, const BlockCyclic& layout) {
  return {parts, layout.devices, layout.block, layout.row, layout.col, layout.cols};
}

BlockCyclic layout_in(Expression::Values v) {
  const auto number = [&](std::size_t position) { return v[position].get().integer(); };
  return {number(1), number(2), number(3), number(4), v[0].get().rows() - number(3), number(5)};
}

}  // namespace

Index BlockCyclic::stored_cols() const {
  const Index round = devices * block;
  return (col + cols + round - 1) / round * round;
}

Index BlockCyclic::stored_column(Index j) const {
  const Index column = col + j;
  const Index dealt = column / block;
  return dealt % devices * (stored_cols() / devices) + dealt / devices * block + column % block;
}

Matrix BlockCyclic::gather(const Matrix& parts) const {
  return Matrix::of(rows, cols, parts.complex(),
                    [&](Index i, Index j) { return parts(row + i, stored_column(j)); });
}

Matrix BlockCyclic::scatter(Matrix parts, const Matrix& window, Part part) const {
  for (Index j = 0; j < window.cols(); ++j) {
    const Index column = stored_column(j);
    const auto [first, end] = rows_in(part, window.rows(), j);
    for (Index i = first; i < end; ++i) parts.set(row + i, column, window(i, j));
  }
  return parts;
}

Expression window_of(const Expression& parts, const BlockCyclic& layout) {
  return {"window_of", with_layout(parts, layout),
          [](Expression::Values v) { return layout_in(v).gather(v[0]); }};
}

Expression around_window(const Expression& parts, const BlockCyclic& layout, Part part) {
  auto arguments = with_layout(parts, layout);
  arguments.emplace_back(Matrix::scalar(static_cast<int>(part)), name_of(part));
  return {"around_window", std::move(arguments), [](Expression::Values v) {
            const BlockCyclic given = layout_in(v);
            return given.scatter(v[0], Matrix(given.rows, given.cols),
                                 static_cast<Part>(v.back().get().integer()));
          }};
}

}  // namespace cuconform

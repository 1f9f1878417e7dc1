#pragma once

#include <algorithm>
#include <cstddef>

#include "reference/matrix.hpp"

namespace cuconform {

// A matrix in memory as a library sees it: its own element type and a leading dimension.
struct View {
  Type type;
  std::byte* data;
  Index rows;
  Index cols;
  Index ld;

  std::byte* at(Index i, Index j) const { return data + (i + j * ld) * size_of(type); }

  // Entries outside the part are not read, and come back as zero.
  Matrix load(Part part = Part::all) const;
  // Rounds to the view's type; bytes saturate. Entries outside the part are left alone.
  void store(const Matrix& values, Part part = Part::all) const;
  void store(int value) const { store(Matrix::scalar(value)); }
};

View view_of(Matrix& matrix);

// A matrix that owns its memory, in any element type. It has a column to spare, because OpenBLAS
// 0.3.21's zgemv for Haswell reads one element past a vector, and LAPACK gives it rows.
class Storage {
 public:
  Storage(Type type, Index rows, Index cols)
      : memory_(rows * (cols + 1) + alignment / sizeof(Scalar)),
        view_{type, aligned_start(), rows, cols, std::max<Index>(rows, 1)} {}
  Storage(Type type, const Matrix& values) : Storage(type, values.rows(), values.cols()) {
    view_.store(values);
  }
  Storage(const Storage&) = delete;
  Storage& operator=(const Storage&) = delete;

  const View& view() const { return view_; }

 private:
  // The order in which OpenBLAS sums, and so the bits of its results, depend on the address.
  static constexpr std::size_t alignment = 64;

  std::byte* aligned_start() {
    auto* const start = reinterpret_cast<std::byte*>(memory_.data());
    return start + -reinterpret_cast<std::uintptr_t>(start) % alignment;
  }

  std::vector<Scalar> memory_;  // the widest element, so that any type fits and is aligned
  View view_;
};

// What a routine of this type gets of these values, with zero outside the part.
inline Matrix rounded_to(Type type, const Matrix& values, Part part = Part::all) {
  return Storage(type, values).view().load(part);
}

}  // namespace cuconform

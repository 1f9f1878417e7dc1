// For the files that wrap LAPACK: calls LAPACKE's routine for a view's type.
#pragma once

#include <complex>
#include <stdexcept>

#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
#include <lapacke.h>

#include "reference/view.hpp"

namespace cuconform::lapack {

// Converts to the pointer type that the chosen routine takes.
struct Data {
  explicit Data(const View& view) : address(view.data) {}
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
  void* address;
};

// The info of an iteration on NaN or Inf, which LAPACK 3.9 would report by printing, or never end.
inline constexpr int gave_up = 1;

inline int as_int(Index size) { return static_cast<int>(size); }

// The ssymv that OpenBLAS 0.3.21 falls back to on processors newer than itself reads stale scratch
// memory, NaN included, but only for the lower triangle.
inline bool needs_lower_ssymv(const View& a, Part uplo) {
  return a.type == Type::f32 && uplo == Part::lower;
}

// A copy of a view in another type, which goes back into the view at the end.
class Converted : public Storage {
 public:
  Converted(Type type, const View& original, Part part = Part::all)
      : Storage(type, original.load(part)), original_(original), part_(part) {}
  ~Converted() {
    original_.store(view().load(), part_);
  }  // NOLINT(bugprone-exception-escape): the shapes agree

 private:
  View original_;
  Part part_;
};

template <class S, class D, class C, class Z, class... Arguments>
int by_type(Type type, S s, D d, C c, Z z, Arguments... arguments) {
  // Results that hold NaN must reach the checks, not be refused on the way.
  [[maybe_unused]] static const bool unchecked = (LAPACKE_set_nancheck(0), true);
  if (type == Type::f32) return s(LAPACK_COL_MAJOR, arguments...);
  if (type == Type::f64) return d(LAPACK_COL_MAJOR, arguments...);
  if (type == Type::c32) return c(LAPACK_COL_MAJOR, arguments...);
  if (type == Type::c64) return z(LAPACK_COL_MAJOR, arguments...);
  throw std::logic_error("LAPACK has no routine of this type");
}

#define LAPACKE_PAIR(real, complex) \
  LAPACKE_s##real, LAPACKE_d##real, LAPACKE_c##complex, LAPACKE_z##complex
#define LAPACKE_ALL(name) LAPACKE_PAIR(name, name)

}  // namespace cuconform::lapack

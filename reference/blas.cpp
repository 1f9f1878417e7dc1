#include "reference/blas.hpp"

#include <dlfcn.h>

#include <stdexcept>

namespace cuconform::blas {

View Arguments::add_pointer(const View& view) {
  View passed = view;
  if (real_of(view.type) != real_of(type_)) {
    passed =
        copies_
            .emplace_back(is_complex(view.type) ? complex_of(type_) : real_of(type_), view.load())
            .view();
    originals_.push_back(view);
  }
  pointers_.at(count_++) = passed.data;
  return passed;
}

void* Arguments::routine_named(std::string name) const {
  const char* const letters = is_complex(type_) ? "cz" : "sd";
  std::ranges::replace(name, '?', letters[real_of(type_) == Type::f64 ? 1 : 0]);
  void* const routine = dlsym(RTLD_DEFAULT, (name + '_').c_str());
  if (!routine) throw std::logic_error("OpenBLAS lacks " + name);
  return routine;
}

// Entry by entry, because a conversion does not keep the bits of the poison round them.
void Arguments::store_changes() const {
  // The poison's NaN has its sign set, and one that was computed from a planted NaN does not.
  const auto is_poison = [](Scalar z) { return std::isnan(z.real()) && std::signbit(z.real()); };
  const auto differ = [](Scalar a, Scalar b) {
    return a != b || std::signbit(a.real()) != std::signbit(b.real());
  };
  for (std::size_t at = 0; at < originals_.size(); ++at) {
    const View& original = originals_[at];
    const Matrix before = original.load();
    const Matrix after = copies_[at].view().load();
    for (Index j = 0; j < original.cols; ++j)
      for (Index i = 0; i < original.rows; ++i)
        if (differ(after(i, j), before(i, j)) &&
            !(is_poison(after(i, j)) && is_poison(before(i, j))))
          View{original.type, original.at(i, j), 1, 1, 1}.store(Matrix::scalar(after(i, j)));
  }
}

}  // namespace cuconform::blas

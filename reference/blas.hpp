// OpenBLAS's routines by name. Their arguments are cuBLAS's, so one line makes a host control.
#pragma once

#include <deque>
#include <string>

#include "reference/view.hpp"

namespace cuconform::blas {

// Passed as a pointer and its leading dimension, or for a row its increment.
struct Strided {
  View view;
  Index direction = 1;  // -1 walks a row backwards, and 0 stays on its first entry
};

// Views of another precision than the routine's are converted, and back again if they changed.
class Arguments {
 public:
  explicit Arguments(Type type) : type_(type) {}

  void add(Index number) {
    pointers_.at(count_++) = &numbers_.emplace_back(static_cast<int>(number));
  }
  void add(const View& view) { add_pointer(view); }
  void add(const Strided& operand) { add(operand.direction * add_pointer(operand.view).ld); }
  template <class Option>
    requires std::is_enum_v<Option>
  void add(Option option) {
    pointers_.at(count_++) = &letters_.emplace_back(letter_of(option));
  }

  // `name` has a ? for the type's letter.
  template <class Result>
  Result call(std::string name) const {
    using Pointer = const void*;
    const auto& p = pointers_;
    using Routine = Result (*)(Pointer, Pointer, Pointer, Pointer, Pointer, Pointer, Pointer,
                               Pointer, Pointer, Pointer, Pointer, Pointer, Pointer);
    return reinterpret_cast<Routine>(routine_named(std::move(name)))(
        p[0], p[1], p[2], p[3], p[4], p[5], p[6], p[7], p[8], p[9], p[10], p[11], p[12]);
  }
  void store_changes() const;

 private:
  View add_pointer(const View& view);
  void* routine_named(std::string name) const;

  Type type_;
  std::array<const void*, 13> pointers_{};
  std::size_t count_ = 0;
  std::deque<int> numbers_;
  std::deque<char> letters_;
  std::deque<Storage> copies_;
  std::vector<View> originals_;
};

template <class... Given>
void call(Type type, std::string name, const Given&... given) {
  Arguments arguments(blas_type_of(type));
  (arguments.add(given), ...);
  arguments.call<void>(std::move(name));
  arguments.store_changes();
}

// Of a function that changes nothing.
template <class Result, class... Given>
Result value(Type type, std::string name, const Given&... given) {
  Arguments arguments(blas_type_of(type));
  (arguments.add(given), ...);
  return arguments.call<Result>(std::move(name));
}

}  // namespace cuconform::blas

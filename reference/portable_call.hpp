// Makes a function of reference/portable into an expression, whose reproducer then calls the same.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

inline Expression as_argument(const Expression& matrix) { return matrix; }
inline Expression as_argument(Index integer) { return integer; }
inline Expression as_argument(double real) { return Expression(Matrix::scalar(real)); }
// A reproducer shows it by name.
inline Expression as_argument(Part part) {
  return Expression(Matrix::scalar(static_cast<int>(part)), name_of(part));
}

template <class Parameter>
Parameter as_parameter(std::reference_wrapper<const Matrix> value) {
  if constexpr (std::is_same_v<Parameter, const Matrix&>)
    return value.get();
  else if constexpr (std::is_same_v<Parameter, double>)
    return value(0).real();
  else
    return static_cast<Parameter>(value.get().integer());
}

template <class... Parameters>
Matrix call_with(Matrix (*function)(Parameters...), Expression::Values values) {
  return [&]<std::size_t... position>(std::index_sequence<position...>) {
    return function(as_parameter<Parameters>(values[position])...);
  }(std::index_sequence_for<Parameters...>());
}

template <auto function, class... Arguments>
Expression portable_call(std::string_view name, const Arguments&... arguments) {
  return {name,
          {as_argument(arguments)...},
          [](Expression::Values values) { return call_with(function, values); },
          Portable::yes};
}

#define PORTABLE(function, ...) portable_call<portable::function>(#function, __VA_ARGS__)

}  // namespace cuconform

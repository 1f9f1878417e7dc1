#include "suites/cusolver/spectrum_range.hpp"

namespace cuconform {

Bounds::Bounds(Range wanted, Index n, Type type, const std::function<double()>& typical)
    : range(wanted), iu(n) {
  if (!by_value()) {
    if (n == 0) return;
    const Index middle = (n + 1) / 2;
    const std::array<std::pair<Index, Index>, 5> indices{
        {{1, n}, {1, middle}, {n / 4 + 1, n - n / 4}, {middle, n}, {middle, middle}}};
    std::tie(il, iu) = indices.at(static_cast<std::size_t>(range));
    return;
  }
  // No simple numbers, which an eigenvalue of an exact matrix might equal.
  constexpr double far = 4099;
  constexpr std::array<std::array<double, 2>, 4> ends{
      {{-far, 0.113}, {-0.531, 1.371}, {0.113, far}, {far, 2 * far}}};
  const double size = typical();
  const auto [low, high] =
      ends.at(static_cast<std::size_t>(range) - static_cast<std::size_t>(Range::value_low));
  const Matrix chosen =
      rounded_to(real_of(type), times(size > 0 ? size : 1, Matrix::column({low, high})));
  vl = chosen(0).real();
  vu = chosen(1).real();
}

}  // namespace cuconform

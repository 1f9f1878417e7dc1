#include "suites/cublas/users_products.hpp"

#include <bit>

#include "reference/partial_sums.hpp"
#include "suites/cublas/lt/scales.hpp"

namespace cuconform {
namespace {

Check with_arithmetic(Check check, Index depth, const Arithmetic& arithmetic) {
  check.growth = limits::product_growth(depth, arithmetic);
  return check;
}

Expression errors_of(const Expression& got, const Expression& want) {
  return got + times(-1, want);
}

// A rounding error is relative to the partial sum at hand. `rounding` is of the result alone.
Check within_partial_sums(const Product& p, const Check& plain) {
  const double tolerance = plain.limit.tolerance(p.types.compute) * plain.growth;
  const auto underflow =
      times(number(plain.underflow_level(p.types.compute)), ones(p.m, p.columns_checked));
  const auto gauge = magnitudes(p.alpha.times(partial_sums(p.left, p.right))) +
                     magnitudes(p.beta.times(p.addend)) + magnitudes(plain.want) + underflow;
  const auto allowed = times(number(tolerance), gauge) +
                       times(number(plain.rounding), magnitudes(plain.want) + underflow);
  return at_least(allowed, magnitudes(errors_of(plain.got, plain.want)));
}

}  // namespace

Check allowing_for_fast_sums(const Case& c, const Product& p, Check check) {
  if (c.id().data().empty() || !c.id()[axis::fast_accum]) return check;
  // A power of two, as a reproducer prints it. With more, zeros would pass.
  const auto depth = static_cast<double>(std::bit_ceil(static_cast<std::uint64_t>(p.depth)));
  check.rounding =
      std::max(check.rounding, std::min(std::ldexp(depth, -1 - limits::fp8_sum_digits), 0.5));
  return check;
}

bool needs_sharper_checks(const Case& c, const Product& p) {
  const Arithmetic& arithmetic = p.arithmetic;
  return !c.id().data().empty() && !c.id()[axis::thin] && size_of(arithmetic.output) > 1 &&
         (p.types.is_fp8() || (arithmetic.reduces_in_output && arithmetic.narrows()));
}

void expect_sharper_product(Case& c, const Product& p, const Check& plain,
                            const std::optional<Expression>& shortened) {
  Arithmetic arithmetic = p.arithmetic;
  arithmetic.reduces_in_output = false;
  Check in_one_piece = with_arithmetic(plain, p.depth, arithmetic);
  arithmetic.sum_digits = format_of(arithmetic.compute).digits;
  c.expect("product",
           with_arithmetic(plain, p.depth, arithmetic).or_else(within_partial_sums(p, plain)));
  if (!shortened) return;

  // Parts in 16 bits may err by more than a few terms amount to, but not by just those terms.
  const auto off_the_sum = euclidean_norm(errors_of(plain.got, plain.want));
  const auto twice_off_the_short = times(2, euclidean_norm(errors_of(plain.got, *shortened)));
  c.expect("product", std::move(in_one_piece).or_else(at_least(twice_off_the_short, off_the_sum)));
  c.symptom("drops-k-tail", {"product"}, at_least(off_the_sum, twice_off_the_short));
}

}  // namespace cuconform

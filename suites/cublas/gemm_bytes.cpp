// cublasUint8gemmBias, which the manual no longer describes. Its parameters are those of gemmlowp's
// quantised product: ((op(A) − a)(op(B) − b) + c) mult / 2^shift, rounded half up and saturated.
#include "suites/cublas/blas.hpp"

namespace cuconform {
namespace {

const auto result_op = choice_axis<Op>("transc", {"N", "T"});
const auto result_shift = number_axis("shift", 10, 0, 30);

Operand byte_factor(Case& c, std::string_view name, Op trans, Index rows, Index cols,
                    bool has_few_terms) {
  const auto round_the_middle = [](Matrix a) {
    for (double& part : a.parts())
      part = 128 + (part == std::rint(part) ? part : std::rint(127 * part));
    return a;
  };
  const auto [down, across] = trans == Op::none ? std::pair(rows, cols) : std::pair(cols, rows);
  // At shift=0, eight terms of up to 3 leave the result below 255.
  const Values drawn = c.unscaled(down, across);
  const Values values =
      has_few_terms ? with_few_terms(c, drawn, trans != Op::none, 8) : with_ones_and_twos(c, drawn);
  return c.in(name, derived(values, round_the_middle)).of_type(Type::u8);
}

void gemm_bytes(Case& c) {
  const auto [m, n, k, transa, transb, transc, shift] =
      c.axes(axis::m, axis::n, axis::k, axis::transa, axis::transb, result_op, result_shift);
  constexpr int a_bias = 128;
  constexpr int b_bias = 127;
  constexpr int multiplier = 3;
  const Index c_bias = Index{40} << std::min<Index>(shift, 16);
  const auto a = byte_factor(c, "A", transa, m, k, true);
  const auto b = byte_factor(c, "B", transb, k, n, false);
  const auto result = (transc == Op::none ? c.out("C", m, n) : c.out("C", n, m)).of_type(Type::u8);

  c.call(FUNCTION(cublasUint8gemmBias), transa, transb, transc, m, n, k, a, a_bias, a.ld(), b,
         b_bias, b.ld(), result, c_bias, result.ld(), multiplier, shift);
  const auto plus = [](const Expression& x, double addend, Index rows, Index cols) {
    return x + times(number(addend), ones(rows, cols));
  };
  const auto product =
      plus(op(transa, a.before()), -a_bias, m, k) * plus(op(transb, b.before()), -b_bias, k, n);
  const auto scaled = times(number(std::ldexp(multiplier, -static_cast<int>(shift))),
                            plus(product, static_cast<double>(c_bias), m, n));
  const auto want = op(transc, saturated(rounded_down(plus(scaled, 0.5, m, n)), 0, 255));
  c.control({{result, want}});
  c.expect("product", equal(result, want));
}

const Family gemm_bytes_family{
    "gemm_bytes",
    gemm_bytes,
    {&axis::m, &axis::n, &axis::k, &axis::transa, &axis::transb, &result_op, &result_shift,
     &axis::matrix, &axis::pad, &axis::offset, &axis::terms},
    {{FUNCTION(cublasUint8gemmBias), Form::single, {}, objection_to_terms}}};

}  // namespace
}  // namespace cuconform

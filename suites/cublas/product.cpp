#include "suites/cublas/product.hpp"

namespace cuconform {
namespace {

Operand scalar_operand(Case& c, std::string_view name, Factor factor, Scalar general, Type type) {
  const std::array<Scalar, 5> values{1, 0, -1, 2, general};
  return c.in(name, fixed(Matrix::scalar(values.at(static_cast<std::size_t>(factor)))))
      .of_type(type)
      .shared()
      .on_host(c.id()[axis::pointers] == PointerMode::host);
}

}  // namespace

std::vector<const Axis*> product_axes(std::initializer_list<const Axis*> more) {
  std::vector<const Axis*> axes{&axis::m,      &axis::n,     &axis::k,    &axis::transa,
                                &axis::transb, &axis::alpha, &axis::beta, &axis::pointers,
                                &axis::matrix, &axis::scale, &axis::pad};
  std::ranges::copy(more, std::back_inserter(axes));
  return axes;
}

ProductTypes product_types(const Case& c) {
  using enum Type;
  constexpr std::array<ProductTypes, 7> combinations{{{f16, f32, f32},
                                                      {f16, f16, f32},
                                                      {f16, f16, f16},
                                                      {f32, f32, f32},
                                                      {f64, f64, f64},
                                                      {c32, c32, c32},
                                                      {c64, c64, c64}}};
  return combinations.at(c.id()[axis::types]);
}

Enumerator<cublasComputeType_t> compute_type_of(ProductTypes types) {
  if (types.scalar == Type::f16) return NAMED(CUBLAS_COMPUTE_16F);
  return real_of(types.scalar) == Type::f32 ? NAMED(CUBLAS_COMPUTE_32F) : NAMED(CUBLAS_COMPUTE_64F);
}

Product declare_product(Case& c, ProductTypes types) {
  const auto [m, n, k, transa, transb] =
      c.axes(axis::m, axis::n, axis::k, axis::transa, axis::transb);
  const auto [alpha_is, beta_is] = c.axes(axis::alpha, axis::beta);
  const auto alpha = scalar_operand(c, "alpha", alpha_is, {0.7, -0.9}, types.scalar);
  const auto beta = scalar_operand(c, "beta", beta_is, {1.3, -1.1}, types.scalar);

  // The manual's gemm section frees C at beta = 0, and says nothing of A and B at alpha = 0.
  const auto a = c.in("A", transa == Op::none ? c.general(m, k) : c.general(k, m))
                     .of_type(types.input)
                     .unread_by_convention(alpha_is == Factor::zero);
  const auto b = c.in("B", transb == Op::none ? c.unscaled(k, n) : c.unscaled(n, k))
                     .of_type(types.input)
                     .unread_by_convention(alpha_is == Factor::zero);
  const auto result = c.in_out("C", c.general(m, n))
                          .of_type(types.output)
                          .reads(beta_is == Factor::zero ? Part::none : Part::all);

  c.control([=](const Member& i) {
    lapack::gemm(transa, transb, alpha[i].load()(0), a[i], b[i], beta[i].load()(0), result[i]);
  });

  // Partial sums may be kept in the output's type (manual, cublasMath_t), which is never finer
  // than the compute type here.
  const auto left = op(transa, a.before());
  const auto right = op(transb, b.before());
  const auto equals_sum_of = [&](const Expression& x, const Expression& y) {
    const auto want = times(alpha.before(), x * y) + times(beta.before(), result.before());
    return near_each(result, want, k).in_precision(types.output);
  };
  c.expect("product", equals_sum_of(left, right));
  if (const Index kept = k - k % 64; kept != k && kept > 0)
    c.symptom("drops-k-tail", {"product"},
              equals_sum_of(first_columns(left, kept), first_rows(right, kept)));
  return {transa, transb, m, n, k, alpha, a, b, beta, result};
}

}  // namespace cuconform

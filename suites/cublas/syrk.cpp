// Symmetric and Hermitian updates of rank k and 2k.
#include "suites/cublas/product.hpp"
#include "suites/cublas/square.hpp"

#define RANK_UPDATES(FORMS, name) \
  EVERY_TYPE(FORMS, sy##name), COMPLEX_TYPES(FORMS, he##name), XT(sy##name), XT_COMPLEX(he##name)

namespace cuconform {
namespace {

constexpr auto syrk_routines = variants(RANK_UPDATES(ALL_FORMS, rk));
constexpr auto syr2k_routines =
    variants(RANK_UPDATES(ALL_FORMS, r2k), RANK_UPDATES(BOTH_WIDTHS, rkx));
constexpr auto syrk_ex =
    variants(BOTH_WIDTHS(cublasCsyrkEx, c32), BOTH_WIDTHS(cublasCsyrk3mEx, c32),
             BOTH_WIDTHS(cublasCherkEx, c32), BOTH_WIDTHS(cublasCherk3mEx, c32));

// The manual has syrkx for a product that is symmetric, such as with B = A times a diagonal.
Operand scaled_copy(Case& c, const Operand& a, Values shape, bool columns) {
  shape.replaceable = false;
  return c.in("B", std::move(shape)).with_values([columns, input = a.input()](Type, Index member) {
    const Matrix x = input(member);
    return Matrix::of(x.rows(), x.cols(), x.complex(), [&](Index i, Index j) {
      return x(i, j) * std::array{2.0, -1.0, 1.0}.at((columns ? j : i) % 3);
    });
  });
}

void syrk(Case& c) {
  const auto [n, k, uplo, trans] = c.axes(wide::n, wide::k, axis::uplo, axis::trans);
  const std::string stem = stem_of(c.id());
  const bool hermitian = is_hermitian(c.id());
  const Op mirror = hermitian ? Op::adjoint : Op::transpose;
  const bool ex = c.tests(syrk_ex);
  const Type real = hermitian ? real_of(c.type()) : c.type();
  // herkx takes a complex alpha, but only a real one keeps its result Hermitian.
  const auto alpha = alpha_of(c, stem == "her2k" ? c.type() : real);
  if (stem == "herkx")
    alpha.with_values([value = alpha.input()](Type, Index) { return value(0); }).of_type(c.type());
  const auto beta = beta_of(c, real);
  const Values shape = trans == Op::none ? c.unscaled(n, k) : c.unscaled(k, n);
  const Type input = ex ? product_types(c.id()).a : c.type();
  const Values first = with_few_terms(c, shape, trans != Op::none, exact_term_count({c.type()}));
  const auto a =
      c.in("A", fitted_to(input, first)).of_type(input).unread_by_convention(alpha.is_zero());
  const auto second = [&] {
    return stem.ends_with('x') ? scaled_copy(c, a, shape, trans == Op::none)
                               : c.in("B", with_ones_and_twos(c, shape));
  };
  const auto b = c.tests(syr2k_routines) ? second().unread_by_convention(alpha.is_zero()) : a;
  const Square result = symmetric_operand(c, "C", n);
  result.reads(beta.needs(uplo)).writes(uplo);

  if (ex)
    call_blas(c, syrk_ex, uplo, trans, n, k, alpha, a, input, a.ld(), beta, result, c.type(),
              result.ld());
  else if (c.tests(syrk_routines))
    call_blas(c, syrk_routines, uplo, trans, n, k, alpha, a, a.ld(), beta, result, result.ld());
  else
    call_blas(c, syr2k_routines, uplo, trans, n, k, alpha, a, a.ld(), b, b.ld(), beta, result,
              result.ld());

  const auto half = alpha.times(op(trans, a.before()) * op(mirror, op(trans, b.before())));
  const bool both = stem.ends_with("2k");
  const auto sum = (both ? half + op(mirror, half) : half) + beta.times(result.triangle_before());
  if (stem.ends_with('x'))
    c.control({{result, hermitian ? hermitian_from(sum, uplo) : sum}});
  else
    c.control([=, depth = c.kept(k)](const Member& i) {
      const auto call = [&](const auto&... factors) {
        blas::call(result.type(), '?' + stem, uplo, trans, result.order(), depth, alpha[i],
                   blas::Strided{factors[i]}..., beta[i], blas::Strided{result[i]});
      };
      both ? call(a, b) : call(a);
    });
  expect_triangle(c, result, sum, (both ? 2 : 1) * c.kept(k));
}

const char* objection_to_syrk(const CaseId& id) {
  if (is_complex(id.type()) && id[axis::trans] == (is_hermitian(id) ? Op::transpose : Op::adjoint))
    return "trans must be N or C for a Hermitian update, and N or T for a complex symmetric one";
  return id.has(axis::complex_types) ? objection_to_types(id) : has_wrong_math(id);
}

const Family syrk_family{
    "syrk",
    syrk,
    with_layouts_of("AC", level3_axes({&wide::n, &wide::k, &axis::uplo, &axis::trans, &axis::alpha,
                                       &axis::beta, &axis::terms, &axis::plant})),
    {{syrk_routines, Form::single, {}, objection_to_syrk},
     {syr2k_routines, Form::single, with_layouts_of("B"), objection_to_syrk},
     {syrk_ex, Form::single, {&axis::complex_types}, objection_to_syrk}}};

}  // namespace
}  // namespace cuconform

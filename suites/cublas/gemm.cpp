// C = alpha op(A) op(B) + beta C, alone and in uniform batches.
#include "suites/cublas/product.hpp"
#include "suites/cublas/prototypes.hpp"

#define GEMM_BATCHES(name)                                                  \
  EVERY_TYPE(BOTH_WIDTHS, gemm##name), BOTH_WIDTHS(cublasHgemm##name, f16), \
      BOTH_WIDTHS(cublasCgemm3m##name, c32)

namespace cuconform {
namespace {

constexpr auto gemm_routines = variants(EVERY_TYPE(ALL_FORMS, gemm), BOTH_WIDTHS(cublasHgemm, f16),
                                        COMPLEX_TYPES(BOTH_WIDTHS, gemm3m), XT(gemm));
constexpr auto gemm_batched = variants(GEMM_BATCHES(Batched));
constexpr auto gemm_strided = variants(GEMM_BATCHES(StridedBatched));
constexpr auto single_gemm_ex = variants(BOTH_WIDTHS(cublasSgemmEx, f32));
constexpr auto complex_gemm_ex =
    variants(BOTH_WIDTHS(cublasCgemmEx, c32), BOTH_WIDTHS(cublasCgemm3mEx, c32));

// Fixed-point emulation with so many bits, which only small integers survive whole. 0 lets the
// library choose.
const auto mantissa_bits = only_for(has_modes, number_axis("mantissa", 0, 0, 127));

void fix_the_mantissa(Case& c) {
  if (c.id()[mantissa_bits] == 0) return;
  c.call(FUNCTION(cublasSetFixedPointEmulationMantissaControl),
         NAMED(CUDA_EMULATION_MANTISSA_CONTROL_FIXED));
  c.finally(FUNCTION(cublasSetFixedPointEmulationMantissaControl),
            NAMED(CUDA_EMULATION_MANTISSA_CONTROL_DYNAMIC));
  c.call(FUNCTION(cublasSetFixedPointEmulationMaxMantissaBitCount), c.id()[mantissa_bits]);
  c.finally(FUNCTION(cublasSetFixedPointEmulationMaxMantissaBitCount), 0);
}

void gemm(Case& c) {
  const Product p(c, ProductShape(c.id()));
  const auto call = [&](const auto& routines, const auto&... rest) {
    call_blas(c, routines, p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, rest...);
  };
  const auto call_ex = [&](const auto& routines) {
    call(routines, p.types.a, p.a.ld(), p.b, p.types.b, p.b.ld(), p.beta, p.c, p.types.c, p.c.ld());
  };
  fix_the_mantissa(c);
  if (c.form() == Form::batched)
    call(gemm_batched, p.a.ld(), p.b, p.b.ld(), p.beta, p.c, p.c.ld(), c.batch());
  else if (c.form() == Form::strided)
    call(gemm_strided, p.a.ld(), p.stride_of(p.a), p.b, p.b.ld(), p.stride_of(p.b), p.beta, p.c,
         p.c.ld(), p.c.stride(), c.batch());
  else if (c.tests(single_gemm_ex))
    call_ex(single_gemm_ex);
  else if (c.tests(complex_gemm_ex))
    call_ex(complex_gemm_ex);
  else
    call(gemm_routines, p.a.ld(), p.b, p.b.ld(), p.beta, p.c, p.c.ld());
  expect_gemm(c, p);
}

void mixed_gemm(Case& c) {
  const Product p(c, ProductShape(c.id()));
  prepare_handle(c, true);
  const auto algorithm =
      c.id()[axis::tensor_op] ? NAMED(CUBLAS_GEMM_DEFAULT_TENSOR_OP) : NAMED(CUBLAS_GEMM_DEFAULT);
  const auto call = [&](const auto& routines, const auto&... rest) {
    const auto with = [&](const auto& routine, auto compute_type) {
      c.call(routine, p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, p.types.a, p.a.ld(), rest...,
             compute_type, algorithm);
    };
    if (c.library_before(compute_types_since) && !c.id().symbol().function.is_wide())
      with(routines.second, p.types.compute);
    else
      with(routines.first, compute_type_of(c.id()));
  };
  if (c.form() == Form::single)
    call(gemm_ex, p.b, p.types.b, p.b.ld(), p.beta, p.c, p.types.c, p.c.ld());
  else if (c.form() == Form::batched)
    call(gemm_batched_ex, p.b, p.types.b, p.b.ld(), p.beta, p.c, p.types.c, p.c.ld(), c.batch());
  else
    call(gemm_strided_ex, p.stride_of(p.a), p.b, p.types.b, p.b.ld(), p.stride_of(p.b), p.beta, p.c,
         p.types.c, p.c.ld(), p.c.stride(), c.batch());
  // Only some GPUs emulate.
  if (c.id()[axis::math] == Math::emulated) c.last_call_gives(Answer::success_or_unsupported);
  expect_gemm(c, p);
}

const char* objection_to_gemm(const CaseId& id) {
  if (id[mantissa_bits] > 0 && (id[axis::math] != Math::emulated ||
                                real_of(id.type()) != Type::f64 || !holds_small_integers(id)))
    return "mantissa= needs math=emulated, double precision, and unscaled inputs of small "
           "integers, such as matrix=integers or terms=few";
  return objection_to_types(id);
}

const Family gemm_family{
    "gemm",
    gemm,
    with_layouts_of(
        "ABC", product_axes({&axis::offset, &axis::xt_block, &axis::xt_memory, &axis::illegal})),
    {{gemm_routines, Form::single, {&mantissa_bits}, objection_to_gemm},
     {single_gemm_ex, Form::single, {&axis::types}, objection_to_gemm},
     {complex_gemm_ex, Form::single, {&axis::complex_types}, objection_to_gemm},
     {gemm_batched, Form::batched, {}, objection_to_gemm},
     {gemm_strided, Form::strided, {&axis::shared_input, &axis::interleaved}, objection_to_gemm}}};

const Family gemm_ex_family{
    "gemm",
    mixed_gemm,
    with_layouts_of("ABC",
                    product_axes({&axis::offset, &axis::types, &axis::tensor_op, &axis::illegal})),
    {{gemm_strided_ex.first,
      Form::strided,
      {&axis::shared_input, &axis::interleaved},
      objection_to_types},
     {gemm_batched_ex.first, Form::batched, {}, objection_to_types},
     {gemm_ex.first, Form::single, {}, objection_to_types}}};

}  // namespace
}  // namespace cuconform

#include "suites/cublas/product.hpp"
#include "suites/cublas/prototypes.hpp"

namespace cuconform {
namespace {

void set_pointer_mode(Case& c) {
  if (c.id()[axis::pointers] == PointerMode::host) return;
  c.call(FUNCTION(cublasSetPointerMode_v2), NAMED(CUBLAS_POINTER_MODE_DEVICE));
  c.finally(FUNCTION(cublasSetPointerMode_v2), NAMED(CUBLAS_POINTER_MODE_HOST));
}

void gemm(Case& c) {
  const Product p = declare_product(c, {c.type(), c.type(), c.type()});
  set_pointer_mode(c);
  if (c.form() == Form::single)
    c.call(BLAS(gemm_v2), p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, p.a.ld(), p.b, p.b.ld(),
           p.beta, p.c, p.c.ld());
  else if (c.form() == Form::batched)
    c.call(BLAS(gemmBatched), p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, p.a.ld(), p.b,
           p.b.ld(), p.beta, p.c, p.c.ld(), c.batch());
  else
    c.call(BLAS(gemmStridedBatched), p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, p.a.ld(),
           p.a.stride(), p.b, p.b.ld(), p.b.stride(), p.beta, p.c, p.c.ld(), p.c.stride(),
           c.batch());
}

void mixed_gemm(Case& c) {
  const ProductTypes types = product_types(c);
  const Product p = declare_product(c, types);
  set_pointer_mode(c);
  const auto call = [&](const auto& routine, auto compute_type) {
    c.call(routine, p.transa, p.transb, p.m, p.n, p.k, p.alpha, p.a, types.input, p.a.ld(), p.b,
           types.input, p.b.ld(), p.beta, p.c, types.output, p.c.ld(), compute_type,
           NAMED(CUBLAS_GEMM_DEFAULT));
  };
  if (c.library_before(compute_types_since))
    call(gemm_ex_before_11, types.scalar);
  else
    call(gemm_ex, compute_type_of(types));
}

const Family gemm_family{"gemm",
                         gemm,
                         product_axes({&axis::offset}),
                         {{BLAS(gemm_v2), Form::single},
                          {BLAS(gemmBatched), Form::batched},
                          {BLAS(gemmStridedBatched), Form::strided}}};

const Family gemm_ex_family{
    "gemm", mixed_gemm, product_axes({&axis::offset, &axis::types}), {{gemm_ex, Form::single}}};

}  // namespace
}  // namespace cuconform

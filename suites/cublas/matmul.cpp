// cublasLtMatmul in place, with the algorithm that it picks itself and no epilogue.
#include "suites/cublas/product.hpp"
#include "suites/cublas/prototypes.hpp"

namespace cuconform {
namespace {

const auto workspace_mib = number_axis("workspace", 32, 0, 1024);

void matmul(Case& c) {
  if (c.library_before(compute_types_since))
    throw Unavailable("cuBLASLt 10 has another interface under the same names");
  const ProductTypes types = product_types(c);
  const Product p = declare_product(c, types);

  const auto operation =
      c.create(FUNCTION(cublasLtMatmulDescCreate), FUNCTION(cublasLtMatmulDescDestroy),
               compute_type_of(types), types.scalar);
  const auto set = [&](auto attribute, auto value) {
    c.call(FUNCTION(cublasLtMatmulDescSetAttribute), operation, attribute, address_of(value),
           sizeof(std::int32_t));
  };
  set(NAMED(CUBLASLT_MATMUL_DESC_TRANSA), enumerator_of(p.transa));
  set(NAMED(CUBLASLT_MATMUL_DESC_TRANSB), enumerator_of(p.transb));
  if (c.id()[axis::pointers] == PointerMode::device)
    set(NAMED(CUBLASLT_MATMUL_DESC_POINTER_MODE), NAMED(CUBLASLT_POINTER_MODE_DEVICE));

  const auto layout_of = [&](const Operand& x, Type type) {
    return c.create(FUNCTION(cublasLtMatrixLayoutCreate), FUNCTION(cublasLtMatrixLayoutDestroy),
                    type, x.rows(), x.cols(), x.ld());
  };
  const auto a_layout = layout_of(p.a, types.input);
  const auto b_layout = layout_of(p.b, types.input);
  const auto c_layout = layout_of(p.c, types.output);
  const auto work = c.workspace(c.id()[workspace_mib] << 20);

  c.call(FUNCTION(cublasLtMatmul), operation, p.alpha, p.a, a_layout, p.b, b_layout, p.beta, p.c,
         c_layout, p.c, c_layout, nullptr, work, work.size(), Stream());
}

const Family matmul_family{"matmul",
                           matmul,
                           product_axes({&axis::types, &workspace_mib}),
                           {{FUNCTION(cublasLtMatmul), Form::single}}};

}  // namespace
}  // namespace cuconform

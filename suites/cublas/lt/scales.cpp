#include "suites/cublas/lt/scales.hpp"

namespace cuconform {
namespace {

Operand scale_operand(Case& c, std::string_view name, const Matrix& values) {
  Values factors = fixed(values);
  factors.replaceable = true;
  return c.in(name, factors)
      .of_type(Type::f32)
      .shared()
      .misaligned_by(c.id()[axis::scales] == Scaling::unaligned ? 1 : 0);
}

// The factor of each entry of op(A), or of op(B) transposed, which has `outer` rows.
Expression block_scales(Case& c, MatmulDescriptor operation, bool of_a, Index outer, Index k) {
  const Scaling scaling = c.id()[axis::scales];
  const bool square = scaling == (of_a ? Scaling::block_a : Scaling::block_b);
  const Index run = scaling == Scaling::outer ? k : 128;
  const Index runs = (k + run - 1) / run;
  const auto entry = [](Index i, Index j) { return static_cast<double>((i + 2 * j) % 3 + 1); };
  const auto scales =
      scale_operand(c, of_a ? "a_scale" : "b_scale",
                    square ? Matrix::of((runs + 3) / 4 * 4, (outer + 127) / 128, false, entry)
                           : Matrix::of(outer, runs, false, entry));

  auto mode = square ? NAMED(CUBLASLT_MATMUL_MATRIX_SCALE_BLK128x128_32F)
                     : NAMED(CUBLASLT_MATMUL_MATRIX_SCALE_VEC128_32F);
  if (scaling == Scaling::outer) mode = NAMED(CUBLASLT_MATMUL_MATRIX_SCALE_OUTER_VEC_32F);
  set_attribute(
      c, operation,
      of_a ? NAMED(CUBLASLT_MATMUL_DESC_A_SCALE_MODE) : NAMED(CUBLASLT_MATMUL_DESC_B_SCALE_MODE),
      mode);
  set_attribute(c, operation,
                of_a ? NAMED(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER)
                     : NAMED(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER),
                scales);
  return in_blocks(square ? transpose(scales.before()) : scales.before(), outer, k,
                   square ? 128 : 1, run);
}

}  // namespace

const char* objection_to_scales(const CaseId& id) {
  const ProductTypes types = product_types(id);
  if (!types.is_fp8())
    return id[axis::scales] != Scaling::none || id[axis::fast_accum]
               ? "scales= and fast_accum= can be used only with FP8 types"
               : nullptr;
  if (id[wide::k] == 0 || id[wide::k] % 16 != 0 || id[wide::m] * size_of(types.d) % 16 != 0)
    return "with FP8 types, k must be a positive multiple of 16, and the size of a column of D "
           "must be a multiple of 16 bytes";
  if (id[axis::scales] == Scaling::unaligned && id[axis::beta] != Factor::zero)
    return "scales=unaligned needs beta=0";
  if (has_many_factors(id[axis::scales]) && id[axis::scales] != Scaling::outer &&
      id[axis::terms] == Terms::telescoping)
    return "terms=telescoping cannot be used with scales that change along k";
  if (id[axis::scales] >= Scaling::abd && size_of(types.d) > 1)
    return "scales=abd and abd_amax need a D of 8 bits";
  if (id[axis::scales] == Scaling::abd_amax && id[axis::batch] > 1)
    return "scales=abd_amax needs batch=1";
  if (has_many_factors(id[axis::scales]) &&
      (size_of(types.d) == 1 || id[wide::n] % 4 != 0 || id[axis::batch] > 1 || id[axis::thin]))
    return "this value of scales= needs a D of more than 8 bits, batch=1, thin=no, and an n that "
           "is a multiple of 4";
  return nullptr;
}

ResultScaling scale_the_product(Case& c, Product& p, MatmulDescriptor operation) {
  const Scaling scaling = c.id()[axis::scales];
  if (c.id()[axis::fast_accum])
    set_attribute(c, operation, NAMED(CUBLASLT_MATMUL_DESC_FAST_ACCUM), Index{1}, 1);
  if (scaling == Scaling::none) return {};
  if (has_many_factors(scaling)) {
    needs_cublas(c, {12, 9, 0}, "these scales");
    p.left = each_times(p.left, block_scales(c, operation, true, p.m, p.k));
    p.right = each_times(p.right, transpose(block_scales(c, operation, false, p.n, p.k)));
    return {};
  }

  const auto factor = [&](std::string_view name, auto attribute, double value) {
    const auto scale = scale_operand(c, name, Matrix::scalar(value));
    set_attribute(c, operation, attribute, scale);
    return scale.before();
  };
  p.left = times(factor("a_scale", NAMED(CUBLASLT_MATMUL_DESC_A_SCALE_POINTER), 2), p.left);
  p.right = times(factor("b_scale", NAMED(CUBLASLT_MATMUL_DESC_B_SCALE_POINTER), -3), p.right);
  if (scaling < Scaling::ab)
    p.addend = times(factor("c_scale", NAMED(CUBLASLT_MATMUL_DESC_C_SCALE_POINTER),
                            scaling == Scaling::zero_c ? 0 : 5),
                     p.addend);
  if (size_of(p.types.d) > 1 || scaling == Scaling::ab) return {};
  ResultScaling result{factor("d_scale", NAMED(CUBLASLT_MATMUL_DESC_D_SCALE_POINTER), 0.25)};
  if (c.batch() == 1 && scaling != Scaling::abd) {
    result.largest = c.out("amax", 1).of_type(Type::f32);
    set_attribute(c, operation, NAMED(CUBLASLT_MATMUL_DESC_AMAX_D_POINTER), *result.largest);
  }
  return result;
}

}  // namespace cuconform

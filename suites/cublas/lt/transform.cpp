// C = alpha op(A) + beta op(B), from one type and order to another.
#include "reference/packing.hpp"
#include "suites/cublas/lt/descriptors.hpp"
#include "suites/cublas/product_types.hpp"

namespace cuconform {
namespace {

// As cublasLtOrder_t numbers them.
const auto input_order =
    choice_axis<Index>("order", {"col", "row", "col32", "col4_4r2_8c", "col32_2r_4r4"});
const auto output_order = choice_axis<Index>("order_c", input_order.choices);
const auto without_b = choice_axis<bool>("b", {"given", "null"});
const auto conversion = choice_axis<std::size_t>(
    "types", {"f32", "f64", "c32", "c64", "f16", "bf16", "i8", "i32", "f32_f16", "f16_f32",
              "f32_bf16", "bf16_f32", "i8_f32", "i8_i32", "i32_f32"});

std::pair<Type, Type> converted_types(const CaseId& id) {
  using enum Type;
  constexpr std::array<std::pair<Type, Type>, 15> pairs{{{f32, f32},
                                                         {f64, f64},
                                                         {c32, c32},
                                                         {c64, c64},
                                                         {f16, f16},
                                                         {bf16, bf16},
                                                         {i8, i8},
                                                         {i32, i32},
                                                         {f32, f16},
                                                         {f16, f32},
                                                         {f32, bf16},
                                                         {bf16, f32},
                                                         {i8, f32},
                                                         {i8, i32},
                                                         {i32, f32}}};
  return pairs.at(id[conversion]);
}

struct OrderedMatrix {
  Operand stored;
  Index order;
  Index rows;
  Index cols;

  Expression plain(const Case& c, const Expression& state) const {
    if (order < 2) return order == 0 ? state : transpose(state);
    return from_tiles(state, static_cast<Tiling>(order), c.kept(rows), c.kept(cols));
  }
  Expression in_order(const Expression& matrix) const {
    if (order < 2) return order == 0 ? matrix : transpose(matrix);
    return to_tiles(matrix, static_cast<Tiling>(order));
  }
  LayoutDescriptor layout(Case& c) const {
    return new_layout(c, stored.type(), {rows, cols, stored.ld(), stored.stride()}, order,
                      c.batch());
  }
};

OrderedMatrix ordered_matrix(Case& c, std::string_view name, Type type, Index order, Index rows,
                             Index cols) {
  const auto [down, across] = order == 1 ? std::pair(cols, rows) : std::pair(rows, cols);
  Values values = fitted_to(type, c.general(down, across));
  // The manual does not say what becomes of a sum that a byte cannot hold.
  if (type == Type::i8)
    values = derived(values, [](Matrix a) {
      for (double& part : a.parts()) part = std::fmod(part, 32);
      return a;
    });
  if (const auto tiling = static_cast<Tiling>(order); order >= 2) {
    values = derived(values, [=](const Matrix& a) { return to_tiles(a, tiling); });
    std::tie(values.rows, values.cols, values.replaceable) =
        std::tuple(tiled_rows(tiling, rows), (cols + 31) / 32, false);
    values.ld = values.rows;
  }
  return {c.in(name, values).of_type(type), order, rows, cols};
}

void matrix_transform(Case& c) {
  needs_todays_lt(c);
  const Index m = c.id()[wide::m];
  const Index n = c.id()[wide::n];
  const auto [transa, transb] = c.axes(axis::transa, axis::transb);
  const Type from = std::get<0>(converted_types(c.id()));
  const Type to = std::get<1>(converted_types(c.id()));
  const Type scale_type = is_integer(from) ? Type::f32 : blas_type_of(from);
  c.works_in(scale_type);
  const auto alpha = alpha_of(c);
  const auto beta = beta_of(c);
  const auto input = [&](std::string_view name, Op trans, const Coefficient& factor) {
    const auto matrix = ordered_matrix(c, name, from, c.id()[input_order],
                                       trans == Op::none ? m : n, trans == Op::none ? n : m);
    matrix.stored.unread_by_convention(factor.is_zero());
    return matrix;
  };
  const auto a = input("A", transa, alpha);
  const auto b = input("B", transb, beta);
  const auto result = ordered_matrix(c, "C", to, c.id()[output_order], m, n);
  result.stored.reads(Part::none).writes(Part::all);
  if (result.order >= 2)
    result.stored.unspecified(is_zero(result.in_order(ones(m, n))), "it fills up the last tiles");

  const auto operation = c.create(FUNCTION(cublasLtMatrixTransformDescCreate),
                                  FUNCTION(cublasLtMatrixTransformDescDestroy), scale_type);
  set_attribute(c, operation, NAMED(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSA), enumerator_of(transa));
  set_attribute(c, operation, NAMED(CUBLASLT_MATRIX_TRANSFORM_DESC_TRANSB), enumerator_of(transb));
  if (c.id()[axis::pointers] == PointerMode::device)
    set_attribute(c, operation, NAMED(CUBLASLT_MATRIX_TRANSFORM_DESC_POINTER_MODE),
                  NAMED(CUBLASLT_POINTER_MODE_DEVICE));
  const auto call = [&](const auto& second, const auto& second_layout) {
    const std::array layouts{a.layout(c), result.layout(c)};
    c.call(FUNCTION(cublasLtMatrixTransform), operation, alpha, a.stored, layouts[0], beta, second,
           second_layout, result.stored, layouts[1], Stream());
  };
  c.id()[without_b] ? call(nullptr, nullptr) : call(b.stored, b.layout(c));
  // The manual lists no types or orders that it must take.
  if (c.id()[conversion] != 0 || a.order >= 2 || result.order >= 2)
    c.last_call_gives(Answer::success_or_unsupported);

  const Expression sum = alpha.times(op(transa, a.plain(c, a.stored.before()))) +
                         beta.times(op(transb, b.plain(c, b.stored.before())));
  const auto got = result.plain(c, result.stored);
  c.control({{result.stored, result.in_order(sum)}});
  if (is_integer(to)) {
    const bool fractions =
        c.id()[axis::alpha] == Factor::general || c.id()[axis::beta] == Factor::general;
    c.expect("product",
             fractions ? at_most(got + times(-1, sum), limits::cut_to_integer) : equal(got, sum));
    return;
  }
  c.expect("product", near_each(got, sum, 2, {scale_type, to}));
  const Arithmetic stored_twice{.compute = scale_type, .output = to, .reduces_in_output = true};
  c.symptom("adds-in-the-output-type", {"product"}, near_each(got, sum, 2, stored_twice));
}

const char* objection_to_transform(const CaseId& id) {
  const auto [from, to] = converted_types(id);
  if (id[without_b] && id[axis::beta] != Factor::zero) return "b=null needs beta=0";
  if (is_integer(to) && std::max(id[axis::alpha], id[axis::beta]) > Factor::general)
    return "for an integer result, alpha and beta must be 0, 1, -1, 2 or general, because another "
           "number could make it overflow";
  if (id[axis::scale] != Scale::one && (from != to || is_integer(from)))
    return "scale= cannot be used with integers or with a conversion between types";
  return id[axis::thin] && (id[input_order] >= 2 || id[output_order] >= 2)
             ? "with thin=yes, order and order_c must be col or row"
             : nullptr;
}

const Family transform_family{
    "transform",
    matrix_transform,
    with_matrix_axes({&wide::m, &wide::n, &axis::transa, &axis::transb, &axis::alpha, &axis::beta,
                      &axis::pointers, &conversion, &input_order, &output_order, &without_b,
                      &axis::thin, &axis::batch, &axis::gap}),
    {{FUNCTION(cublasLtMatrixTransform), Form::single, {}, objection_to_transform}}};

}  // namespace
}  // namespace cuconform

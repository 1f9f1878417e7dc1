// The shapes and types of a user's product.
#include "suites/user_matmul.hpp"

#include <fmt/format.h>

#include "harness/commands/check/array_input.hpp"
#include "harness/commands/check/user_input.hpp"
#include "harness/model/text/names.hpp"
#include "suites/cublas/product.hpp"

namespace cuconform {
namespace {

template <class... Args>
[[noreturn]] void outside_matmul(fmt::format_string<Args...> cause, Args&&... args) {
  throw OutsideContract(fmt::format(cause, std::forward<Args>(args)...));
}

bool is_8_bit_float(Type type) { return type == Type::e4m3 || type == Type::e5m2; }

void broadcast_the_stacks(UserMatmul& p, const std::string& shapes) {
  while (p.a.axes() < p.b.axes()) p.a = p.a.with_axis_at(0);
  while (p.b.axes() < p.a.axes()) p.b = p.b.with_axis_at(0);
  const std::array was_single{p.a.members() == 1, p.b.members() == 1};
  Index members = 1;
  for (Index axis = 0; axis < p.a.axes() - 2; ++axis) {
    const Index length = std::max(p.a.shape[axis], p.b.shape[axis]);
    for (Array* each : {&p.a, &p.b}) {
      if (each->shape[axis] == 1) each->strides[axis] = 0;
      if (each->shape[axis] != 1 && each->shape[axis] != length)
        outside_matmul("wrong shape: {}, whose stacks cannot be broadcast", shapes);
      each->shape[axis] = length;
    }
    p.result_shape.push_back(length);
    members = saturated_product(members, length);
  }
  if (saturated_product(members, std::max({p.rows() * p.depth() * (was_single[0] ? 0 : 1),
                                           p.depth() * p.cols() * (was_single[1] ? 0 : 1),
                                           p.rows() * p.cols(), Index{1}})) >
      most_entries_in_an_array)
    outside_matmul("{}, which takes an array past the limit of {} entries", shapes,
                   most_entries_in_an_array);
  if (was_single[0]) p.a = p.a.member(0);
  if (was_single[1]) p.b = p.b.member(0);
}

// As a column: one number, or one for each row or column of the result.
Array column_named(std::string_view name, const UserArrays& inputs, Index length,
                   bool may_be_a_number) {
  const auto found = inputs.find(name);
  if (found == inputs.end())
    return Array::contiguous(Type::f32, {1, 1}, false, std::make_shared<float>(1));
  const Array& values = found->second.values;
  const Index wanted = may_be_a_number && values.entries() == 1 ? 1 : length;
  if (values.entries() != wanted || (wanted > 1 && std::ranges::max(values.shape) != wanted))
    outside_matmul("wrong shape: {} is {}, and must be a vector of {}{}", name, values.shape_text(),
                   length, may_be_a_number ? " or a number" : "");
  return {values.type, {wanted, 1}, {1, 0}, values.owner, values.data};
}

UserMatmul product_of_arrays(const UserArrays& inputs, std::array<std::string_view, 2> names,
                             bool b_is_transposed) {
  const Array& a = inputs.find(names[0])->second.values;
  const Array& b = inputs.find(names[1])->second.values;
  const std::string shapes =
      fmt::format("{} is {} and {} is {}", names[0], a.shape_text(), names[1], b.shape_text());
  if (a.axes() == 0 || b.axes() == 0) outside_matmul("wrong shape: {}; both need an axis", shapes);
  if (b_is_transposed && b.axes() > 2)
    outside_matmul("wrong shape: {}; the weight must be a matrix", shapes);
  UserMatmul p{.a = a.axes() == 1 ? a.with_axis_at(0) : a,
               .b = b_is_transposed && b.axes() == 2 ? b.transposed() : b.with_two_axes(),
               .names = names,
               .a_is_vector = a.axes() == 1,
               .b_is_vector = b.axes() == 1};
  if (p.a.cols() != p.b.rows())
    outside_matmul("wrong shape: {}, so one has {} terms for each sum and the other has {}", shapes,
                   p.a.cols(), p.b.rows());
  broadcast_the_stacks(p, shapes);
  if (!p.a_is_vector) p.result_shape.push_back(p.rows());
  if (!p.b_is_vector) p.result_shape.push_back(p.cols());

  // PyTorch makes one tall matrix of a contiguous stack that meets a single matrix.
  if (b.axes() <= 2 && a.axes() > 2 && a.strides.back() == 1)
    p.a = {a.type, {a.members() * a.rows(), a.cols()}, {a.cols(), 1}, a.owner, a.data};
  if (p.batch() > most_members_to_check)
    outside_matmul("{}, which is past the limit of {} products", shapes, most_members_to_check);
  if (inputs.contains("bias")) p.bias = column_named("bias", inputs, p.cols(), false);
  p.scale_a = column_named("scale_a", inputs, p.rows(), true);
  p.scale_b = column_named("scale_b", inputs, p.cols(), true);
  return p;
}

std::vector<const ArrayFile*> terms_of_the_sum(const UserMatmul& p, const UserArrays& inputs) {
  std::vector files{&inputs.find(p.names[0])->second, &inputs.find(p.names[1])->second};
  if (p.bias) files.push_back(&inputs.find("bias")->second);
  return files;
}

ProductTypes types_at(Index choice) {
  return product_types(CaseId(symbol_named("cublasLtMatmul")).with(axis::types, choice));
}

Type type_of_the_bias(const ProductTypes& types) {
  return types.is_fp8() && types.d == Type::f32 ? Type::bf16 : types.d;
}

// The one layout besides C order that PyTorch passes without a copy.
bool is_a_transposed_view(const Array& x) {
  return x.rows() > 1 && x.cols() > 1 && x.strides[x.axes() - 2] == 1;
}

Array repeated_down(Array column, Index rows) {
  if (column.rows() == 1) column.strides[0] = 0;
  column.shape[0] = rows;
  return column;
}

template <UserMatmul (*product_of)(const UserArrays&)>
ArrayOperation product_operation(std::string_view name, OperandNames inputs) {
  return {name,
          std::move(inputs),
          {"out|output|result|product|c|y"},
          [](const UserArrays& arrays, const std::string& axes, Remarks& remarks) {
            return calls_of_the_frameworks(product_of(arrays), arrays, axes, remarks);
          },
          [](const UserArrays& arrays, const UserArrays& outputs, const std::string& axes,
             const std::vector<KnownBug>& bugs, Remarks& remarks) {
            return judge_given_product(product_of(arrays), arrays, outputs.at("out"), axes, bugs,
                                       remarks);
          }};
}

const Operations product_operations{std::vector{
    product_operation<UserMatmul::of_matmul>("matmul", {"a", "b", "scale_a?", "scale_b?"}),
    product_operation<UserMatmul::of_linear>(
        "linear",
        {"x|input", "weight|w", "bias|b?", "scale_a|input_scale?", "scale_b|weight_scale?"})}};

}  // namespace

UserMatmul UserMatmul::of_matmul(const UserArrays& inputs) {
  return product_of_arrays(inputs, {"a", "b"}, false);
}

UserMatmul UserMatmul::of_linear(const UserArrays& inputs) {
  return product_of_arrays(inputs, {"x", "weight"}, true);
}

UserMatmul UserMatmul::part(Index member, Index row, Index col, Index part_rows,
                            Index part_cols) const {
  UserMatmul p = *this;
  p.a = a.member(member).block(row, 0, part_rows, depth());
  p.b = b.member(member).block(0, col, depth(), part_cols);
  if (bias) p.bias = bias->block(col, 0, part_cols, 1);
  if (scale_a.rows() > 1) p.scale_a = scale_a.block(row, 0, part_rows, 1);
  if (scale_b.rows() > 1) p.scale_b = scale_b.block(col, 0, part_cols, 1);
  return p;
}

std::optional<ProductTypes> types_named_in(const std::string& axes) {
  for (const std::string_view pair : split(axes, ','))
    if (const auto sides = split(pair, '='); sides.size() == 2 && same_name(sides[0], "types"))
      return types_at(axis::types.parse(sides[1]));
  return std::nullopt;
}

ProductTypes types_for_factors(Type a, Type b, std::optional<Type> result) {
  Type usual = is_8_bit_float(a) ? Type::bf16 : a;
  if (a == Type::i8) usual = Type::i32;
  for (Index choice = 0; choice <= axis::types.highest; ++choice)
    if (const ProductTypes types = types_at(choice); types.a == b && types.b == a &&
                                                     types.d == result.value_or(usual) &&
                                                     types.compute != Type::f16)
      return types;
  outside_matmul("wrong type: cuBLAS has no product of {} and {} that gives {}", name_of(a),
                 name_of(b), name_of(result.value_or(usual)));
}

ProductTypes types_of_the_files(const UserMatmul& product, const UserArrays& inputs) {
  const auto files = terms_of_the_sum(product, inputs);
  const Type a = product.a.type;
  const Type b = product.b.type;
  if (is_8_bit_float(a) && is_8_bit_float(b))
    return types_for_factors(
        a, b, product.bias && product.bias->type == Type::f16 ? Type::f16 : Type::bf16);
  if (a == Type::i8 && b == Type::i8 && !product.bias) return types_for_factors(a, b);

  // Activations from t.float().numpy() beside a checkpoint's weights are still 16-bit values.
  for (const Type narrow : {Type::bf16, Type::f16})
    if ((a == narrow || b == narrow) && std::ranges::all_of(files, [&](const ArrayFile* file) {
          return holds_exactly(narrow, file->values);
        }))
      return types_for_factors(narrow, narrow);
  bool has_a_float = false;
  bool wide = false;
  bool complex = false;
  for (const ArrayFile* file : files) {
    const Type stated = file->type.value_or(Type::i64);
    has_a_float = has_a_float || !is_integer(stated);
    wide = wide || real_of(stated) == Type::f64;
    complex = complex || is_complex(file->values.type);
  }
  const Type real = wide || !has_a_float ? Type::f64 : Type::f32;
  const Type promoted = complex ? complex_of(real) : real;
  return types_for_factors(promoted, promoted);
}

void admit_operands(const UserMatmul& product, const UserArrays& inputs, const ProductTypes& types,
                    Remarks& remarks) {
  for (const auto& [name, file] : inputs) {
    const bool is_a_scale = name.starts_with("scale");
    if (is_a_scale && !types.is_fp8())
      outside_matmul("wrong type: {} is only for two factors of 8-bit floats, and these are {}",
                     name, name_of(types.a));
    Type type = name == product.names[0] ? types.b : types.a;
    if (name == "bias") type = type_of_the_bias(types);
    admit_array(name, file, is_a_scale ? Type::f32 : type, remarks);
  }
}

CaseId with_users_axes(CaseId id, const std::string& axes) {
  for (const std::string_view pair : split(axes, ','))
    for (const char* name : {"m", "n", "k", "batch", "member", "bad", "data", "shared", "beta",
                             "epilogue", "bias", "bias_type", "scales", "order", "c", "thin"})
      if (same_name(trimmed(pair.substr(0, pair.find('='))), name))
        throw UsageError(
            fmt::format("{}= comes from the input files, and cannot be given as an option", name));
  id.set_axes(axes);
  return id;
}

CaseId matmul_case(const UserMatmul& p, const ProductTypes& types, std::string_view symbol,
                   const std::string& own_axes, const std::string& axes) {
  CaseId id(symbol_named(symbol));
  const bool is_lt = id.symbol().find_axis("epilogue").has_value();
  id.set_axes(fmt::format("m={},n={},k={},transa={},transb={}", p.cols(), p.rows(), p.depth(),
                          types.is_fp8() || is_a_transposed_view(p.b) ? 'T' : 'N',
                          !types.is_fp8() && is_a_transposed_view(p.a) ? 'T' : 'N'));
  id = id.with(axis::batch, p.batch()).with(axis::types, axis::types.parse(types.name));
  if (p.a.members() != p.b.members())
    id = id.with(axis::shared_input, axis::shared_input.parse(p.b.members() == 1 ? "A" : "B"));
  if (p.bias) id.set_axes(is_lt ? "epilogue=bias" : "beta=1");
  if (types.is_fp8()) id.set_axes(p.has_a_scale_for_each_row() ? "scales=outer" : "scales=ab");
  if (types.is_fp8() && p.bias)
    id.set_axes(type_of_the_bias(types) == Type::f16 ? "bias_type=f16" : "bias_type=bf16");
  id.set_axes(own_axes);
  id = with_users_axes(id, axes);
  if (id[axis::transa] == Op::adjoint || id[axis::transb] == Op::adjoint)
    throw UsageError("transa= and transb= say how an operand lies in memory, so they are N or T");
  return id;
}

StoredInput matmul_operands(const UserMatmul& p, const ProductTypes& types, const CaseId& id) {
  const auto factor = [&](const Array& x, Op op, Type type) {
    return stored_operand(op == Op::none ? x.transposed() : x, type, p.batch());
  };
  StoredInput input;
  input["A"] = factor(p.b, id[axis::transa], types.a);
  input["B"] = factor(p.a, id[axis::transb], types.b);
  if (p.bias && id[axis::beta] == Factor::zero) {
    input["bias"] = stored_operand(*p.bias, type_of_the_bias(types), p.batch());
  } else if (p.bias) {
    Array in_every_column = *p.bias;
    in_every_column.shape[1] = p.rows();
    input["C"] = stored_operand(in_every_column, types.c, p.batch());
  }
  if (types.is_fp8()) {
    const bool each = p.has_a_scale_for_each_row();
    input["a_scale"] =
        stored_operand(repeated_down(p.scale_b, each ? p.cols() : 1), Type::f32, p.batch());
    input["b_scale"] =
        stored_operand(repeated_down(p.scale_a, each ? p.rows() : 1), Type::f32, p.batch());
  }
  return input;
}

}  // namespace cuconform

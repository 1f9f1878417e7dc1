// What PyTorch and CuPy call for a product. The details are those of the framework_calls.json
// tables.
#include <fmt/format.h>

#include "harness/commands/check/array_input.hpp"
#include "harness/model/cases/stored_input.hpp"
#include "harness/model/text/names.hpp"
#include "suites/user_matmul.hpp"

namespace cuconform {
namespace {

struct FrameworkCall {
  std::string symbol;
  std::string axes;
};

// What PyTorch gives cuBLAS on Hopper.
constexpr auto pytorch_workspace = "workspace=32";
constexpr auto first_offer = "offer=1,requested=1";

// "cublasS"; empty for a type that has no routines of its own.
std::string typed_prefix(const ProductTypes& types) {
  static const std::map<std::string_view, char> letters{
      {"f32", 'S'}, {"f64", 'D'}, {"c32", 'C'}, {"c64", 'Z'}};
  return letters.contains(types.name) ? fmt::format("cublas{}", letters.at(types.name)) : "";
}

std::vector<FrameworkCall> calls_of_pytorch(const UserMatmul& p, const ProductTypes& types) {
  if (types.is_fp8()) {
    if (p.batch() > 1)
      throw OutsideContract("wrong shape: torch._scaled_mm takes no stack of 8-bit floats");
    return {{"cublasLtMatmul", fmt::format("{},c=null", first_offer)}};
  }
  if (types.a == Type::i8) return {{"cublasLtMatmul", "workspace=0,null_workspace=yes"}};
  // addmm. The workspace is 1 MiB unless cuBLASLt shares that of cuBLAS.
  if (p.bias && !is_complex(types.a) && p.rows() > 0 && p.cols() > 1 && p.depth() > 1) {
    const auto axes =
        fmt::format("{},align_a=256,align_b=256,align_c=256,align_d=256", first_offer);
    return {{"cublasLtMatmul", axes + ",workspace=1"}, {"cublasLtMatmul", axes + ",workspace=32"}};
  }
  const std::string prefix = typed_prefix(types);
  if (prefix.empty())
    return {{p.batch() > 1 ? "cublasGemmStridedBatchedEx" : "cublasGemmEx",
             fmt::format("algo=tensor_op,{}", pytorch_workspace)}};
  return {{prefix + (p.batch() > 1 ? "gemmStridedBatched" : "gemm_v2"), pytorch_workspace}};
}

// CuPy has kernels of its own for integers, and widens a stack of float16.
std::vector<FrameworkCall> calls_of_cupy(const UserMatmul& p, const ProductTypes& types) {
  const std::string prefix = typed_prefix(types);
  if (p.batch() == 1 && (!prefix.empty() || types.name == "f16_f16_f32"))
    return {{"cublasGemmEx", "algo=tensor_op"}};
  if (p.batch() == 1 || prefix.empty()) return {};
  const auto is_broadcast = [](const Array& x) {
    for (Index axis = 0; axis < x.axes() - 2; ++axis)
      if (x.shape[axis] > 1 && x.strides[axis] == 0) return true;
    return x.axes() == 2;
  };
  return {{is_broadcast(p.a) || is_broadcast(p.b) ? prefix + "gemmBatched"
                                                  : "cublasGemmStridedBatchedEx"}};
}

// torch.dot and torch.mv. The latter is a gemm in the 16-bit types.
std::optional<AdmittedInput> call_with_a_vector(const UserMatmul& p, const ProductTypes& types,
                                                const std::string& axes) {
  const std::string prefix = typed_prefix(types);
  const bool is_half = types.name == "f16_f16_f32" || types.name == "bf16_bf16_f32";
  if (!p.b_is_vector || p.batch() > 1 || p.bias || !split(axes, ',').empty() ||
      (prefix.empty() && !(is_half && p.a_is_vector)))
    return std::nullopt;
  const auto stored = [&](const Array& x) { return stored_operand(x, types.a, 1); };
  StoredInput input;
  std::string id;
  if (p.a_is_vector) {
    input = {{"x", stored(p.a.transposed())}, {"y", stored(p.b)}};
    id = is_half ? fmt::format("cublasDotEx/type={}", types.a == Type::f16 ? 'H' : 'T')
                 : prefix + (is_complex(types.a) ? "dotu_v2/" : "dot_v2/");
    id += fmt::format(",n={}", p.depth());
  } else {
    const bool by_rows = p.a.strides[1] == 1;
    const Array matrix = by_rows ? p.a.transposed() : p.a;
    input = {{"A", stored(matrix)}, {"x", stored(p.b)}};
    id = fmt::format("{}gemv_v2/m={},n={},trans={}", prefix, matrix.rows(), matrix.cols(),
                     by_rows ? 'T' : 'N');
  }
  id += fmt::format(",{},data={}", pytorch_workspace, content_name(input));
  return AdmittedInput{std::move(input), {CaseId::parse(id)}};
}

// The sizes and layouts are the same in all calls, and so are the operands.
AdmittedInput cases_of_calls(const std::vector<FrameworkCall>& calls, const UserMatmul& p,
                             const ProductTypes& types, const std::string& axes, Remarks& remarks) {
  AdmittedInput admitted;
  std::vector<std::string> refusals;
  for (const auto& [symbol, own_axes] : calls) try {
      const CaseId id = matmul_case(p, types, symbol, own_axes, axes);
      if (const char* objection = id.objection())
        throw UsageError(fmt::format("{} (in {})", objection, id.text()));
      admitted.cases.push_back(id);
    } catch (const UsageError& error) {
      refusals.push_back(fmt::format("{}: {}", symbol, error.what()));
      remarks.warnings.insert(fmt::format("{} is left out: {}", symbol, error.what()));
    }
  if (admitted.cases.empty()) throw UsageError(refusals.at(0));
  admitted.input = matmul_operands(p, types, admitted.cases[0]);
  const std::string name = content_name(admitted.input);
  for (CaseId& id : admitted.cases) id.set_data(name);
  return admitted;
}

}  // namespace

std::vector<AdmittedInput> calls_of_the_frameworks(const UserMatmul& product,
                                                   const UserArrays& inputs,
                                                   const std::string& axes, Remarks& remarks) {
  const auto named = types_named_in(axes);
  const ProductTypes types = named ? *named : types_of_the_files(product, inputs);
  admit_operands(product, inputs, types, remarks);

  std::vector<AdmittedInput> admitted;
  std::vector<FrameworkCall> calls;
  if (auto with_a_vector = call_with_a_vector(product, types, axes))
    admitted.push_back(std::move(*with_a_vector));
  else
    calls = calls_of_pytorch(product, types);
  if (product.names[0] == "a" && !(product.a_is_vector && product.b_is_vector))
    std::ranges::move(calls_of_cupy(product, types), std::back_inserter(calls));
  if (calls.empty()) return admitted;

  // The types are chosen by now, and a typed routine has no axis for them.
  std::vector<std::string_view> others = split(axes, ',');
  std::erase_if(
      others, [](std::string_view pair) { return types_named_in(std::string(pair)).has_value(); });
  admitted.push_back(
      cases_of_calls(calls, product, types, fmt::format("{}", fmt::join(others, ",")), remarks));
  remarks.notes.insert(fmt::format(
      "cuBLAS is column-major, so its A is your {}, its B is your {}, and its result is "
      "the transpose of yours",
      product.names[1], product.names[0]));
  return admitted;
}

}  // namespace cuconform

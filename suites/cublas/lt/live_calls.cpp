// How `audit` reads a program's calls of cuBLASLt.
#include "suites/cublas/live_calls.hpp"

#include <fmt/format.h>

#include "suites/cublas/lt/epilogue.hpp"
#include "suites/cublas/lt/scales.hpp"

namespace cuconform {
namespace {

constexpr std::array matrix_descriptors{"Adesc", "Bdesc", "Cdesc", "Ddesc"};

std::string attribute_key(std::string_view descriptor, int attribute) {
  return fmt::format("{}.{}", descriptor, attribute);
}
std::string operation_key(cublasLtMatmulDescAttributes_t attribute) {
  return attribute_key("computeDesc", attribute);
}

// What a descriptor was created with can be changed as an attribute.
void fold_attributes(Facts& live, std::string_view descriptor,
                     std::initializer_list<std::pair<int, const char*>> parameters) {
  for (const auto& [attribute, parameter] : parameters)
    if (const auto changed = live.extract(attribute_key(descriptor, attribute)))
      live[fmt::format("{}.{}", descriptor, parameter)] = changed.mapped();
}

// Frameworks set some attributes whether the epilogue uses them or not.
void drop_unused_attributes(Facts& live, const CaseId& id) {
  const std::string epilogue = axis::epilogue.text(id.value(axis::epilogue));
  if (epilogue.find("bias") == std::string::npos && epilogue.find("bgrad") == std::string::npos)
    for (const auto attribute :
         {CUBLASLT_MATMUL_DESC_BIAS_POINTER, CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE})
      live.erase(operation_key(attribute));
  if (!has_aux(epilogue)) live.erase(operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER));
  if (const auto type = live.find(operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_DATA_TYPE));
      type != live.end() && (!has_aux(epilogue) || type->second == live["Ddesc.type"]))
    live.erase(type);
}

void prepare_matmul_call(Facts& live, CaseId& id) {
  fold_attributes(live, "computeDesc",
                  {{CUBLASLT_MATMUL_DESC_COMPUTE_TYPE, "computeType"},
                   {CUBLASLT_MATMUL_DESC_SCALE_TYPE, "scaleType"}});
  for (const char* matrix : matrix_descriptors)
    fold_attributes(live, matrix,
                    {{CUBLASLT_MATRIX_LAYOUT_TYPE, "type"},
                     {CUBLASLT_MATRIX_LAYOUT_ROWS, "rows"},
                     {CUBLASLT_MATRIX_LAYOUT_COLS, "cols"},
                     {CUBLASLT_MATRIX_LAYOUT_LD, "ld"}});
  // A cuBLAS handle may stand in for cuBLASLt's, and its modes do not apply then.
  std::erase_if(live, [](const auto& fact) { return fact.first.starts_with("lightHandle."); });
  take_math(live, id, "computeDesc.computeType");

  const auto option = [&](auto attribute) {
    return "NTC"[std::clamp<Index>(live[operation_key(attribute)], 0, 2)];
  };
  const char transa = option(CUBLASLT_MATMUL_DESC_TRANSA);
  const auto batch = live.find(attribute_key("Ddesc", CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT));
  id.set_axes(fmt::format(
      "m={},n={},k={},transa={},transb={},batch={},workspace={},sm_count={}", live["Ddesc.rows"],
      live["Ddesc.cols"], live[transa == 'N' ? "Adesc.cols" : "Adesc.rows"], transa,
      option(CUBLASLT_MATMUL_DESC_TRANSB), batch == live.end() ? 1 : batch->second,
      workspace_in_mib(live["workspaceSizeInBytes"]),
      live[operation_key(CUBLASLT_MATMUL_DESC_SM_COUNT_TARGET)]));
  // Which algorithm it is cannot be told. Programs nearly always take the heuristic's first.
  if (live["algo"] != 0) id.set_axes("offer=1,requested=1");
  if (live["workspace"] == 0) id.set_axes("workspace=0,null_workspace=yes");
  if (live["C"] != live["D"]) id.set_axes("c=separate");
  if (live["Cdesc.ld"] == 0 && live["C"] != 0) id.set_axes("c=one_column");

  const auto epilogue = live.find(operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE));
  for (Index each = 0; epilogue != live.end() && each <= axis::epilogue.highest; ++each)
    if (epilogue_of(id.with(axis::epilogue, each)).value == epilogue->second)
      id = id.with(axis::epilogue, each);
  drop_unused_attributes(live, id);
}

// Some results add up whole rows or columns, and some scales serve blocks of them.
std::optional<CaseId> grid_of_a_matmul(const CaseId& id) {
  const std::string epilogue = axis::epilogue.text(id.value(axis::epilogue));
  const bool has_side_results = epilogue.find("bgrad") != std::string::npos || has_aux(epilogue);
  const Scaling scales = id[axis::scales];
  if (has_side_results || size_of(product_types(id).d) == 1 ||
      (has_many_factors(scales) && scales != Scaling::outer))
    return std::nullopt;
  return grid_of_a_product(id);
}

LiveCalls describe_live_matmuls() {
  LiveCalls calls{
      .library = "cublasLt",
      .state_functions = {STATE(cublasLtCreate), STATE(cublasLtDestroy),
                          STATE(cublasLtMatmulDescInit_internal),
                          STATE(cublasLtMatrixLayoutInit_internal), STATE(cublasLtMatmulDescCreate),
                          STATE(cublasLtMatmulDescDestroy), STATE(cublasLtMatmulDescSetAttribute),
                          STATE(cublasLtMatrixLayoutCreate), STATE(cublasLtMatrixLayoutDestroy),
                          STATE(cublasLtMatrixLayoutSetAttribute)},
      .refusal = [](const Symbol& symbol) -> const char* {
        return symbol.family == "matmul" ? nullptr : "they only move a matrix";
      },
      .prepare = prepare_matmul_call,
      .ignored = {".size"},
      .defaults = {{operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE), CUBLASLT_EPILOGUE_DEFAULT},
                   {operation_key(CUBLASLT_MATMUL_DESC_FILL_MODE), CUBLAS_FILL_MODE_FULL},
                   {operation_key(CUBLASLT_MATMUL_DESC_BIAS_DATA_TYPE), -1}},
      .layouts = {{operation_key(CUBLASLT_MATMUL_DESC_BIAS_POINTER),
                   {"", operation_key(CUBLASLT_MATMUL_DESC_BIAS_BATCH_STRIDE)}},
                  {operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_POINTER),
                   {operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_LD),
                    operation_key(CUBLASLT_MATMUL_DESC_EPILOGUE_AUX_BATCH_STRIDE)}}},
      .untried_axes = {"terms", "conflict", "align_a", "align_b", "align_c", "align_d"},
      .sharing_axes = {"shared", "bias"},
      .inexact_mode = inexact_mode_of,
      .grid = grid_of_a_matmul};
  for (const std::string_view matrix : matrix_descriptors) {
    calls.defaults[attribute_key(matrix, CUBLASLT_MATRIX_LAYOUT_BATCH_COUNT)] = 1;
    calls.layouts[std::string(1, matrix[0])] = {
        fmt::format("{}.ld", matrix),
        attribute_key(matrix, CUBLASLT_MATRIX_LAYOUT_STRIDED_BATCH_OFFSET)};
  }
  return calls;
}

const LiveCallsRegistration live_cublas_lt{describe_live_matmuls()};

}  // namespace
}  // namespace cuconform

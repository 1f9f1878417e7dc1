// `check matmul` and `check linear`: a @ b + bias, of row-major arrays as the frameworks have them.
#pragma once

#include "harness/commands/check/operation.hpp"
#include "suites/cublas/product_types.hpp"

namespace cuconform {

struct UserMatmul {
  // These throw OutsideContract.
  static UserMatmul of_matmul(const UserArrays& inputs);
  static UserMatmul of_linear(const UserArrays& inputs);

  Index rows() const { return a.rows(); }
  Index cols() const { return b.cols(); }
  Index depth() const { return a.cols(); }
  Index batch() const { return std::max(a.members(), b.members()); }
  bool has_a_scale_for_each_row() const { return scale_a.entries() > 1 || scale_b.entries() > 1; }
  // So many rows and columns of one member's result.
  UserMatmul part(Index member, Index row, Index col, Index part_rows, Index part_cols) const;

  // Each is a single matrix, or has the whole batch.
  Array a;
  Array b;
  std::array<std::string_view, 2> names;
  std::vector<Index> result_shape;
  bool a_is_vector = false;
  bool b_is_vector = false;
  // These are columns.
  std::optional<Array> bias;
  Array scale_a;
  Array scale_b;
};

// The types that `types=` names among the axes, if it is there.
std::optional<ProductTypes> types_named_in(const std::string& axes);
// As the frameworks compute. The result has the factors' type unless another is named. Throws
// OutsideContract if the library has no such product.
ProductTypes types_for_factors(Type a, Type b, std::optional<Type> result = std::nullopt);
// The narrowest of the files' types that has all the values, or else what NumPy would promote to.
ProductTypes types_of_the_files(const UserMatmul& product, const UserArrays& inputs);
// Throws OutsideContract.
void admit_operands(const UserMatmul& product, const UserArrays& inputs, const ProductTypes& types,
                    Remarks& remarks);

// A case of a gemm or of cublasLtMatmul. The library is column-major, so like the frameworks it
// computes the transposed result, with b as its A. `axes` is the user's, and overrides `own_axes`.
// Both throw UsageError.
CaseId matmul_case(const UserMatmul& product, const ProductTypes& types, std::string_view symbol,
                   const std::string& own_axes, const std::string& axes);
CaseId with_users_axes(CaseId id, const std::string& axes);
StoredInput matmul_operands(const UserMatmul& product, const ProductTypes& types, const CaseId& id);

std::vector<AdmittedInput> calls_of_the_frameworks(const UserMatmul& product,
                                                   const UserArrays& inputs,
                                                   const std::string& axes, Remarks& remarks);
RoutineAnswer judge_given_product(const UserMatmul& product, const UserArrays& inputs,
                                  const ArrayFile& result, const std::string& axes,
                                  const std::vector<KnownBug>& bugs, Remarks& remarks);

}  // namespace cuconform

// alpha op(A) op(B) + beta C: the operands and checks that gemm and Matmul share.
#pragma once

#include "suites/cublas/product_types.hpp"

namespace cuconform {

namespace axis {
// The input that a strided batch has only once, with a stride of 0.
inline const auto shared_input = choice_axis<Index>("shared", {"none", "A", "B"});
}  // namespace axis

// The axes that a ProductShape reads, and then these.
std::vector<const Axis*> product_axes(std::initializer_list<const Axis*> more);

struct ProductShape {
  explicit ProductShape(const CaseId& id);

  Index m;
  Index n;
  Index k;
  Op transa;
  Op transb;
  Factor alpha_is;
  Factor beta_is;
  std::array<std::string_view, 5> names{"alpha", "beta", "A", "B", "C"};
  // cublasLtMatmul's options.
  std::array<bool, 3> row_major{};  // A, B, C
  Index alpha_length = 0;
  Index beta_length = 0;
  bool one_column_of_c = false;
  // The factor that is mostly zero, or that cancels. The one with more sums tries more positions.
  bool few_terms_in_b = n > m;
};

struct Product : ProductShape {
  // Declares the operands.
  Product(Case& on, const ProductShape& shape);

  // 0 if the batch shares it.
  Index stride_of(const Operand& operand) const;
  // Of a matrix in C's order, to column-major and back.
  Expression turned(const Expression& matrix) const {
    return row_major[2] ? transpose(matrix) : matrix;
  }

  // op(A) and op(B) without the terms that cancel, so that a check needs no long sum.
  Expression net_left() const { return telescopes ? first_columns(left, net_depth()) : left; }
  Expression net_right() const { return telescopes ? first_rows(right, net_depth()) : right; }
  Index net_depth() const { return telescopes ? unpaired_terms(depth) : depth; }

  bool telescopes;
  ProductTypes types;
  Arithmetic arithmetic;
  Index depth;  // on the host
  Coefficient alpha;
  Coefficient beta;
  Operand a;
  Operand b;
  Operand c;
  Expression left;
  Expression right;
  Expression addend;
};

// The values of a matrix of the product, with the leading dimension that its types need.
Values product_values(const Case& c, Type type, Index rows, Index cols, bool scaled);

// A check of the result, given what op(A) op(B) should be. It is tried on a shortened sum too.
using ProductCheck = std::function<Check(const Expression& left, const Expression& right)>;
void expect_product(Case& c, const Product& p, const ProductCheck& check);
// That `result` is alpha op(A) op(B) + beta C. A huge one is checked in O(n²).
void expect_plain_product(Case& c, const Product& p, const Expression& result);
// The same, with gemm as the control.
void expect_gemm(Case& c, const Product& p);

}  // namespace cuconform

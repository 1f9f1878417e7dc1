// The sparse matrix that every cusolverSp routine takes, and the axes that choose it.
#pragma once

#include "reference/sparse_algebra.hpp"
#include "reference/sparse_classes.hpp"
#include "suites/family.hpp"

namespace cuconform {

// How the part of a Hermitian matrix above the diagonal is given.
enum class Upper { mirrored, absent, unrelated };

namespace sparse_axis {
inline const auto pattern = choice_axis<Pattern>(
    "pattern", {"scattered", "diagonal", "tridiagonal", "arrow", "dense", "path", "tree", "grid"});
inline const auto base = number_axis("base", 0, 0, 1);
inline const auto values = choice_axis<Entries>("values", {"dominant", "random", "shuffled"});
inline const auto upper = choice_axis<Upper>("upper", {"mirrored", "absent", "unrelated"});
inline const auto defect =
    choice_axis<Defect>("defect", {"none", "zero", "absent", "small", "dependent", "negative"});
inline const auto at = number_axis("at", 0, 0, largest_size);
inline const auto tol = choice_axis<Index>("tol", {"0", "fine", "coarse", "negative"});
}  // namespace sparse_axis

struct CsrMatrix {
  Index rows;
  Index cols;
  Index nnz;
  Index base;
  Values drawn;  // for more matrices of this pattern
  Operand values;
  Operand row_starts;
  Operand columns;
  Object<cusparseMatDescr_t> descriptor;
  Expression dense;  // a Hermitian one whole

  Matrix load(const Member& i) const {
    return portable::dense_from_csr(values[i].load(), row_starts[i].load(), columns[i].load(),
                                    cols);
  }
};

SparseRecipe recipe_of(const CaseId& id);
// A stored A takes the recipe's place.
CsrMatrix declare_csr(Case& c, const SparseRecipe& recipe);
Object<cusparseMatDescr_t> describe_csr(Case& c, Index base);
Operand index_array(Case& c, std::string_view name, const Matrix& indices);

bool runs_on_host(const Case& c);
double tolerance_of(const CaseId& id);
// Whether the defect leaves a pivot that is not above the tolerance.
bool is_singular(const CaseId& id);

const char* outside_sparse_classes(const CaseId& id);

}  // namespace cuconform

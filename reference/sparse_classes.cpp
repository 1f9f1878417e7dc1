#include "reference/sparse_classes.hpp"

#include <algorithm>

namespace cuconform {
namespace {

Matrix graph_mask(Pattern pattern, Index nodes, Index seed) {
  Random random(seed, 0, 0);
  const Matrix labels = seeded_permutation(nodes, seed, Shuffle::nodes);
  const auto width = static_cast<Index>(std::sqrt(static_cast<double>(nodes)));
  Matrix mask = Matrix::identity(nodes);
  const auto join = [&](Index i, Index j) {
    mask.set(labels.integer(i), labels.integer(j), 1);
    mask.set(labels.integer(j), labels.integer(i), 1);
  };
  for (Index i = 1; i < nodes; ++i) {
    if (pattern == Pattern::tree)
      join(i, random.below(i));
    else if (pattern == Pattern::path || i % width != 0)
      join(i, i - 1);
    if (pattern == Pattern::grid && i >= width) join(i, i - width);
  }
  return mask;
}

bool holds_entry(Pattern pattern, Index i, Index j, Random& random) {
  if (i == j || pattern == Pattern::dense) return true;
  if (pattern == Pattern::tridiagonal) return std::abs(i - j) == 1;
  if (pattern == Pattern::arrow) return i == 0 || j == 0;
  return pattern == Pattern::scattered && random.below(5) == 0;
}

Matrix pattern_mask(Pattern pattern, Index rows, Index cols, Index seed) {
  if (pattern >= Pattern::path)
    return Matrix::of(rows, cols, false, graph_mask(pattern, std::max(rows, cols), seed));
  Random random(seed, 0, 0);
  Matrix mask(rows, cols);
  for (Index i = 0; i < rows; ++i)
    for (Index j = 0; j < cols; ++j) mask.set(i, j, holds_entry(pattern, i, j, random) ? 1 : 0);
  return mask;
}

Matrix uniform_entries(const Matrix& mask, bool complex, Random& random) {
  Matrix a(mask.rows(), mask.cols(), complex);
  for (Index i = 0; i < a.rows(); ++i)
    for (Index j = 0; j < a.cols(); ++j) {
      if (mask(i, j) == 0.0) continue;
      const double real = random.uniform();
      a.set(i, j, {real, complex ? random.uniform() : 0});
    }
  return a;
}

// At least the sum of the moduli, without a square root.
double off_diagonal_weight(const Matrix& a, Index i) {
  double weight = 0;
  for (Index j = 0; j < a.cols(); ++j)
    if (j != i) weight += std::abs(a(i, j).real()) + std::abs(a(i, j).imag());
  return weight;
}

// The perturbation has a 2-norm of at most ½, which is as far as it can move an eigenvalue of the
// normal matrix that it is added to (Bauer and Fike).
Matrix with_graded_spectrum(const Matrix& perturbation, bool paired) {
  const Index n = perturbation.rows();
  const Matrix transposed = apply(Op::transpose, perturbation);
  double weight = 0;
  for (Index i = 0; i < n; ++i)
    weight = std::max(
        {weight, off_diagonal_weight(perturbation, i), off_diagonal_weight(transposed, i)});
  const double factor = 0.5 / (weight + 2);
  return Matrix::of(n, n, perturbation.complex(), [&](Index i, Index j) {
    const Scalar entry = factor * perturbation(i, j);
    if (!paired) return i == j ? entry + graded_eigenvalue(i, n, perturbation.complex()) : entry;
    if (i == j) return entry + graded_eigenvalue(i - i % 2, n, false);
    return i / 2 == j / 2 ? entry + 4 * static_cast<double>(j - i) : entry;
  });
}

void spoil_column(Matrix& a, Index j, Defect defect) {
  const double factor = defect == Defect::small ? 0x1p-20 : 0;
  for (Index i = 0; i < a.rows(); ++i)
    a.set(i, j, defect == Defect::dependent ? a(i, j - 1) : factor * a(i, j));
}

}  // namespace

std::vector<Index> SparseRecipe::defective_columns() const {
  if (defect == Defect::none) return {};
  if (defect_at + 2 >= cols) return {defect_at};
  return {defect_at, cols - 1};
}

SparseClass::SparseClass(const SparseRecipe& recipe)
    : recipe_(recipe),
      plain_mask_(pattern_mask(recipe.pattern, recipe.rows, recipe.cols, recipe.seed)) {
  for (Index i = 1; i < recipe.rows && recipe.entries == Entries::paired; i += 2) {
    plain_mask_.set(i, i - 1, 1);
    plain_mask_.set(i - 1, i, 1);
  }
  if (recipe.definite) plain_mask_ = mirrored(plain_mask_, Part::lower);
}

Matrix SparseClass::mask() const {
  const bool structural = recipe_.defect == Defect::absent || recipe_.defect == Defect::dependent;
  return with_defect(arranged(plain_mask_), structural ? recipe_.defect : Defect::none);
}

Matrix SparseClass::draw(Type type, Random& random, bool defective) const {
  const Entries entries = recipe_.entries;
  Matrix a = uniform_entries(plain_mask_, is_complex(type), random);
  if (entries >= Entries::graded) return with_graded_spectrum(a, entries == Entries::paired);
  if (recipe_.definite) a = mirrored(a, Part::lower);
  for (Index i = 0; i < std::min(a.rows(), a.cols()); ++i) {
    if (entries != Entries::random)
      a.set(i, i, a(i, i) + 2 * static_cast<double>(a.rows() + 1));
    else if (recipe_.definite)
      a.set(i, i, (1 + 0x1p-8) * off_diagonal_weight(a, i) + 0x1p-8);
  }
  return with_defect(arranged(a), defective ? recipe_.defect : Defect::none);
}

Matrix SparseClass::arranged(const Matrix& a) const {
  if (recipe_.entries != Entries::shuffled) return a;
  const Matrix order = seeded_permutation(a.rows(), recipe_.seed, Shuffle::rows);
  return portable::gathered(a, order, recipe_.definite ? order : portable::first_indices(a.cols()));
}

Matrix SparseClass::with_defect(Matrix a, Defect defect) const {
  if (defect == Defect::none) return a;
  for (const Index j : recipe_.defective_columns()) {
    if (defect == Defect::negative) {
      a.set(j, j, -a(j, j));
      continue;
    }
    spoil_column(a, j, defect);
    if (!recipe_.definite) continue;
    a = apply(Op::adjoint, a);
    spoil_column(a, j, defect);
  }
  return a;
}

Matrix seeded_permutation(Index count, Index seed, Shuffle use) {
  Random random(seed, static_cast<std::uint64_t>(use), 0);
  Matrix order = portable::first_indices(count);
  for (Index i = 1; i < count; ++i) std::swap(order.parts()[i], order.parts()[random.below(i + 1)]);
  return order;
}

Scalar graded_eigenvalue(Index i, Index n, bool complex) {
  const Index from_the_middle = i - n / 2;
  return {4 * static_cast<double>(from_the_middle) + 2, complex && i % 2 == 1 ? 4.0 : 0.0};
}

}  // namespace cuconform

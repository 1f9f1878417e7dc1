#include "suites/cublas/terms.hpp"

#include <set>

#include "harness/model/cases/sharper_input.hpp"

namespace cuconform {
namespace {

// The first term and the last, and then in turn: one of the last 64, where a remainder lies; one
// beside the edge of a tile of 8 to 1024; and one anywhere. Each sum draws its own.
Index term_position(Index term, Index depth, Random& random) {
  if (term < 2) return term * (depth - 1);
  if (term % 3 == 2) return depth - 1 - random.below(std::min<Index>(depth, 64));
  const Index anywhere = random.below(depth);
  if (term % 3 == 1) return anywhere;
  const Index tile = Index{8} << random.below(8);
  return std::max<Index>(anywhere / tile * tile - random.below(2), 0);
}

// In a telescoping sum every term counts, so it leaves nothing for a few terms to find.
std::optional<CaseId> with_exact_sums(const CaseId& id) {
  if (!id.has(axis::terms) || id[axis::terms] != Terms::all) return std::nullopt;
  for (const Terms terms : {Terms::telescoping, Terms::few})
    if (CaseId exact = id.with(axis::terms, static_cast<Index>(terms)); !exact.objection())
      return exact;
  return std::nullopt;
}

const SharperInputRegistration exact_sums{with_exact_sums};

}  // namespace

const char* objection_to_terms(const CaseId& id) {
  const bool has_other_values =
      id[axis::matrix] != MatrixClass::random || id[axis::scale] != Scale::one || id[axis::thin];
  if (id[axis::terms] == Terms::telescoping &&
      (!id.has(axis::transb) || !id.symbol().find_axis("beta")))
    return "terms=telescoping can be used only with gemm and cublasLtMatmul";
  return id[axis::terms] != Terms::all && has_other_values
             ? "terms= sets the input values itself, so it cannot be combined with matrix=, "
               "scale= or thin="
             : nullptr;
}

Index exact_term_count(const Arithmetic& arithmetic) {
  const int digits = arithmetic.exact_digits();
  return Index{1} << (digits < 7 ? digits - 1 : std::min(digits - 3, 8));
}

Values with_few_terms(const Case& c, Values values, bool down_columns, Index count) {
  if (c.id()[axis::terms] == Terms::all) return values;
  values.make = [=, rows = values.rows, cols = values.cols](Type type, Random& random, bool) {
    Matrix a(rows, cols, is_complex(type));
    const auto [depth, sums] = down_columns ? std::pair(rows, cols) : std::pair(cols, rows);
    for (Index sum = 0; sum < sums; ++sum)
      for (Index term = 0; term < std::min(count, 4 * depth); ++term) {
        const Index at = term_position(term, depth, random);
        const Scalar one(1, static_cast<double>(random.below(2)));
        a.set(down_columns ? at : sum, down_columns ? sum : at, one);
      }
    return a;
  };
  return values;
}

Values with_ones_and_twos(const Case& c, Values values) {
  if (c.id()[axis::terms] == Terms::all) return values;
  const auto make = [rows = values.rows, cols = values.cols](Type type, Random& random, bool) {
    Matrix a(rows, cols, is_complex(type));
    // A deep factor is most of a case's time, so each entry takes only one bit of a draw.
    std::uint64_t bits = 0;
    Index at = 0;
    for (double& part : a.parts()) {
      bits = at % 64 == 0 ? random.bits() : bits >> 1;
      const bool imaginary = a.complex() && at % 2 == 1;
      part = static_cast<double>(bits % 2 + (imaginary ? 0 : 1));
      ++at;
    }
    return a;
  };
  values.make = MadeByRecipe{{Draw::ones_and_twos, values.rows, values.cols}, make};
  return values;
}

Values with_telescoping_terms(Values values, bool down_columns, bool cancels) {
  values.make = MadeByRecipe{{.draw = Draw::telescoping,
                              .rows = values.rows,
                              .cols = values.cols,
                              .sums_run_down = down_columns,
                              .cancels = cancels}};
  return values;
}

Matrix uncancelled_among(Index count, Index depth) {
  // A pair is three terms apart, but for the one that joins the two ends.
  std::set<Index> terms;
  for (const Index first : {Index{0}, std::max<Index>(count - 3, 0)})
    for (Index term = first; term < std::min(first + 5, count); ++term) {
      const Index cancelled = cancelled_term(term, depth);
      const Index canceller = term == depth - 2 ? unpaired_terms(depth) + 1 : term + 3;
      if (term < unpaired_terms(depth) || (cancelled == term ? canceller : cancelled) >= count)
        terms.insert(term);
    }
  Matrix picks(depth, std::ssize(terms));
  for (Index column = 0; const Index term : terms) picks.set(term, column++, 1);
  return picks;
}

}  // namespace cuconform

#include "harness/commands/check/rank.hpp"

#include "harness/model/text/names.hpp"
#include "reference/expected.hpp"

namespace cuconform {
namespace {

std::vector<RankNeed>& registered_rank_needs() {
  static std::vector<RankNeed> needs;
  return needs;
}

// By powers of two, so that nothing is rounded.
Matrix with_equilibrated_columns(Matrix a) {
  for (Index j = 0; j < a.cols(); ++j) {
    double largest = 0;
    for (Index i = 0; i < a.rows(); ++i)
      largest = std::max({largest, std::abs(a(i, j).real()), std::abs(a(i, j).imag())});
    const int shift = largest == 0 ? 0 : -std::ilogb(largest);
    for (Index i = 0; i < a.rows(); ++i)
      a.set(i, j, {std::ldexp(a(i, j).real(), shift), std::ldexp(a(i, j).imag(), shift)});
  }
  return a;
}

// As in LAPACK's xGESVX, a matrix is singular to working precision if its condition number is
// above 1/ulp once it is equilibrated. The singular values have errors of their own, of n ulps of
// double precision.
Index numerical_rank(const Matrix& a, Type type) {
  const Matrix balanced =
      with_equilibrated_columns(apply(Op::transpose, with_equilibrated_columns(a)));
  const Matrix values = Evaluator(nullptr)(singular_values(Expression(balanced)));
  const auto order = static_cast<double>(std::max(a.rows(), a.cols()));
  const double noise = largest_modulus(values) * std::max(ulp_of(type), order * ulp_of(Type::f64));
  return std::ranges::count_if(values.parts(), [&](double value) { return value > noise; });
}

bool has_implied_unit_diagonal(const CaseId& id) {
  const auto position = id.symbol().find_axis("diag");
  return position && static_cast<Diagonal>(id.at(*position)) == Diagonal::unit;
}

}  // namespace

RankNeeds::RankNeeds(std::vector<RankNeed> needs) {
  std::ranges::move(needs, std::back_inserter(registered_rank_needs()));
}

const RankNeed* rank_need_of(const Symbol& symbol, std::string_view operation) {
  for (const RankNeed& need : registered_rank_needs())
    for (const std::string& glob : need.symbols)
      if (glob_matches(glob, symbol.name()) &&
          (need.operation.empty() || need.operation == operation))
        return &need;
  return nullptr;
}

std::optional<Index> rank_as_passed(const Matrix& a, const OperandRecord& role, const CaseId& id) {
  const Index full = std::min(a.rows(), a.cols());
  if (full == 0 || role.read == Part::none) return full;
  const bool triangular = role.read != Part::all && !role.hermitian && !role.symmetric;
  // Substitution has no pivots but the diagonal, and is accurate at almost any condition number.
  Index pivots = 0;
  for (Index i = 0; triangular && i < full; ++i) pivots += a(i, i) != 0.0 ? 1 : 0;
  if (triangular && (pivots == full || has_implied_unit_diagonal(id))) return full;
  if (full > largest_order_for_rank) return std::nullopt;
  return numerical_rank(role.symmetric
                            ? symmetrised(a, role.read)
                            : rounded_to(role.type, a, triangular ? role.read : Part::all),
                        role.type);
}

}  // namespace cuconform

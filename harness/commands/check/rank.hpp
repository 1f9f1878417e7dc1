// The rank of a user's matrix, for the routines whose result depends on it. A routine's own `info`
// reports only a pivot that is exactly zero, which rounding seldom leaves.
#pragma once

#include "harness/model/cases/case.hpp"

namespace cuconform {

enum class RankUse { factored, solved_with };

struct RankNeed {
  std::vector<std::string> symbols;  // globs
  std::string_view operand;
  RankUse use;
  std::string_view operation;  // if it holds only in this one
};

// An object at namespace scope registers them.
struct RankNeeds {
  explicit RankNeeds(std::vector<RankNeed> needs);
};

// The first that fits. Null if the rank does not matter to the routine.
const RankNeed* rank_need_of(const Symbol& symbol, std::string_view operation);

// Beyond this, the singular values would take longer than the routines that are checked.
inline constexpr Index largest_order_for_rank = 4096;

// Of what the routine reads of a finite matrix, at the precision of its type.
std::optional<Index> rank_as_passed(const Matrix& a, const OperandRecord& role, const CaseId& id);

}  // namespace cuconform

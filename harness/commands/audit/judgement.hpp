// Whether the result that a program got is right, and if not, who is to blame.
#pragma once

#include "harness/commands/audit/copy_plan.hpp"
#include "harness/model/cases/case.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

struct Judgement {
  enum class Kind { right, inexact, lost_to_rounding, bad_input, wrong, not_checked };

  Kind kind;
  std::string reason;  // the mode that cost accuracy, or what is wrong with the input
  Outcome outcome;
  bool of_a_grid = false;
};

// In double precision.
double bytes_of_the_inputs(const Record& record);

// A call's operands, from before it and after it.
class CopiedCall {
 public:
  CopiedCall(MatchedCall call, const CopyPlan& plan, const std::byte* copies);

  const CaseId& id() const { return call_.id; }
  Judgement judge();
  // In the form in which a case takes them.
  StoredInput inputs();

 private:
  std::string first_non_finite_input(bool whole_matrices_only);
  Outcome outcome_of(const Record& record);
  Judgement judge_pass(Outcome outcome, std::string_view mode);
  Judgement judge_failure(Outcome outcome, std::string_view mode);

  MatchedCall call_;
  Image image_;
  std::vector<std::byte> before_;
  std::vector<std::byte> after_;
};

}  // namespace cuconform

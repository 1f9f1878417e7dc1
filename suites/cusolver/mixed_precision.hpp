// What the mixed-precision gesv and gels share: their variants, their settings, and the bounds
// that follow from those.
#pragma once

#include "reference/refinement.hpp"
#include "reference/solve_errors.hpp"
#include "suites/cusolver/dense.hpp"

#define MIXED(pair, name, type) TYPED(cusolverDn##pair##name, type)
#define MIXED_FOUR(s, d, c, z, name) \
  variants(MIXED(s, name, f32), MIXED(d, name, f64), MIXED(c, name, c32), MIXED(z, name, c64))
#define MIXED_ALL(name)                                                                            \
  variants(MIXED(SS, name, f32), MIXED(SH, name, f32), MIXED(SB, name, f32), MIXED(SX, name, f32), \
           MIXED(DD, name, f64), MIXED(DS, name, f64), MIXED(DH, name, f64), MIXED(DB, name, f64), \
           MIXED(DX, name, f64), MIXED(CC, name, c32), MIXED(CK, name, c32), MIXED(CE, name, c32), \
           MIXED(CY, name, c32), MIXED(ZZ, name, c64), MIXED(ZC, name, c64), MIXED(ZK, name, c64), \
           MIXED(ZE, name, c64), MIXED(ZY, name, c64))
// The four types that have this lowest precision.
#define MIXED_DOWN_TO(lowest, name)                                              \
  std::array{MIXED_FOUR(SS, DS, CC, ZC, name), MIXED_FOUR(SS, DD, CC, ZZ, name), \
             MIXED_FOUR(SH, DH, CK, ZK, name), MIXED_FOUR(SB, DB, CE, ZE, name), \
             MIXED_FOUR(SX, DX, CY, ZY, name)}                                   \
      .at(static_cast<std::size_t>(lowest))

namespace cuconform::irs {

enum class Lowest { f32, f64, f16, bf16, tf32 };

// For IRSXgesv and IRSXgels.
std::vector<const Axis*> expert_axes();
const char* unsupported_settings(const CaseId& id);

// One solve, from the settings before the call to the checks of what it reports.
class Solve {
 public:
  explicit Solve(Case& c);

  bool expert() const { return expert_; }
  Lowest lowest() const { return lowest_; }
  const Refinement& how() const { return how_; }
  bool in_main_precision() const;
  // No refinement, and no lower precision either.
  bool direct() const { return in_main_precision() && !how_.refines; }

  // Only for the expert forms.
  Object<cusolverDnIRSParams_t> params() const { return params_; }
  Object<cusolverDnIRSInfos_t> infos() const { return infos_; }
  const Operand& iter() const { return iter_; }
  const Operand& info() const { return info_; }

  // Comes right after the call.
  void expect_report(std::function<Refined(const Member&)> control) const;
  // Errors are relative, and LAPACK's testers divide them by `growth` too.
  // The manual's stopping rule for n unknowns; without refinement, LAPACK's limit.
  void expect_stopping_rule(const Expression& error, Index n, Index growth) const;
  // LAPACK's limit, or the same multiple of a lower precision that the settings ask for.
  Check within_lapack_limit(const Expression& error, Index growth) const;
  void expect_after_fallback(const Expression& error, Index growth) const;
  void promises_nothing_without_fallback(std::initializer_list<Operand> results) const;
  // Applies it only where the routine claims a solution without having fallen back.
  Check if_converged(Check check) const {
    return std::move(check).if_zero(info_).if_zero(is_negative(iter_));
  }

 private:
  Case& c_;
  Operand iter_;
  Operand info_;
  Lowest lowest_;
  Refinement how_;
  bool expert_;
  Object<cusolverDnIRSParams_t> params_{};
  Object<cusolverDnIRSInfos_t> infos_{};
};

}  // namespace cuconform::irs

#include "reference/device/score.hpp"

#include "reference/portable/errors.hpp"

namespace cuconform {
namespace {

class DeviceScorer {
 public:
  using Formula = kernels::Formula;

  DeviceScorer(const Check& check, Type type, DeviceAlgebra& algebra,
               const DeviceEvaluator::Loader& load)
      : check_(check),
        type_(check.precision.value_or(type)),
        algebra_(algebra),
        load_(load),
        evaluate_(algebra, load),
        got_(evaluate_(check.got)),
        want_(evaluate_(check.want)) {}

  Score score() {
    switch (check_.kind) {
      case Check::Kind::one_of:
      case Check::Kind::equal:
        // A list of several allowed values never comes from the device's functions.
        if (check_.kind == Check::Kind::one_of && want_.rows * want_.cols != 1)
          throw NeedsTheHost("a list of allowed values");
        return exact(algebra_.distance(got_, want_) == 0);
      case Check::Kind::at_most:
        return exact(algebra_.largest(got_) <= want_.constant);
      case Check::Kind::at_least:
        return exact(is_at_least(got_, want_));
      case Check::Kind::positive:
        return exact(algebra_.largest(algebra_.entrywise(Formula::is_not_positive, got_)) == 0);
      case Check::Kind::ordered:
        return exact(is_ordered(want_.constant > 0));
      case Check::Kind::near_each:
        return each_entry();
      case Check::Kind::orthogonal:
        return orthogonality();
      case Check::Kind::near:
        return in_norm();
    }
    throw std::logic_error("unknown kind of check");
  }

 private:
  static Score exact(bool holds) { return {.ratio = holds ? 0.0 : 1.0}; }
  Score inexact(const DeviceMatrix& errors, double growth) {
    return {algebra_.largest(errors) / growth / check_.limit.unit(type_), check_.limit.threshold,
            false};
  }

  bool is_at_least(const DeviceMatrix& a, const DeviceMatrix& least) {
    const DeviceMatrix shortfall =
        algebra_.entrywise(Formula::difference, least.repeated(a.rows, a.cols), a);
    return algebra_.largest(algebra_.entrywise(Formula::at_least, shortfall, 0)) == 0;
  }

  bool is_ordered(bool rising) {
    const Index pairs = std::max<Index>(got_.rows - 1, 0);
    const DeviceMatrix earlier = algebra_.submatrix(got_, 0, 0, pairs, 1);
    const DeviceMatrix later = algebra_.submatrix(got_, 1, 0, pairs, 1);
    const bool in_order = rising ? is_at_least(later, earlier) : is_at_least(earlier, later);
    return is_at_least(got_, DeviceMatrix::filled(rising ? -HUGE_VAL : 0)) && in_order;
  }

  DeviceMatrix norm_of_difference(const DeviceMatrix& a, const DeviceMatrix& b) {
    return algebra_.norm_1(algebra_.entrywise(Formula::difference, a, b));
  }

  Score orthogonality() {
    const double growth = portable::order_factor(got_.rows);
    got_ = {};
    return inexact(norm_of_difference(want_, algebra_.identity(want_.rows, want_.cols)), growth);
  }

  Score in_norm() {
    DeviceMatrix ratios = norm_of_difference(got_, want_);
    for (const Expression& factor : check_.norms) {
      const DeviceMatrix norm = algebra_.norm_1(evaluate_(factor));
      ratios = algebra_.entrywise(Formula::quotient, ratios,
                                  algebra_.entrywise(Formula::at_least, norm, check_.least_norm));
    }
    return inexact(ratios, check_.growth);
  }

  Score each_entry() {
    if (algebra_.distance(got_, want_) == 0) return exact(true);
    const double floor = check_.underflow_level(type_);
    const DeviceMatrix errors =
        algebra_.entrywise(Formula::beyond_rounding, got_, want_, check_.rounding, floor);
    want_ = {};

    std::vector<OperandState> leaves;
    DeviceEvaluator over_magnitudes(algebra_, [&](OperandState leaf) {
      DeviceMatrix a = load_(leaves.emplace_back(leaf));
      a.absolute = true;
      return a;
    });
    const DeviceMatrix gauge = over_magnitudes(check_.want);
    const Score result = inexact(
        algebra_.entrywise(Formula::quotient, errors,
                           algebra_.entrywise(Formula::sum, gauge, DeviceMatrix::filled(floor))),
        check_.growth);
    return check_.largest_exact(type_) >= 0 && may_have_to_be_exact(gauge, leaves) ? exact(false)
                                                                                   : result;
  }

  // If some member has only integers, and a gauge that every type holds.
  bool may_have_to_be_exact(const DeviceMatrix& gauge, const std::vector<OperandState>& leaves) {
    const double limit = check_.largest_exact(type_);
    DeviceMatrix reasons_to_round = algebra_.entrywise(
        Formula::difference,
        algebra_.entrywise(Formula::at_least, algebra_.largest_modulus(gauge), limit),
        DeviceMatrix::filled(limit));
    const auto all_may_round = [&] {
      return algebra_.largest(algebra_.entrywise(Formula::is_not_positive, reasons_to_round)) == 0;
    };
    for (const OperandState leaf : leaves) {
      if (all_may_round()) return false;
      reasons_to_round = algebra_.entrywise(
          Formula::sum, reasons_to_round,
          algebra_.largest_modulus(algebra_.entrywise(Formula::fraction, load_(leaf))));
    }
    return !all_may_round();
  }

  const Check& check_;
  Type type_;
  DeviceAlgebra& algebra_;
  const DeviceEvaluator::Loader& load_;
  DeviceEvaluator evaluate_;
  DeviceMatrix got_;
  DeviceMatrix want_;
};

}  // namespace

Score score_on_device(const Check& check, Type type, DeviceAlgebra& algebra,
                      const DeviceEvaluator::Loader& load) {
  Score result = DeviceScorer(check, type, algebra, load).score();
  if (result.passed() || !check.alternative) return result;
  try {
    return score_on_device(*check.alternative, type, algebra, load);
  } catch (const NeedsTheHost&) {
    return result;
  }
}

}  // namespace cuconform

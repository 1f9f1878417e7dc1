#include "harness/commands/selftest/wrong_results.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "reference/portable/algebra.hpp"

namespace cuconform {
namespace {

constexpr double times_the_limit = 100;
constexpr Index most_entries = 64;
constexpr Index most_entries_of_a_large_case = 3;
constexpr Index tile_side = 8;

// Of the next narrower floating-point type; 0 if there is none.
int lower_digits(Type type) {
  for (const Type lower : {Type::f32, Type::f16, Type::e4m3})
    if (format_of(lower).digits < format_of(type).digits) return format_of(lower).digits;
  return 0;
}

double rounded_to_digits(double value, int digits) {
  int exponent = 0;
  const double fraction = std::frexp(value, &exponent);
  return std::ldexp(std::rint(std::ldexp(fraction, digits)), exponent - digits);
}

bool excuses(Exemption::Open open, Fault fault) {
  if (open == Exemption::Open::conjugation) return fault == Fault::conjugate_dropped;
  return open == Exemption::Open::everything ||
         (fault != Fault::nan && fault != Fault::unwritten && fault != Fault::last_member_skipped &&
          fault != Fault::tile_unwritten);
}

// Unless a fault is one of the whole batch, it goes into the last member.
class ResultFaults {
 public:
  ResultFaults(FaultInjector& injector, std::size_t operand)
      : injector_(injector),
        record_(injector.run.record),
        operand_(operand),
        data_(record_.operands[operand]),
        last_(data_.members - 1),
        right_(injector.result(operand, last_).load()),
        limit_(measure_limit()) {}

  void inject_all() {
    change_each_entry(Fault::element_off, [&](Scalar right) {
      const double least = is_integer(data_.type) ? 1 : ulp_of(data_.type) * size();
      // Towards zero and beyond, where a narrow type has room.
      return right - std::copysign(times_the_limit * std::max(limit_, least), right.real());
    });
    change_each_entry(Fault::nan, [](Scalar) { return NAN; });
    move_members();
    change_all_entries(Fault::lower_precision, [digits = lower_digits(data_.type)](Scalar z) {
      return Scalar(rounded_to_digits(z.real(), digits), rounded_to_digits(z.imag(), digits));
    });
    change_all_entries(Fault::conjugate_dropped, [](Scalar z) { return std::conj(z); });
    if (is_info()) change_info();
    if (!data_.is_matrix) return;
    if (has_telescoping_sums(record_)) change_entries_by_one();
    if (has_telescoping_sums(record_) || is_large(record_)) leave_a_tile_unwritten();
  }

 private:
  using Entry = std::pair<Index, Index>;
  using Change = std::function<Scalar(Scalar)>;

  bool is_info() const { return data_.role != OperandRole::data; }
  View entry(Entry at) {
    return {data_.type, injector_.result(operand_, last_).at(at.first, at.second), 1, 1, 1};
  }

  std::string_view why_no_entry_can_have(Fault fault) const {
    if (data_.scratch) return "the manual lets the routine leave anything in it";
    if (!is_info() && reports_a_failure(injector_.run, last_))
      return "info says that there is no result";
    if (fault == Fault::last_member_skipped || fault == Fault::members_swapped)
      return data_.members == 1 ? "it is not a batch" : "";
    if (fault == Fault::conjugate_dropped) return is_complex(data_.type) ? "" : "it is real";
    if (fault != Fault::nan && fault != Fault::lower_precision) return "";
    if (is_integer(data_.type)) return "it holds integers";
    return fault == Fault::nan || lower_digits(data_.type) > 0 ? "" : "no type is narrower";
  }

  // Those in which this fault would break the contract. `excused` hears why others would not.
  std::vector<Entry> entries_for(Fault fault,
                                 const std::function<void(std::string_view)>& excused) const {
    std::vector<Entry> entries;
    for (Index j = 0; j < data_.cols - data_.spare_cols; ++j)
      for (auto [i, end] = rows_in(data_.written, data_.rows - data_.spare_rows, j); i < end; ++i)
        entries.emplace_back(i, j);
    const std::string_view reason =
        entries.empty() ? "it has no entries" : why_no_entry_can_have(fault);
    if (!reason.empty()) {
      excused(reason);
      return {};
    }

    Evaluator evaluate = injector_.run.evaluator(last_);
    for (const Exemption& exemption : data_.exemptions) {
      const Matrix& where = evaluate(exemption.where);
      const auto is_open = [&](Entry at) { return covers(where, at.first, at.second); };
      // A count is never so inexact that it may be negative.
      const bool negative = fault == Fault::element_off && is_integer(data_.type);
      if (excuses(exemption.open, negative ? Fault::nan : fault) &&
          std::erase_if(entries, is_open) > 0)
        excused(exemption.reason);
    }
    return entries;
  }
  std::vector<Entry> entries_for(Fault fault) {
    return entries_for(fault,
                       [&](std::string_view reason) { injector_.skip(fault, operand_, reason); });
  }

  // The 1-norm of the result, or of its transpose.
  double size(bool transposed = false) const {
    Matrix result(right_.rows(), right_.cols(), right_.complex());
    for (const auto& [i, j] : entries_for(Fault::unwritten, [](std::string_view) {}))
      result.set(i, j, right_(i, j));
    const double norm = norm_1(transposed ? portable::transpose(result) : result);
    return norm > 0 ? norm : 1;
  }

  // The error that the tightest check of this operand allows; 0 if all are exact.
  double measure_limit() const {
    Evaluator evaluate = injector_.run.evaluator(last_);
    const OperandState result{operand_, false};
    const auto is_zero = [&](const Expression& each) { return evaluate(each).integer() == 0; };
    double tightest = 0;
    for (const auto& [name, check] : record_.contract.checks) {
      if (!check.got.reads(result) && !check.want.reads(result)) continue;
      if (!std::ranges::all_of(check.only_if_zero, is_zero)) continue;
      const bool bounds_it =
          check.kind == Check::Kind::at_most && check.got.node().leaf && !is_integer(data_.type);
      // A vector with an increment is stored as a row, but its norm is that of a column.
      const bool as_a_column =
          check.kind == Check::Kind::near && data_.rows == 1 && evaluate(check.got).cols() == 1;
      const double allowed = bounds_it
                                 ? evaluate(check.want)(0).real()
                                 : allowed_error(check, record_.type, evaluate) * size(as_a_column);
      if (allowed > 0 && (tightest == 0 || allowed < tightest)) tightest = allowed;
    }
    return tightest;
  }

  // Or an even sample of them.
  void change_each_entry(Fault fault, const Change& change) {
    const auto entries = entries_for(fault);
    const Index count = std::min(std::ssize(entries),
                                 is_large(record_) ? most_entries_of_a_large_case : most_entries);
    for (Index k = 0; k < count; ++k) {
      const auto [i, j] = entries[k * (std::ssize(entries) - 1) / std::max<Index>(count - 1, 1)];
      entry({i, j}).store(Matrix::scalar(change(right_(i, j))));
      injector_.judge(fault, operand_, fmt::format("({},{})", i, j));
    }
  }

  void change_all_entries(Fault fault, const Change& change) {
    const auto entries = entries_for(fault);
    if (entries.empty()) return;
    double largest = 0;
    for (const auto& [i, j] : entries) {
      const Scalar right = right_(i, j);
      if (change(right) != right) entry({i, j}).store(Matrix::scalar(change(right)));
      largest = std::max(largest, modulus(entry({i, j}).load()(0) - right));
    }
    if (largest > 0 && largest <= limit_)
      injector_.skip(fault, operand_, "the change is within the stated limit");
    else
      injector_.judge(fault, operand_);
  }

  // An 8-bit result that is scaled or has an epilogue is rounded, by more than 1 if it is large.
  void change_entries_by_one() {
    const bool is_rounded = !is_integer(data_.type) && !is_exact();
    if (is_rounded && is_a_vector_beside_the_product() && limit_ >= 0.5) {
      injector_.skip(Fault::off_by_one, operand_, "it is a long sum of rounded numbers");
      return;
    }
    change_each_entry(Fault::off_by_one, [&](Scalar right) {
      const double step = is_rounded ? 3 * ulp_of(data_.type) * std::abs(right) : 1;
      return right - std::copysign(std::max(step, 1.0), right.real());
    });
  }

  // Such as a bias gradient, whose terms do not cancel.
  bool is_a_vector_beside_the_product() const {
    return data_.cols == 1 && std::ranges::any_of(record_.operands, [](const OperandRecord& each) {
             return each.written != Part::none && !each.scratch && each.cols > 1;
           });
  }

  bool is_exact() const {
    Evaluator evaluate = injector_.run.evaluator(last_);
    return std::ranges::all_of(record_.contract.checks, [&](const NamedCheck& named) {
      return score(named.check, record_.type, evaluate).exact;
    });
  }

  void restore(Index member, Index i, Index j) {
    std::memcpy(injector_.result(operand_, member).at(i, j),
                injector_.run.image.view(injector_.run.before.data(), operand_, member).at(i, j),
                size_of(data_.type));
  }

  // The last one, where a kernel meets the edges.
  void leave_a_tile_unwritten() {
    const auto entries = entries_for(Fault::tile_unwritten);
    if (entries.empty()) return;
    for (const auto& [i, j] : entries)
      if (i > entries.back().first - tile_side && j > entries.back().second - tile_side)
        restore(last_, i, j);
    injector_.judge(Fault::tile_unwritten, operand_);
  }

  void move_members() {
    const auto plant = [&](Fault fault, Index first_member, auto move) {
      const auto entries = entries_for(fault);
      for (Index member = first_member; member <= last_; ++member)
        for (const auto& [i, j] : entries)
          move(member, i, j, injector_.result(operand_, member).at(i, j));
      if (!entries.empty()) injector_.judge(fault, operand_);
    };
    const auto undo = [&](Index member, Index i, Index j, std::byte*) { restore(member, i, j); };
    plant(Fault::unwritten, 0, undo);
    plant(Fault::last_member_skipped, last_, undo);
    plant(Fault::members_swapped, last_, [&](Index, Index i, Index j, std::byte* at) {
      std::swap_ranges(at, at + size_of(data_.type), injector_.result(operand_, 0).at(i, j));
    });
  }

  void change_info() {
    if (entries_for(Fault::wrong_info).empty()) return;
    const auto right = static_cast<int>(right_.integer());
    for (const int wrong : std::set{0, -1, right + 1}) {
      if (wrong == right) continue;
      entry({0, 0}).store(wrong);
      injector_.judge(Fault::wrong_info, operand_, fmt::format(" = {} for {}", wrong, right));
    }
  }

  FaultInjector& injector_;
  const Record& record_;
  std::size_t operand_;
  const OperandRecord& data_;
  Index last_;
  Matrix right_;
  double limit_;
};

}  // namespace

void inject_wrong_results(FaultInjector& injector, std::size_t operand) {
  ResultFaults(injector, operand).inject_all();
}

}  // namespace cuconform

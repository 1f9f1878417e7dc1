#include "harness/selftest/plants.hpp"

#include <fmt/format.h>

#include <cstring>
#include <set>

#include "harness/cases/case.hpp"
#include "harness/errors.hpp"
#include "harness/triage/control_run.hpp"

namespace cuconform {
namespace {

constexpr double times_the_limit = 100;
constexpr Index most_entries = 64;

bool check_reads(const Check& check, std::size_t operand) {
  return check.got.reads({operand, false}) || check.want.reads({operand, false});
}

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

class Planter {
 public:
  explicit Planter(const Record& record) : record_(record), run_(record), right_(run_.after) {}

  bool is_sound() { return run_.passes(); }

  std::vector<Planting> plant_all() && {
    for (operand_ = 0; operand_ < record_.operands.size(); ++operand_) {
      write_outside();
      if (data().written != Part::none) spoil_the_result();
    }
    const auto lacks = [&](Fault fault) {
      return std::ranges::count(plantings_, fault, &Planting::fault) == 0;
    };
    if (lacks(Fault::wrong_info)) plantings_.push_back({Fault::wrong_info, "", "there is no info"});
    if (lacks(Fault::write_to_input))
      plantings_.push_back({Fault::write_to_input, "", "every operand may be written"});
    return std::move(plantings_);
  }

 private:
  const OperandRecord& data() const { return record_.operands[operand_]; }
  Index last_member() const { return data().members - 1; }
  View result(Index member) { return run_.image.view(run_.after.data(), operand_, member); }

  void skip(Fault fault, std::string_view reason) {
    plantings_.push_back({fault, std::string(data().name), reason});
  }

  // Judges the change that was just made, and takes it back.
  void judge(Fault fault, std::string where = "") {
    if (run_.after == right_) return skip(fault, "the result would be the same");
    plantings_.push_back({fault, fmt::format("{}{}", data().name, where), "", !run_.passes()});
    run_.after = right_;
  }

  void flip_a_bit(Fault fault, std::byte* at, const std::string& where) {
    *at ^= std::byte{1};
    judge(fault, where);
  }

  void write_outside() {
    const View last = result(last_member());
    const Index stored = last.cols == 0 ? 0 : last.ld * (last.cols - 1) + last.rows;
    flip_a_bit(Fault::write_past_the_end, last.data + stored * size_of(last.type), "");
    flip_a_bit(Fault::write_past_the_end, result(0).data - size_of(last.type),
               ", before its start");
    if (last.ld > last.rows && last.cols > 0)
      flip_a_bit(Fault::write_to_padding, last.at(last.rows, 0), "");
    else
      skip(Fault::write_to_padding, "it has no padding");

    const auto corners = {std::pair<Index, Index>(0, 0),
                          {last.rows - 1, 0},
                          {0, last.cols - 1},
                          {last.rows - 1, last.cols - 1}};
    for (const auto& [i, j] : std::set(corners)) {
      const auto [first, end] = rows_in(data().written, last.rows, j);
      if (last.rows * last.cols > 0 && (i < first || i >= end))
        flip_a_bit(Fault::write_to_input, last.at(i, j), fmt::format("({},{})", i, j));
    }
  }

  bool reports_a_failure() {
    const auto info = std::ranges::find(record_.operands, "info", &OperandRecord::name);
    return info != record_.operands.end() &&
           largest_modulus(
               run_.image
                   .view(run_.after.data(), info - record_.operands.begin(), record_.members - 1)
                   .load()) != 0;
  }

  // The entries that the contract gives a meaning, or an even sample of them.
  std::vector<std::pair<Index, Index>> entries_of_the_result(Index member) {
    Evaluator evaluate = run_.evaluator(member);
    const Matrix meant = data().meaningful ? evaluate(*data().meaningful) : Matrix();
    std::vector<std::pair<Index, Index>> entries;
    for (Index j = 0; j < data().cols - data().spare_cols; ++j)
      for (auto [i, end] = rows_in(data().written, data().rows - data().spare_rows, j); i < end;
           ++i)
        if (!data().meaningful || (i < meant.rows() && j < meant.cols() && meant(i, j) != 0.0))
          entries.emplace_back(i, j);
    return entries;
  }

  void spoil_the_result() {
    const auto entries = entries_of_the_result(last_member());
    std::string_view no_result;
    if (data().name != "info" && reports_a_failure())
      no_result = "info says that there is no result";
    if (entries.empty()) no_result = "it has no entries";
    if (data().scratch) no_result = "the manual lets the routine leave anything in it";
    if (!no_result.empty()) {
      for (int fault = 0; fault < static_cast<int>(Fault::wrong_info); ++fault)
        skip(static_cast<Fault>(fault), no_result);
      return;
    }

    const Matrix right = result(last_member()).load();
    Matrix meant(right.rows(), right.cols(), right.complex());
    for (const auto& [i, j] : entries) meant.set(i, j, right(i, j));
    const double size = norm_1(meant) > 0 ? norm_1(meant) : 1;
    const double allowed = allowed_relative_error() * size;

    spoil_entries(entries, is_integer(data().type) ? std::max(allowed, 1.0)
                                                   : std::max(allowed, ulp_of(data().type) * size));
    spoil_members();
    change_every_entry(entries, allowed);
    if (data().name == "info") spoil_info();
  }

  // By the tightest of the checks that read the operand and allow for rounding.
  double allowed_relative_error() {
    Evaluator evaluate = run_.evaluator(last_member());
    double tightest = 0;
    for (const auto& [name, check] : record_.checks) {
      const auto holds = [&](const Expression& zero) { return evaluate(zero).integer() == 0; };
      if (!check_reads(check, operand_) || !std::ranges::all_of(check.only_if_zero, holds))
        continue;
      const double allowed = allowed_error(check, record_.type, evaluate);
      if (allowed > 0 && (tightest == 0 || allowed < tightest)) tightest = allowed;
    }
    return tightest;
  }

  View entry(Index member, Index i, Index j) {
    return {data().type, result(member).at(i, j), 1, 1, 1};
  }

  void spoil_entries(const std::vector<std::pair<Index, Index>>& entries, double limit) {
    if (is_integer(data().type)) skip(Fault::nan, "it holds integers");
    const Index count = std::min(std::ssize(entries), most_entries);
    for (Index k = 0; k < count; ++k) {
      const auto [i, j] = entries[k * (std::ssize(entries) - 1) / std::max<Index>(count - 1, 1)];
      const View one = entry(last_member(), i, j);
      const Scalar right = one.load()(0);
      const std::string where = fmt::format("({},{})", i, j);
      // Towards zero and beyond, where a narrow type has room.
      one.store(Matrix::scalar(right - std::copysign(times_the_limit * limit, right.real())));
      judge(Fault::element_off, where);
      if (is_integer(data().type)) continue;
      one.store(Matrix::scalar(NAN));
      judge(Fault::nan, where);
    }
  }

  void spoil_members() {
    const Index bytes = data().ld * data().cols * size_of(data().type);
    const auto restore = [&](Index member) {
      std::memcpy(result(member).data, run_.image.view(run_.before.data(), operand_, member).data,
                  bytes);
    };
    for (Index member = 0; member < data().members; ++member) restore(member);
    judge(Fault::unwritten);
    if (data().members == 1) {
      skip(Fault::last_member_skipped, "it is no batch");
      skip(Fault::members_swapped, "it is no batch");
      return;
    }
    restore(last_member());
    judge(Fault::last_member_skipped);
    std::swap_ranges(result(0).data, result(0).data + bytes, result(last_member()).data);
    judge(Fault::members_swapped);
  }

  void change_every_entry(const std::vector<std::pair<Index, Index>>& entries, double allowed) {
    const auto plant = [&](Fault fault, const std::function<Scalar(Scalar)>& change) {
      double largest = 0;
      for (const auto& [i, j] : entries) {
        const View one = entry(last_member(), i, j);
        const Scalar right = one.load()(0);
        if (change(right) != right) one.store(Matrix::scalar(change(right)));
        largest = std::max(largest, modulus(one.load()(0) - right));
      }
      if (largest == 0 || largest > allowed) return judge(fault);
      run_.after = right_;
      skip(fault, "the change is within the stated limit");
    };
    const int digits = lower_digits(data().type);
    if (is_integer(data().type))
      skip(Fault::lower_precision, "it holds integers");
    else if (digits == 0)
      skip(Fault::lower_precision, "no type is narrower");
    else
      plant(Fault::lower_precision, [&](Scalar z) {
        return Scalar(rounded_to_digits(z.real(), digits), rounded_to_digits(z.imag(), digits));
      });
    if (is_complex(data().type))
      plant(Fault::conjugate_dropped, [](Scalar z) { return std::conj(z); });
    else
      skip(Fault::conjugate_dropped, "it is real");
  }

  void spoil_info() {
    const View info = entry(last_member(), 0, 0);
    const auto right = static_cast<int>(info.load().integer());
    for (const int wrong : std::set{0, -1, right + 1}) {
      if (wrong == right) continue;
      info.store(wrong);
      judge(Fault::wrong_info, fmt::format(" = {} for {}", wrong, right));
    }
  }

  const Record& record_;
  ControlRun run_;
  const std::vector<std::byte> right_;
  std::size_t operand_ = 0;
  std::vector<Planting> plantings_;
};

}  // namespace

std::vector<Planting> plant_faults(const CaseId& id) {
  const Record record = Case::record(id, nullptr, std::nullopt);
  Planter planter(record);
  if (!planter.is_sound())
    throw CannotRun(fmt::format("the host control fails {} with no fault planted", id.text()));
  return std::move(planter).plant_all();
}

}  // namespace cuconform

#include "harness/triage/trigger.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>

#include "harness/execute/input_properties.hpp"
#include "harness/model/cases/case.hpp"
#include "harness/model/cases/routine_name.hpp"
#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// A family declares some checks only for some shapes and options, so several are recorded.
std::vector<CaseId> sample_cases(const Symbol& symbol) {
  CaseId square(symbol);
  for (const Axis* size : symbol.sizes()) square = square.with(*size, 2);
  std::vector<CaseId> cases{square, square.with(*symbol.axes[0], 3)};
  for (const Axis* axis : symbol.axes) {
    const Index next = axis->default_value.value_or(axis->highest) + 1;
    const Index last = axis->choices.empty() || axis == &axis::matrix
                           ? std::min(next, axis->highest)
                           : axis->highest;
    for (Index value = next; value <= last; ++value)
      if (CaseId varied = square.with(*axis, value); !varied.objection())
        cases.push_back(std::move(varied));
  }
  return cases;
}

std::vector<NamedCheck> checks_of_case(const CaseId& id) {
  try {
    return Case::record(id, nullptr, std::nullopt).contract.checks;
  } catch (const Unavailable&) {
    return {};
  }
}

// Stops once the wanted one is among them.
std::vector<std::string_view> checks_of(const std::vector<const Symbol*>& symbols,
                                        const std::string& wanted) {
  std::vector<std::string_view> names = checks_of_every_call;
  for (const Symbol* symbol : symbols) {
    if (std::ranges::count(names, wanted) > 0) return names;
    for (const CaseId& id : sample_cases(*symbol)) {
      for (const NamedCheck& check : checks_of_case(id))
        if (std::ranges::count(names, check.name) == 0) names.push_back(check.name);
      if (std::ranges::count(names, wanted) > 0) return names;
    }
  }
  return names;
}

// A key of "when", which the spellings of a routine need not all have, nor with the same values.
class AxisCondition {
 public:
  AxisCondition(const std::string& name, const JsonNode& values,
                const std::vector<const Symbol*>& symbols) {
    std::vector<const Axis*> axes;
    for (const Symbol* symbol : symbols) {
      if (const auto position = symbol->find_axis(name))
        axes.push_back(symbol->axes[*position]);
      else if (symbol->function.type && same_name(name, axis::type.name))
        axes.push_back(&axis::type);
    }
    if (axes.empty()) values.fail(unknown_name("axis", name, symbols.front()->axis_names()));
    for (const Axis* axis : axes)
      if (!values_.contains(axis)) values_.emplace(axis, ValueList::of_condition(*axis, values));
    first_ = axes.front();
    require_known_choices(values);
  }

  const ValueList& values_of(const Axis* axis) const { return values_.at(axis); }

  // A symbol without the axis has its type in its name, and any other option at the default.
  bool holds_without_the_axis(const Symbol& symbol) const {
    if (same_name(first_->name, axis::type.name)) {
      const auto type = type_in_name(symbol);
      return type && values_.at(&axis::type).contains(*type);
    }
    return first_->default_value && values_.at(first_).contains(*first_->default_value);
  }

 private:
  void require_known_choices(const JsonNode& values) const {
    std::vector<std::string_view> choices;
    for (const auto& [axis, list] : values_)
      choices.insert(choices.end(), axis->choices.begin(), axis->choices.end());
    if (choices.empty() || first_->takes_any_number) return;
    for (const JsonNode& value : values.items())
      value.here([&, text = value.text()] { position_of(first_->name, text, choices); });
  }

  std::map<const Axis*, ValueList> values_;
  const Axis* first_;
};

// The last name of a scalar stands for every number without a name too. A layout that all operands
// share also stands for that of any single one.
bool is_among(const ValueList& values, const CaseId& id, std::size_t position) {
  const Axis* axis = id.symbol().axes[position];
  const Index value = id.at(position);
  if (values.contains(value)) return true;
  if (axis->takes_any_number) return value > axis->highest && values.contains(axis->highest);
  return std::ranges::any_of(id.symbol().axes, [&](const Axis* own) {
    return own->adds_to == axis && values.contains(value + id.value(*own));
  });
}

bool chooses_the_values(const Axis& axis) {
  return &axis == &axis::scale || &axis == &axis::plant || takes_matrix_classes(axis);
}

std::optional<double> ceiling_at(const JsonNode& trigger, std::string_view key) {
  const auto node = trigger.find(key);
  if (!node) return std::nullopt;
  if (node->number() <= 0) node->fail("it must be above 0");
  return node->number();
}

}  // namespace

std::vector<const Symbol*> Trigger::symbols_named_in(const JsonNode& node) {
  if (!node.find("routines")) return symbols_in(node.at("symbols"));
  std::vector<const Symbol*> symbols;
  if (const auto globs = node.find("symbols")) symbols = symbols_in(*globs);
  for (const JsonNode& glob : node.items_at("routines"))
    std::ranges::copy(glob.here([text = glob.text()] { return spellings_of(text); }),
                      std::back_inserter(symbols));
  if (symbols.empty()) node.at("routines").fail("the list is empty");
  return symbols;
}

Trigger::Trigger(const JsonNode& node) {
  node.allow_keys({"routines", "symbols", "when", "input", "checks", "symptom", "allows",
                   "max_ratio", "max_error", "max_share"});
  const auto symbols = symbols_named_in(node);
  checks_ = node.at("checks").texts();
  for (const std::string& check : checks_)
    node.at("checks").here([&] { position_of("check", check, checks_of(symbols, check)); });
  read_conditions(node, symbols);
  read_harm(node);
}

void Trigger::read_conditions(const JsonNode& node, const std::vector<const Symbol*>& symbols) {
  for (const Symbol* symbol : symbols) conditions_[symbol];
  for (const auto& [name, values] : node.members_at("when")) {
    const AxisCondition condition(name, values, symbols);
    for (auto each = conditions_.begin(); each != conditions_.end();) {
      auto& [symbol, conditions] = *each;
      const auto position = symbol->find_axis(name);
      if (position) conditions.push_back({*position, condition.values_of(symbol->axes[*position])});
      const bool can_hold = position ? conditions.back().values.size() > 0
                                     : condition.holds_without_the_axis(*symbol);
      each = can_hold ? std::next(each) : conditions_.erase(each);
    }
  }
  for (const auto& [name, range] : node.members_at("input")) {
    range.allow_keys({"from", "to"});
    const auto from = range.find("from");
    const auto to = range.find("to");
    const auto property =
        range.here([&text = name] { return position_of("property", text, input_property_names); });
    input_.push_back({std::string(input_property_names[property]),
                      from ? from->integer() : std::numeric_limits<Index>::min(),
                      to ? to->integer() : std::numeric_limits<Index>::max()});
  }
}

void Trigger::read_harm(const JsonNode& node) {
  if (const auto symptoms = node.find("symptom")) symptoms_ = symptoms->texts();
  allowed_ = symptoms_;
  for (const JsonNode& each : node.items_at("allows"))
    allowed_.emplace_back(symptom::total[each.here(
        [text = each.text()] { return position_of("symptom", text, symptom::total); })]);
  max_ratio_ = ceiling_at(node, "max_ratio");
  max_error_ = ceiling_at(node, "max_error");
  max_share_ = ceiling_at(node, "max_share");
  if (max_share_ > 1.0) node.at("max_share").fail("a share is at most 1; write 25% as 0.25");
}

bool Trigger::covers(const CaseId& id) const {
  const auto found = conditions_.find(&id.symbol());
  return found != conditions_.end() &&
         std::ranges::all_of(found->second, [&](const Condition& condition) {
           return is_among(condition.values, id, condition.axis);
         });
}

bool Trigger::covers_on_some_input(const CaseId& id) const {
  const auto found = conditions_.find(&id.symbol());
  return found != conditions_.end() &&
         std::ranges::all_of(found->second, [&](const Condition& condition) {
           return chooses_the_values(*id.symbol().axes[condition.axis]) ||
                  is_among(condition.values, id, condition.axis);
         });
}

bool Trigger::covers(const InputProperties& input) const {
  return std::ranges::all_of(input_, [&](const Bounds& bounds) {
    const auto measured = input.find(bounds.property);
    return measured != input.end() && bounds.from <= measured->second &&
           measured->second <= bounds.to;
  });
}

bool Trigger::resembles(const Failure& failure) const {
  const auto shown = [&](const std::string& name) { return has_name(failure.symptoms, name); };
  // What the manual permits is taken for a bug only where an entry names it.
  if (failure.unpromised && std::ranges::none_of(allowed_, shown)) return false;
  return has_name(checks_, failure.check) && std::ranges::all_of(symptoms_, shown) &&
         covers(failure.input);
}

bool Trigger::explains(const Failure& failure) const {
  if (!resembles(failure)) return false;
  for (const std::string_view total : symptom::total)
    if (has_name(failure.symptoms, total)) return has_name(allowed_, total);
  return (!max_ratio_ || failure.ratio <= *max_ratio_) &&
         (!max_error_ || failure.error <= *max_error_);
}

bool Trigger::kills_the_worker() const {
  return has_name(checks_, crash_check) || has_name(checks_, timeout_check);
}

bool Trigger::overruns_a_workspace() const { return has_name(checks_, "workspace-guard"); }

std::set<std::string> Trigger::symbols() const {
  std::set<std::string> names;
  for (const auto& [symbol, conditions] : conditions_) names.insert(symbol->name());
  return names;
}

}  // namespace cuconform

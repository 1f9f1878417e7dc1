#include "harness/triage/shared_traits.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <set>

namespace cuconform {
namespace {

constexpr double chance_allowed = 0.05;
// A longer list tells a reader nothing.
constexpr std::size_t most_names_to_list = 12;

struct Trait {
  std::string text;
  std::function<bool(const CaseId&)> holds;
  const Axis* set_on = nullptr;  // if it is a set of names, which was one among many possible
  Index set_size = 0;
};

double log_binomial(Index n, Index k) {
  const auto log_factorial = [](Index x) { return std::lgamma(static_cast<double>(x + 1)); };
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

template <class Cases>
std::set<Index> values_on(const Axis& axis, const Cases& cases) {
  std::set<Index> values;
  for (const auto& id : cases) values.insert(std::invoke(&CaseId::value, id, axis));
  return values;
}

// The axes that mean something in every one of the cases.
std::vector<const Axis*> telling_axes(const std::vector<CaseId>& cases) {
  std::vector<const Symbol*> symbols;
  for (const CaseId& id : cases)
    if (std::ranges::count(symbols, &id.symbol()) == 0) symbols.push_back(&id.symbol());
  std::vector<const Axis*> axes = symbols[0]->axes;
  std::erase_if(axes, [&](const Axis* axis) {
    const auto lacks = [&](const Symbol* symbol) { return !CaseId(*symbol).has(*axis); };
    return axis == &axis::seed || axis == &axis::member || axis == &axis::bad ||
           std::ranges::any_of(symbols, lacks);
  });
  return axes;
}

using Measure = std::function<Index(const CaseId&)>;

void add_bounds(const std::string& name, const Measure& measure, const std::vector<CaseId>& failing,
                std::vector<Trait>& traits) {
  const Index least = measure(std::ranges::min(failing, {}, measure));
  const Index most = measure(std::ranges::max(failing, {}, measure));
  const auto add = [&](const char* relation, Index bound, auto compare) {
    traits.push_back({fmt::format("{}{}{}", name, relation, bound),
                      [=](const CaseId& id) { return compare(measure(id), bound); }});
  };
  if (least == most) {
    add("=", least, std::equal_to());
  } else {
    add(" ≥ ", least, std::greater_equal());
    add(" ≤ ", most, std::less_equal());
  }
}

Trait set_of_names(const Axis& axis, const std::set<Index>& values) {
  std::vector<std::string> names(values.size());
  std::ranges::transform(values, names.begin(), [&](Index value) { return axis.text(value); });
  return {fmt::format("{}={}", axis.name, fmt::join(names, "|")),
          [&axis, values](const CaseId& id) { return values.contains(id.value(axis)); }, &axis,
          std::ssize(values)};
}

// Tall, wide and empty matrices.
void add_shapes(const Axis* first, const Axis* second, const std::vector<CaseId>& failing,
                std::vector<Trait>& traits) {
  for (const auto& [less, more] : {std::pair{first, second}, {second, first}}) {
    const auto holds = [a = less, b = more](const CaseId& id) {
      return id.value(*a) < id.value(*b);
    };
    if (std::ranges::all_of(failing, holds))
      traits.push_back({fmt::format("{} < {}", less->name, more->name), holds});
  }
  add_bounds(
      fmt::format("min({},{})", first->name, second->name),
      [=](const CaseId& id) { return std::min(id.value(*first), id.value(*second)); }, failing,
      traits);
}

// All that the failures have in common, telling or not, in the order of the case id.
std::vector<Trait> common_traits(const std::vector<CaseId>& failing) {
  const auto axes = telling_axes(failing);
  std::vector<Trait> traits;
  for (auto each = axes.begin(); each != axes.end(); ++each) {
    const Axis* axis = *each;
    if (axis->choices.empty())
      add_bounds(
          std::string(axis->name), [=](const CaseId& id) { return id.value(*axis); }, failing,
          traits);
    else if (const auto values = values_on(*axis, failing); values.size() <= most_names_to_list)
      traits.push_back(set_of_names(*axis, values));
    // The sizes come first.
    for (auto before = axes.begin(); before != each && !axis->default_value; ++before)
      add_shapes(*before, axis, failing, traits);
  }
  return traits;
}

// That so many cases, drawn blindly from the failing and the passing ones, all have the trait.
double log_chance(const Trait& trait, const std::vector<CaseId>& failing,
                  const std::vector<const CaseId*>& passing) {
  const Index failures = std::ssize(failing);
  const Index alike =
      std::ranges::count_if(passing, [&](const CaseId* id) { return trait.holds(*id); });
  double chance = log_binomial(alike + failures, failures) -
                  log_binomial(std::ssize(passing) + failures, failures);
  if (trait.set_on) {
    auto tried = values_on(*trait.set_on, passing);
    tried.merge(values_on(*trait.set_on, failing));
    chance += log_binomial(std::ssize(tried), trait.set_size);
  }
  return chance;
}

}  // namespace

std::string SharedTraits::text() const {
  if (conditions.empty())
    return passing_alike == 0 ? "no case of these symbols passes"
                              : "nothing that passing cases lack";
  return fmt::format("only {}; {} such case{}", fmt::join(conditions, ", "),
                     passing_alike == 0 ? "no" : std::to_string(passing_alike),
                     passing_alike > 1 ? "s pass" : " passes");
}

SharedTraits shared_traits(const std::vector<CaseId>& failing, std::vector<const CaseId*> passing) {
  const std::vector<Trait> traits = common_traits(failing);
  // The most telling first, and the next among what that leaves: axes go together in the tables'
  // rows, and one cause must not be named twice.
  std::set<std::size_t> chosen;
  while (!traits.empty()) {
    std::vector<double> chances(traits.size());
    std::ranges::transform(traits, chances.begin(),
                           [&](const Trait& trait) { return log_chance(trait, failing, passing); });
    const std::size_t best = std::ranges::min_element(chances) - chances.begin();
    // The best of many looks telling by luck more often than one alone.
    const auto rivals = std::ranges::count_if(chances, [](double chance) { return chance < 0; });
    if (rivals == 0 || chances[best] > std::log(chance_allowed / static_cast<double>(rivals)))
      break;
    chosen.insert(best);
    std::erase_if(passing, [&](const CaseId* id) { return !traits[best].holds(*id); });
  }
  SharedTraits shared{.passing_alike = std::ssize(passing)};
  for (const std::size_t position : chosen) shared.conditions.push_back(traits[position].text);
  return shared;
}

}  // namespace cuconform

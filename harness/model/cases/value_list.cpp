#include "harness/model/cases/value_list.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/model/text/names.hpp"

namespace cuconform {

ValueList::ValueList(const Axis& axis, const JsonNode& node, const NamedLists& lists) {
  add(axis, node, lists, 0);
}

ValueList ValueList::of_condition(const Axis& axis, const JsonNode& node) {
  if (node.items().empty()) node.fail("the list is empty");
  ValueList list;
  for (const JsonNode& item : node.items()) {
    const auto is_named = [&](std::string_view choice) { return same_name(choice, item.text()); };
    if (item.is_object())
      list.add_range(axis, item, true);
    else if (axis.choices.empty() || axis.takes_any_number || item.is_list() ||
             std::ranges::any_of(axis.choices, is_named))
      list.add(axis, item, {}, 0);
  }
  return list;
}

void ValueList::add(const Axis& axis, const JsonNode& node, const NamedLists& lists, int depth) {
  if (depth > 40) node.fail("a named list contains itself");
  if (node.is_object()) {
    add_range(axis, node, false);
  } else if (node.is_list()) {
    const auto items = node.items();
    if (items.empty()) node.fail("the list is empty");
    for (const JsonNode& item : items) add(axis, item, lists, depth + 1);
  } else if (const std::string text = node.text(); text.starts_with('@')) {
    std::vector<std::string_view> names;
    for (const auto& [name, list] : lists) names.emplace_back(name);
    const auto follow = [&] {
      add(axis, lists[position_of("list", text.substr(1), names)].second, lists, depth + 1);
    };
    // The place to mend is where the table uses the list, so name that one too.
    depth < 2 ? node.here(follow) : follow();
  } else {
    add_run(node, node.here([&] { return axis.parse(text); }), 1, 1);
  }
}

void ValueList::add_range(const Axis& axis, const JsonNode& node, bool open_ends) {
  if (!axis.choices.empty())
    node.fail(fmt::format("{} takes {}, not a range", axis.name,
                          axis.takes_any_number ? "single values" : "names"));
  node.allow_keys({"from", "to", "step", "per_octave", "plus"});
  const auto bound = [&](std::string_view key, Index open_end) {
    if (open_ends && !node.find(key)) return open_end;
    const JsonNode value = node.at(key);
    return value.here([&, text = value.text()] { return axis.parse(text); });
  };
  const Index from = bound("from", axis.lowest);
  const Index to = bound("to", axis.highest);
  const auto step_node = node.find("step");
  const Index step = step_node ? step_node->integer() : 1;
  if (to < from || step < 1) node.fail("a range needs from <= to, and a step of at least 1");
  const auto per_octave = node.find("per_octave");
  if (!per_octave) {
    add_steps(axis, node, from, to, step);
    return;
  }
  if (per_octave->integer() < 1 || from < 1 || to > largest_wide_size || step > to)
    per_octave->fail("it must be at least 1, in a range of sizes that starts at 1 or more");
  for (Index first = from; first <= to;) {
    const Index longer = std::max<Index>(first / per_octave->integer() / step, 1) * step;
    const Index last = first + (std::min(2 * first - 1, to) - first) / longer * longer;
    add_steps(axis, node, first, last, longer);
    first = last + longer;
  }
}

void ValueList::add_steps(const Axis& axis, const JsonNode& node, Index from, Index to,
                          Index step) {
  const Index count = (to - from) / step + 1;
  const auto remainders = node.items_at("plus");
  if (remainders.empty()) add_run(node, from, step, count);
  for (const JsonNode& remainder : remainders) {
    const Index plus = remainder.integer();
    if (plus < axis.lowest - from || (node.find("to") && plus > axis.highest - to))
      remainder.fail(fmt::format("adding this number puts {} outside its range", axis.name));
    add_run(node, from + plus, step, count);
  }
}

void ValueList::add_run(const JsonNode& node, Index first, Index step, Index count) {
  if (runs_.size() >= 100'000) node.fail("the list has more items than the limit of 100000");
  runs_.push_back({size_, first, step, count});
  if (__builtin_add_overflow(size_, count, &size_)) node.fail("the list has too many values");
}

Index ValueList::operator[](Index position) const {
  const Run& run = *std::prev(std::ranges::upper_bound(runs_, position, {}, &Run::position));
  return run.first + (position - run.position) * run.step;
}

bool ValueList::contains(Index value) const {
  return std::ranges::any_of(runs_, [&](const Run& run) {
    const Index distance = value - run.first;
    return distance >= 0 && distance % run.step == 0 && distance / run.step < run.count;
  });
}

}  // namespace cuconform

#include "harness/triage/entry_writer.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace cuconform {

void SeenOn::add(const CaseId& id, const Failure& failure) {
  symbols_.insert(id.symbol().name());
  for (const Axis* axis : id.symbol().axes)
    if (axis != &axis::seed && axis != &axis::member && axis != &axis::bad)
      values_[axis].insert(id.value(*axis));
  if (!id.data().empty())
    for (const auto& [property, value] : failure.input) measures_[property].insert(value);
}

Json SeenOn::trigger(const Symbol& symbol, const std::string& check,
                     const std::vector<std::string>& symptoms) const {
  Json trigger{{"symbols", symbols_}};
  for (const Axis* axis : symbol.axes)
    if (values_.contains(axis))
      for (const Index value : values_.at(axis))
        trigger["when"][std::string(axis->name)].push_back(
            axis->choices.empty() ? Json(value) : Json(axis->text(value)));
  for (const auto& [property, values] : measures_)
    trigger["input"][property] = {{"from", *values.begin()}, {"to", *values.rbegin()}};
  trigger["checks"] = check;
  if (!symptoms.empty()) trigger["symptom"] = symptoms;
  return trigger;
}

Json seen_in(const Environment& environment, Library library) {
  return Json::array({Json{{"version", environment.platform().versions.at(library).text()},
                           {"cuda", environment.toolkit()},
                           {"gpu", environment.platform().gpu}}});
}

std::string entry_text(const Json& entry) {
  std::vector<std::string> members;
  for (const auto& [key, value] : entry.items()) {
    std::string text = json_text(value);
    if (key == "triggers") {
      std::vector<std::string> triggers(value.size());
      std::ranges::transform(value, triggers.begin(),
                             [](const Json& each) { return json_text(each); });
      text = fmt::format("[\n    {}\n  ]", fmt::join(triggers, ",\n    "));
    }
    members.push_back(fmt::format("  \"{}\": {}", key, text));
  }
  return fmt::format("{{\n{}\n}}\n", fmt::join(members, ",\n"));
}

}  // namespace cuconform

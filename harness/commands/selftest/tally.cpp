#include "harness/commands/selftest/tally.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/model/text/json_file.hpp"
#include "harness/render/document/document.hpp"

namespace cuconform {
namespace {

std::string_view name_of(Fault fault) { return fault_names.at(static_cast<std::size_t>(fault)); }

// Of one kind of fault, or of all.
FaultTally sum_of(std::span<const SymbolTally> tallies, std::optional<std::size_t> kind = {}) {
  FaultTally sum;
  for (const SymbolTally& tally : tallies)
    for (std::size_t i = 0; i < fault_names.size(); ++i) {
      if (kind.value_or(i) != i) continue;
      sum.planted += tally.faults.at(i).planted;
      sum.caught += tally.faults.at(i).caught;
      sum.on_the_device_too += tally.faults.at(i).on_the_device_too;
      for (const auto& [reason, operands] : tally.faults.at(i).not_applicable)
        sum.not_applicable[reason].insert(tally.symbol);
    }
  return sum;
}

Json counts_json(const FaultTally& tally) {
  return {{"planted", tally.planted}, {"caught", tally.caught}};
}

Json symbol_json(const SymbolTally& tally) {
  Json symbol = counts_json(sum_of({&tally, 1}));
  symbol["cases"] = tally.cases;
  for (std::size_t i = 0; i < fault_names.size(); ++i) {
    Json& kind = symbol["kinds"][std::string(fault_names.at(i))] = counts_json(tally.faults.at(i));
    kind["not_applicable"] = Json::array();
    for (const auto& [reason, operands] : tally.faults.at(i).not_applicable)
      kind["not_applicable"].push_back({{"reason", reason}, {"operands", operands}});
  }
  return symbol;
}

std::string caught_of_planted(const FaultTally& tally) {
  return tally.planted == 0 ? "n/a" : fmt::format("{}/{}", tally.caught, tally.planted);
}

}  // namespace

void SymbolTally::add(const CaseId& id, const std::vector<InjectedFault>& injected) {
  cases.push_back(id.text());
  for (const InjectedFault& injection : injected) count(cases.back(), injection);
}

void SymbolTally::count(const std::string& id, const InjectedFault& injection) {
  FaultTally& tally = faults.at(static_cast<std::size_t>(injection.fault));
  if (!injection.not_applicable.empty()) {
    auto& operands = tally.not_applicable[injection.not_applicable];
    if (!injection.where.empty()) operands.insert(injection.where);
    return;
  }
  ++tally.planted;
  if (injection.on_the_device_too) ++tally.on_the_device_too;
  if (injection.caught)
    ++tally.caught;
  else
    survivors.emplace_back(id, injection);
}

std::string tallies_json(const std::vector<SymbolTally>& tallies, const std::string& device) {
  Json json{{"format", 1}, {"symbols", tallies.size()}};
  json.update(counts_json(sum_of(tallies)));
  json["device"] = {{"name", device}, {"planted", sum_of(tallies).on_the_device_too}};
  for (std::size_t i = 0; i < fault_names.size(); ++i)
    json["kinds"][std::string(fault_names.at(i))] = counts_json(sum_of(tallies, i));
  Json survivors = Json::array();
  Json by_symbol = Json::object();
  for (const SymbolTally& tally : tallies) {
    for (const auto& [id, injection] : tally.survivors)
      survivors.push_back(
          {{"case", id}, {"kind", name_of(injection.fault)}, {"where", injection.where}});
    by_symbol[tally.symbol] = symbol_json(tally);
  }
  json["survivors"] = std::move(survivors);
  json["by_symbol"] = std::move(by_symbol);
  return json_text(json, 2) + '\n';
}

// The totals come last, where a thousand symbols do not push them off the screen.
std::string tallies_text(const std::vector<SymbolTally>& tallies, const std::string& device) {
  Table symbols{.head = cells({"caught/planted"})};
  for (const std::string_view name : fault_names) symbols.head.push_back({std::string(name)});
  std::string survivors;
  for (const SymbolTally& tally : tallies) {
    CellList& row = symbols.rows.emplace_back(cells({tally.symbol}));
    for (const FaultTally& fault : tally.faults) row.push_back({caught_of_planted(fault)});
    for (const auto& [id, injection] : tally.survivors)
      survivors +=
          fmt::format("survived: {} in {} of {}\n", name_of(injection.fault), injection.where, id);
  }

  Table kinds{.head =
                  cells({"kind", "caught/planted", "not applicable to some operand (symbols)"})};
  for (std::size_t i = 0; i < fault_names.size(); ++i) {
    const FaultTally sum = sum_of(tallies, i);
    kinds.rows.push_back(cells({std::string(fault_names.at(i)), caught_of_planted(sum), ""}));
    for (const auto& [reason, of_symbols] : sum.not_applicable) {
      if (!kinds.rows.back()[2].text.empty()) kinds.rows.emplace_back(3);
      kinds.rows.back()[2].text = fmt::format("{} ({})", reason, of_symbols.size());
    }
  }
  const FaultTally all = sum_of(tallies);
  return fmt::format(
      "{}\n{}\n{}The kernels that check large cases had to catch {} of the faults too, on the "
      "{}.\nHost control, {} symbol{}: {} of {} planted faults were caught.\n",
      terminal_table(symbols), terminal_table(kinds), survivors, all.on_the_device_too, device,
      tallies.size(), tallies.size() == 1 ? "" : "s", all.caught, all.planted);
}

}  // namespace cuconform

#include "harness/commands/repro/draft_entry.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <nlohmann/json.hpp>

#include "harness/model/cases/stored_input.hpp"
#include "harness/triage/entry_writer.hpp"

namespace cuconform {
namespace {

// Well inside the size that a JSON file may have.
constexpr Index most_pinned_entries = 20'000;

Json triggers_of(const Investigation& found, const Subject& subject) {
  std::map<std::tuple<std::string, std::vector<std::string>, bool>, SeenOn> kinds;
  const auto add = [&](const Trial& trial) {
    for (const Failure& failure : trial.outcome.failures)
      if (subject.kind_of(trial, failure).bug.empty())
        kinds[{failure.check, failure.symptoms, trial.probe.id.data().empty()}].add(trial.probe.id,
                                                                                    failure);
  };
  add(found.original);
  add(found.reported());
  for (const Neighbour& neighbour : found.neighbours)
    if (neighbour.same_failure) add(neighbour.trial);
  Json triggers = Json::array();
  for (const auto& [kind, seen] : kinds)
    triggers.push_back(
        seen.trigger(found.reported().probe.id.symbol(), std::get<0>(kind), std::get<1>(kind)));
  return triggers;
}

Json rows_of(const Matrix& a) {
  Json rows = Json::array();
  for (Index i = 0; i < a.rows(); ++i)
    for (Index j = 0; j < a.cols(); ++j)
      rows[i].push_back(a.complex() ? Json{a(i, j).real(), a(i, j).imag()} : Json(a(i, j).real()));
  return rows;
}

// Null if JSON cannot hold it.
Json data_of(const StoredInput& input) {
  Json data;
  Index entries = 0;
  for (const auto& [operand, members] : input) {
    if (members.packed) return {};
    for (const Matrix& a : members.plain) {
      entries += a.rows() * a.cols();
      if (entries > most_pinned_entries || a.parts().empty() || !std::isfinite(largest_modulus(a)))
        return {};
      data[operand].push_back(rows_of(a));
    }
  }
  return data;
}

}  // namespace

std::string draft_entry(const Investigation& found, const Subject& subject) {
  const auto& [id, input, timed, only_asks] = found.reported().probe;
  const Library library = id.symbol().function.library();
  const std::string text = id.text();
  Json entry =
      new_entry(fmt::format("{}-{}-{:06x}", id.symbol().family, found.result.check,
                            XXH3_64bits(text.data(), text.size()) >> 40),
                fmt::format("{} fails the {} check", id.symbol().name(), found.result.check),
                library, triggers_of(found, subject), found.environment);
  const Json data = is_content_name(id.data()) ? data_of(*input) : Json();
  if (!data.is_null()) entry["data"][id.data()] = data;
  // A pinned case runs in every quick tier, which a hang must not.
  if ((!is_content_name(id.data()) || !data.is_null()) && found.result.check != timeout_check)
    entry["pinned"] = Json::array({text});
  entry["reproducer"] = "repro.cpp";
  return "// A draft. Give it an id, a title and a workaround of your own. Then sweep the "
         "reproducer,\n"
         "// and replace the cases listed here by the property that makes a call fail.\n" +
         entry_text(entry);
}

}  // namespace cuconform

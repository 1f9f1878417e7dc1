// What is about the user's own work: a workload, and any data that the report shows.
#include <fmt/format.h>

#include "harness/commands/report/sections.hpp"
#include "harness/render/workload_output.hpp"

namespace cuconform {
namespace {

// A finding's message quotes entries of the result, and of what it should have been.
bool quotes_users_data(const RunSummary& run) {
  return std::ranges::any_of(run.findings, [&](const Finding& finding) {
    return was_executed(finding.verdict) &&
           (run.settings.is_on_users_data() ||
            finding.example.find("data=input-") != std::string::npos);
  });
}

}  // namespace

Section workload_section(const Evidence& evidence) {
  Section section{"Your workload"};
  for (const RunSummary& run : evidence.runs) {
    if (!run.workload || (run.settings.explores && run.workload->those(CallResult::wrong).empty()))
      continue;
    const auto comparison = std::ranges::find_if(evidence.comparisons, [&](const Comparison& each) {
      return &each.now == &run && each.workload;
    });
    const bool compared = comparison != evidence.comparisons.end();
    section.blocks.emplace_back(fmt::format(
        "This is {} on {}{}.", run.workload->name, evidence.name_of(run),
        compared ? ", against " + comparison->base.label() : ", which has no baseline"));
    std::ranges::move(
        workload_blocks(run, compared ? &*comparison->workload : nullptr, evidence.known.bugs),
        std::back_inserter(section.blocks));
  }
  if (!section.blocks.empty())
    section.blocks.emplace_back(
        "A workload is tried on generated inputs, so its part of this report shows the sizes, "
        "options and counts of your program's calls, and none of their data. A fault that needs "
        "certain values can escape it, but cuconform audit checks your own values.");
  return section;
}

std::string warning_about_users_data(const Evidence& evidence) {
  for (const Environs& column : evidence.columns)
    for (const RunSummary* run : column.runs)
      if (quotes_users_data(*run))
        return "This report includes values from your own data, because its findings quote entries "
               "of the results. Read them before you send it to anyone.";
  return "";
}

}  // namespace cuconform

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

// Exploring adds nothing to what the gate says, unless it finds a fault.
bool tells_of_a_workload(const RunSummary& run) {
  return run.workload &&
         (!run.settings.explores || !run.its_workload().those(CallResult::wrong).empty());
}

const WorkloadChange* workload_change_in(const Comparison* comparison) {
  if (!comparison || !comparison->workload) return nullptr;
  return &*comparison->workload;
}

}  // namespace

std::string workloads_as_text(const Evidence& evidence) {
  std::string text;
  for (const RunSummary& run : evidence.runs)
    if (tells_of_a_workload(run)) {
      const Comparison* comparison = evidence.comparison_of_workload(run);
      text += workload_text(run, workload_change_in(comparison), evidence.known.bugs, false);
    }
  return text;
}

Section workload_section(const Evidence& evidence) {
  Section section{"Your workload"};
  for (const RunSummary& run : evidence.runs) {
    if (!tells_of_a_workload(run)) continue;
    const Comparison* comparison = evidence.comparison_of_workload(run);
    section.blocks.emplace_back(
        fmt::format("The workload {} ran on {}. {}", run.its_workload().name, evidence.name_of(run),
                    comparison ? fmt::format("Its baseline is {}.", comparison->base.label())
                               : "It has no baseline."));
    std::ranges::move(workload_blocks(run, workload_change_in(comparison), evidence.known.bugs),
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

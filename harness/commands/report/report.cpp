#include "harness/commands/report/report.hpp"

#include <fmt/format.h>

#include <iostream>

#include "harness/commands/report/decision.hpp"
#include "harness/commands/report/sections.hpp"
#include "harness/model/text/names.hpp"
#include "harness/render/progress.hpp"

namespace cuconform {
namespace {

Renderer renderer_for(const std::filesystem::path& file) {
  const std::string extension = file.extension();
  if (has_name({".html", ".htm"}, extension)) return html_page;
  if (has_name({".md", ".markdown"}, extension)) return markdown_page;
  throw UsageError(fmt::format("--out {}: the name must end in .html or .md", file.string()));
}

}  // namespace

ExitStatus write_report(const ReportOptions& options) {
  std::ranges::for_each(options.files, renderer_for);
  const Evidence evidence(options);
  const Decision decision = decide(evidence, options.missing, options.thresholds);
  Document document{
      decision.headline,
      decision.mark,
      {workload_section(evidence), verdict_section(decision, evidence, options.thresholds)}};
  const std::string warning = warning_about_users_data(evidence);
  if (!warning.empty())
    document.sections.insert(document.sections.begin(),
                             {"Private data", {CellList{{warning, Mark::known}}}});
  // It is for a CI step's summary, which may have 1 MiB, and there are about fifteen tables.
  document.most_markdown_bytes_a_table = 64'000;
  if (!evidence.runs.empty())
    document.sections.insert(
        document.sections.end(),
        {map_section(evidence), findings_section(evidence), changes_section(evidence),
         bugs_section(evidence), ratios_section(evidence),
         timing_section(evidence, options.thresholds.time),
         coverage_section(evidence, options.missing), environment_section(evidence)});

  for (const std::filesystem::path file : options.files) {
    write_document(file, document, renderer_for(file));
    std::cout << file.string() << '\n' << std::flush;
  }
  say(decision.headline);
  if (const std::string text = workloads_as_text(evidence); !text.empty()) say(text);
  for (const Cell& verdict : {decision.correctness, decision.speed}) say(verdict.text);
  for (const Cell& reason : decision.reasons) say("  " + reason.text);
  if (!warning.empty()) say(warning);
  return decision.status;
}

}  // namespace cuconform

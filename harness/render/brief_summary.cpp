#include "harness/render/brief_summary.hpp"

#include <fmt/format.h>

#include "harness/model/text/counted.hpp"
#include "harness/render/document/document.hpp"
#include "harness/render/screen.hpp"
#include "harness/render/terminal.hpp"

namespace cuconform {
namespace {

// A run prints its folder after the summary, and may print a few lines more.
constexpr std::ptrdiff_t summary_lines = screen_lines - 5;

std::string known_bugs_by_harm(const RunSummary& summary, const std::vector<KnownBug>& bugs) {
  std::map<Harm, std::pair<Index, Index>> bugs_and_cases;
  for (const KnownBug& bug : bugs) {
    const auto state = summary.known_bugs.find(bug.id);
    if (state == summary.known_bugs.end() || state->second != "present") continue;
    auto& [present, cases] = bugs_and_cases[bug.harm];
    ++present;
    for (const Finding& finding : summary.findings)
      if (finding.verdict == Verdict::known && finding.bug == bug.id) cases += finding.cases;
  }
  Table table{"Known bugs that are present, by harm"};
  for (const auto& [harm, counts] : bugs_and_cases)
    table.rows.push_back(cells({std::string(name_of(harm)), counted(counts.first, "bug"),
                                counted(counts.second, "case")}));
  return terminal_table(table);
}

// Those that decide the exit status, and a failure without an excuse before one with.
std::vector<const Finding*> deciding_findings(const RunSummary& summary) {
  const bool is_users_own = summary.settings.is_users_own();
  std::vector<const Finding*> unexcused;
  std::vector<const Finding*> excused;
  for (const Finding& finding : summary.findings)
    if (fails_the_run(finding.verdict, false) || finding.verdict == Verdict::error)
      unexcused.push_back(&finding);
    else if (fails_the_run(finding.verdict, summary.settings.strict) ||
             (is_users_own && finding.verdict != Verdict::differs))
      excused.push_back(&finding);
  unexcused.insert(unexcused.end(), excused.begin(), excused.end());
  return unexcused;
}

std::string findings_left_out(std::span<const Finding* const> findings) {
  if (findings.empty()) return "";
  Counts counts;
  std::set<std::string> families;
  for (const Finding* finding : findings) {
    counts[finding->verdict] += finding->cases;
    families.insert(finding->family);
  }
  return fmt::format("\nNot shown: {} ({})\n{}", counted(std::ssize(findings), "more finding"),
                     counts.text(),
                     field_line("families", fmt::format("{}", fmt::join(families, " "))));
}

}  // namespace

std::string summary_on_one_screen(const RunSummary& summary, const std::vector<KnownBug>& bugs,
                                  const std::filesystem::path& run_folder) {
  if (std::string whole = summary_text(summary, bugs); lines_in(whole) < summary_lines)
    return whole;

  std::string text = "\nCases: " + summary.counts.text() + '\n';
  const std::string timing = timing_line(summary);
  const std::string ending =
      fmt::format("{}{}\nTo see every family, finding and known bug: {} show {}\n{}",
                  known_bugs_by_harm(summary, bugs), timing.empty() ? "" : timing + '\n',
                  program_name(), shell_word(run_folder), closing_text(summary));
  const std::vector<const Finding*> findings = deciding_findings(summary);
  std::vector<std::string> blocks;
  blocks.reserve(findings.size());
  for (const Finding* finding : findings) blocks.push_back(finding_text(*finding, summary, bugs));
  const std::size_t shown = blocks_that_fit(
      blocks, summary_lines - 1 - lines_in(text + findings_left_out(findings) + ending));
  for (std::size_t i = 0; i < shown; ++i) text += blocks[i];
  return text + findings_left_out(std::span(findings).subspan(shown)) + ending;
}

}  // namespace cuconform

#include "harness/commands/hunt/summary.hpp"

#include <fmt/format.h>

#include "harness/model/text/counted.hpp"
#include "harness/render/screen.hpp"
#include "harness/render/terminal.hpp"
#include "harness/results/store/kernel_log.hpp"

namespace cuconform {
namespace {

// The lines around the findings that are not counted below: the folder, and what is left out.
constexpr std::ptrdiff_t spare_lines = 8;

std::string smallest_text(const Cause& cause) {
  constexpr std::array remarks{"", " (shrinking ran out of time)",
                               " (it did not fail again by itself)", " (it was not shrunk)"};
  return cause.example.id + remarks.at(static_cast<std::size_t>(cause.shrinking));
}

std::string cause_text(const Cause& cause, const RunSummary& run) {
  const CaseResult& example = cause.example;
  const auto retried = std::ranges::find(run.findings, example.id, &Finding::example);
  const bool has_repeats = retried != run.findings.end() && retried->repeats;
  return fmt::format("\n{}: {} {}, {}\n", name_of(example.verdict), example.family, example.check,
                     counted(cause.cases, "case")) +
         field_line("symbols", some_names({cause.symbols.begin(), cause.symbols.end()}, 4)) +
         field_line("smallest", smallest_text(cause)) +
         field_line("needs", fmt::format("{}", fmt::join(cause.needs_text(), ", "))) +
         field_line("seen", example.message) +
         field_line("repeats", has_repeats ? retried->repeats.value_or(Repeats()).text() : "") +
         commands_text({.verdict = example.verdict, .example = example.id}, run);
}

std::string nearest_pass_text(const RunSummary& run) {
  const CaseResult* nearest = nullptr;
  const auto nearness = [](const CaseResult& pass) { return pass.ratio / pass.limit; };
  for (const auto& [name, symbol] : run.symbols)
    if (nearness(symbol.closest) > (nearest ? nearness(*nearest) : 0)) nearest = &symbol.closest;
  if (!nearest) return "";
  return fmt::format("{}, at {:.0f}% of the limit of the {} check", nearest->id,
                     100 * nearness(*nearest), nearest->check);
}

std::string extent_text(const RunSummary& run, const HuntFile& hunt) {
  std::vector<std::string> met;
  for (const auto& [bug, state] : run.known_bugs)
    if (state == "present") met.push_back(bug);
  const Index kernels =
      has_kernel_log(run.folder) ? std::ssize(read_kernel_log(run.folder).kernels) : 0;
  // Nobody should run one of these again by accident, so they are never left off the screen.
  std::string hangs;
  for (const Cause& cause : hunt.causes)
    if (cause.example.verdict == Verdict::timeout)
      hangs += field_line("timed out", cause.example.id);
  return fmt::format("\nIn {:.0f} s, the search tried {}{}, and found {}.\n", hunt.searched,
                     counted(std::ssize(run.symbols), "symbol"),
                     kernels == 0 ? "" : " with " + counted(kernels, "kernel"),
                     hunt.causes.empty() ? "no new cause of failure"
                                         : counted(std::ssize(hunt.causes), "new cause")) +
         field_line("cases", run.counts.text()) + field_line("known bugs", some_names(met, 3)) +
         field_line("near miss", nearest_pass_text(run)) + hangs;
}

}  // namespace

std::string hunt_summary(const RunSummary& run, const HuntFile& hunt,
                         const std::vector<KnownBug>& bugs) {
  std::vector<std::string> blocks;
  blocks.reserve(hunt.causes.size());
  for (const Cause& cause : hunt.causes) blocks.push_back(cause_text(cause, run));
  // These decide the exit status too, and have no cause.
  for (const Finding& finding : run.findings)
    if (!finding.in_flight.empty() || finding.verdict == Verdict::error ||
        fails_the_run(finding.verdict, run.settings.strict) !=
            fails_the_run(finding.verdict, false))
      blocks.push_back(finding_text(finding, run, bugs));

  const std::string ending = extent_text(run, hunt) + closing_text(run);
  const std::size_t shown = blocks_that_fit(blocks, screen_lines - spare_lines - lines_in(ending));
  std::string text = fmt::format("{}", fmt::join(std::span(blocks).first(shown), ""));
  if (shown < blocks.size())
    text += fmt::format(
        "\nNot shown: {} more. Every cause is in {}\nTo see every finding: {} show {}\n",
        blocks.size() - shown, hunt_file_of(run.folder).string(), program_name(),
        shell_word(run.folder));
  return text + ending;
}

}  // namespace cuconform

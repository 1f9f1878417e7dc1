#include "harness/commands/repro/reproducer.hpp"

#include <fmt/format.h>

#include "harness/commands/repro/call_source.hpp"
#include "harness/commands/repro/check_source.hpp"
#include "harness/commands/repro/prototype_source.hpp"
#include "harness/commands/repro/values_source.hpp"
#include "harness/execute/workspaces.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

constexpr auto reproducer_outline = R"(// {title}
//
//   {build}
//   ./repro
//
// It exits 1 if the library is wrong, 0 if it is right, and 2 if it cannot run.
#include "check.hpp"

{declarations}
using namespace check;

void test() {{
{body}}}

int main() {{ run(test{threads}); }}
)";

constexpr auto note_on_values =
    "// Values are listed row by row, and stored column by column. All other memory starts as "
    "NaN.\n";

std::string condition_source(const Scheduling& scheduling) {
  if (scheduling.has_unmapped_pages())
    return fmt::format("unmapped_pages = Unmapped::{}_each_buffer;\nalignment_of_operands = {};\n",
                       scheduling.condition == Condition::unmapped_after ? "after" : "before",
                       scheduling.alignment);
  const std::uint16_t fill = workspace_fill(scheduling.condition);
  return fill == poison ? "" : fmt::format("workspace_fill = {:#06x};\n", fill);
}

// Adds to `calls`.
std::string case_source(const Record& record, const ReproducerOptions& options,
                        const std::filesystem::path& folder, VariableNames& names,
                        CallSource& calls) {
  for (const OperandRecord& operand : record.operands) names.claim(operand.name);
  calls = call_source(record, options, names, std::move(calls));
  return fmt::format("{}\n{}\n{}", operands_source(record, folder), calls.calls,
                     checks_source(record, folder, names));
}

// An operand's name is also that of its file, so each call's get a number.
std::string earlier_calls_source(const ReproducerOptions& options,
                                 const std::filesystem::path& folder, VariableNames& names,
                                 CallSource& calls) {
  std::string source;
  Index number = 0;
  for (Record record : options.earlier_calls) {
    std::deque<std::string> numbered;
    ++number;
    for (OperandRecord& operand : record.operands)
      operand.name = numbered.emplace_back(fmt::format("{}_{}", operand.name, number));
    const std::string condition = condition_source(record.scheduling);
    source += fmt::format("{{\n{}}}\n",
                          indented(condition + case_source(record, {}, folder, names, calls)));
    if (!condition.empty()) source += fmt::format("workspace_fill = {:#06x};\n", poison);
  }
  return source;
}

std::string repeated(const std::string& attempt, Index times) {
  return fmt::format(
      "for (long attempt = 0; attempt < {} && checks_failed == 0; ++attempt) {{\n{}}}\n", times,
      indented(attempt));
}

}  // namespace

Reproducer write_reproducer(const Record& record, const ReproducerOptions& options,
                            const std::filesystem::path& folder) {
  VariableNames names;
  CallSource calls;
  std::string attempt = note_on_values + earlier_calls_source(options, folder, names, calls);
  attempt += case_source(record, options, folder, names, calls);
  if (record.scheduling.condition == Condition::repeated_calls)
    attempt =
        fmt::format("for (long attempt = 0; no_leak_has_shown(attempt); ++attempt) {{\n{}}}\n",
                    indented(attempt));
  else if (record.scheduling.promise == Promise::own_stream)
    attempt = "// The default stream is held up longer each time.\n" + repeated(attempt, 100);
  else if (options.tries > 1)
    attempt = "// The fault does not show every time.\n" + repeated(attempt, options.tries);
  else if (record.scheduling.blocks_a_stream())
    attempt =
        "// The first call loads kernels, and so waits for the stream.\n" + repeated(attempt, 2);

  const std::string source = fmt::format(
      reproducer_outline, fmt::arg("title", options.title),
      fmt::arg("build", build_line("repro.cpp", calls.steps, options.toolkit)),
      fmt::arg("declarations", declarations_source(calls.steps)),
      fmt::arg("body",
               indented(calls.handles + condition_source(record.scheduling) + '\n' + attempt)),
      fmt::arg("threads",
               options.threads > 1 ? fmt::format(", /*threads=*/{}", options.threads) : ""));
  replace_file(folder / "repro.cpp", source);
  return {calls.listing, complete_reproducer(folder),
          build_line(standalone_file, calls.steps, options.toolkit)};
}

}  // namespace cuconform

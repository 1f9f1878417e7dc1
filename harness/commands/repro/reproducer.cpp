#include "harness/commands/repro/reproducer.hpp"

#include <fmt/format.h>

#include "harness/commands/repro/call_source.hpp"
#include "harness/commands/repro/check_source.hpp"
#include "harness/commands/repro/prototype_source.hpp"
#include "harness/commands/repro/values_source.hpp"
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

constexpr auto attempt_outline =
    R"(// Values are listed row by row, and stored column by column. All other memory starts as NaN.
{operands}
{calls}
{checks})";

std::string repeated(const std::string& attempt, Index times) {
  return fmt::format(
      "for (long attempt = 0; attempt < {} && checks_failed == 0; ++attempt) {{\n{}}}\n", times,
      indented(attempt));
}

}  // namespace

Reproducer write_reproducer(const Record& record, const ReproducerOptions& options,
                            const std::filesystem::path& folder) {
  VariableNames names;
  for (const OperandRecord& operand : record.operands) names.claim(operand.name);
  const CallSource calls = call_source(record, options, names);
  std::string attempt = fmt::format(
      attempt_outline, fmt::arg("operands", operands_source(record, folder)),
      fmt::arg("calls", calls.calls), fmt::arg("checks", checks_source(record, folder, names)));
  if (record.scheduling.promise == Promise::own_stream)
    attempt = "// The default stream is held up longer each time.\n" + repeated(attempt, 100);
  else if (options.tries > 1)
    attempt = "// The fault does not show every time.\n" + repeated(attempt, options.tries);
  else if (record.scheduling.promise == Promise::stream_order)
    attempt =
        "// The first call loads kernels, and so waits for the stream.\n" + repeated(attempt, 2);

  const std::string source = fmt::format(
      reproducer_outline, fmt::arg("title", options.title),
      fmt::arg("build", build_line("repro.cpp", calls.steps, options.toolkit)),
      fmt::arg("declarations", declarations_source(calls.steps)),
      fmt::arg("body", indented(calls.handles + '\n' + attempt)),
      fmt::arg("threads",
               options.threads > 1 ? fmt::format(", /*threads=*/{}", options.threads) : ""));
  replace_file(folder / "repro.cpp", source);
  return {calls.listing, complete_reproducer(folder),
          build_line(standalone_file, calls.steps, options.toolkit)};
}

}  // namespace cuconform

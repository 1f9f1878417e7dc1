#include <iostream>

#include "harness/commands/commands.hpp"
#include "harness/commands/coverage/coverage_report.hpp"
#include "harness/commands/coverage/kernel_report.hpp"

namespace cuconform {

Action coverage_command(CLI::App& command) {
  const auto coverage = std::make_shared<CoverageOptions>();
  command
      .add_option("--toolkit", coverage->toolkit,
                  "The toolkit to examine; by default the first found")
      ->type_name("PATH");
  add_repeated(command, "--filter", coverage->filters, "GLOB",
               "Count only the symbols that match, in any letter case");
  auto* kernels =
      add_repeated(command, "--kernels", coverage->kernel_runs, "RUN",
                   "List the library kernels that this run launched, in place of the symbols")
          ->excludes("--toolkit", "--filter");
  command
      .add_option("--workload", coverage->workload,
                  "A list of your program's kernels, to see which of them the runs missed")
      ->type_name("FILE")
      ->needs(kernels);
  command.add_flag(
      "--strict", coverage->strict,
      "Exit with status 1 if a symbol is untested, or a kernel of the workload is missed");
  command.add_flag("--json", coverage->as_json, "Print JSON");
  command.footer(
      "Exit status: 0 reported, 1 a symbol or kernel is untested (with --strict), 2 bad usage,\n"
      "3 there is no toolkit, a library is damaged, or the record of kernels is incomplete.");
  return [=] {
    return (coverage->kernel_runs.empty() ? report_coverage : report_kernels)(*coverage, std::cout);
  };
}

}  // namespace cuconform

#include "harness/commands/commands.hpp"

namespace cuconform {

Action bench_command(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  options->selection.bench = true;
  add_selection(command, *options);
  add_run_options(command, *options);
  command.get_option("--tier")->description(
      "Used only with a --table that has no timing rows; the built-in points are the same in every "
      "tier");
  command.footer("With --workload, it does the same as `run`, which times the calls too.");
  return [=] { return run_selection(*options).exit_status(); };
}

}  // namespace cuconform

#include "harness/commands/check/conclusion.hpp"
#include "harness/commands/commands.hpp"
#include "harness/commands/hunt/hunt.hpp"
#include "harness/commands/hunt/hunt_file.hpp"

namespace cuconform {

namespace {

void add_gate_and_explore(CLI::App& run, RunOptions& options) {
  add_repeated(
      run, "--baseline", options.baselines, "RUN",
      "Use this run's seed, and so its inputs; each toolkit gets the baseline that suits it best");
  run.add_flag("--explore", options.explore,
               "Try new inputs without timing; `report` then fails only on a regression")
      ->excludes("--baseline");
}

void add_kernels(CLI::App& run, RunOptions& options) {
  run.add_flag_function(
      "--kernels,!--no-kernels", [&](std::int64_t count) { options.kernels = count > 0; },
      "Record which kernels are launched, for `coverage --kernels`, or do not; by default only the "
      "nightly and production tiers do");
}

void add_resume(CLI::App& run, std::string& run_folder) {
  auto* resume =
      run.add_option("--resume", run_folder, "Finish an incomplete run as it was started")
          ->type_name("RUN");
  for (const char* stored :
       {"--tier", "--seed", "--known-bugs", "--filter", "--case", "--table", "--inputs", "--shard",
        "--toolkit", "--out", "--strict", "--allow-hangs", "--exclude", "--timing", "--baseline",
        "--explore", "--kernels", "--workload"})
    resume->excludes(stored);
}

}  // namespace

Action run_command(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  const auto run_to_resume = std::make_shared<std::string>();
  add_selection(command, *options);
  add_run_options(command, *options);
  command.add_option("--junit", options->junit, "Also write a JUnit report")->type_name("FILE");
  add_timing(command, *options);
  add_gate_and_explore(command, *options);
  add_kernels(command, *options);
  add_resume(command, *run_to_resume);
  return [=, &command] {
    if (options->explore && options->selection.adds_timing()) options->selection.timing = false;
    if (command.count("--resume") == 0) return run_selection(*options).exit_status();
    if (exists(hunt_file_of(*run_to_resume)))
      return resume_hunt(*run_to_resume, {.run = *options}).exit_status();
    const RunResults results = resume_run(*run_to_resume, *options);
    return results.runs.at(0).settings.tier == "check" ? conclude_check(results)
                                                       : results.exit_status();
  };
}

}  // namespace cuconform

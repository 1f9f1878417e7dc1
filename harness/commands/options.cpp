#include "harness/commands/options.hpp"

#include <fmt/format.h>

#include "harness/model/text/names.hpp"
#include "harness/platform/resources.hpp"
#include "harness/render/progress.hpp"
#include "harness/schedule/worker.hpp"

namespace cuconform {

CLI::Option* add_repeated(CLI::App& command, const std::string& name,
                          std::vector<std::string>& values, const std::string& type,
                          const std::string& help) {
  return command.add_option(name, values, help + ". It can be repeated")
      ->type_name(type)
      ->allow_extra_args(false);
}

CLI::Option* add_choice(CLI::App& command, const std::string& name,
                        const std::vector<std::string_view>& names,
                        const std::function<void(std::size_t)>& choose, const std::string& help) {
  const auto parse = [=](const std::string& text) { choose(position_of(name, text, names)); };
  return command.add_option_function<std::string>(name, parse, help)
      ->type_name(fmt::format("{}", fmt::join(names, "|")));
}

void add_known_bugs(CLI::App& command, std::vector<std::string>& folders) {
  add_repeated(command, "--known-bugs", folders, "DIR",
               "A folder of further known bugs, one JSON file each");
}

CLI::Option* add_workload(CLI::App& command, std::string& file, const std::string& help) {
  // An unset variable in a script must not select something else.
  const auto is_named = [](const std::string& text) {
    return text.empty() ? "the name is empty" : "";
  };
  return command.add_option("--workload", file, help)->type_name("FILE")->check(is_named);
}

void add_timeout(CLI::App& command, RunOptions& options) {
  command
      .add_option("--timeout", options.timeout,
                  "Seconds that one case may take; by default 120, or 600 in the nightly and "
                  "production tiers and a workload, and 1800 in the large one")
      ->check(CLI::Range(0.01, 1e7).description(""));
}

void add_allow_hangs(CLI::App& command, RunOptions& options) {
  command.add_flag("--allow-hangs", options.allow_hangs,
                   "Also run cases that are known to hang a GPU");
}

void add_tier_and_seed(CLI::App& command, RunOptions& options) {
  SelectionOptions& selection = options.selection;
  add_choice(
      command, "--tier", tier_names,
      [&](std::size_t tier) { selection.tier = static_cast<Tier>(tier); },
      "Which cases: quick (the default), nightly (which includes quick and timing), production, "
      "large or timing");
  add_workload(command, selection.workload,
               "Take a program's calls, as `audit --workload` wrote them, in the place of a tier")
      ->excludes("--tier");
  // Always decimal: a date such as 0109 is a natural seed.
  const auto parse_seed = [&](const std::string& text) { selection.seed = axis::seed.parse(text); };
  command
      .add_option_function<std::string>("--seed", parse_seed,
                                        "Added to the seed of every table row; pinned cases, "
                                        "timing points and --case keep theirs")
      ->type_name("N");
  add_known_bugs(command, options.known_bugs);
}

void add_run_options(CLI::App& command, RunOptions& options) {
  add_repeated(command, "--toolkit", options.toolkits, "PATH|host",
               "A toolkit to test, or host for the host control; by default the first found");
  command.add_option("--out", options.out, "Where run folders go; results by default")
      ->type_name("ROOT");
  command.add_flag("--strict", options.strict,
                   "The verdicts `known` and `differs` fail the run too");
  command
      .add_option("--jobs", options.jobs,
                  "The number of lanes (threads) for each GPU, up to 64; by default one for each "
                  "processor, up to 16")
      ->check(CLI::Range(1, most_lanes).description(""));
  add_timeout(command, options);
  command
      .add_option(
          "--retry-seconds", options.retry_seconds,
          "Seconds for retrying the findings after the run; 120 by default, and 0 for no retries")
      ->check(CLI::Range(0.0, 1e7).description(""));
  add_allow_hangs(command, options);
}

void add_input_folders(CLI::App& command, RunOptions& options) {
  add_repeated(command, "--inputs", options.input_folders, "RUN",
               "Where to find the stored input of a case: a `check` run, a root of runs or a "
               "reproducer; results by default");
}

void add_selection(CLI::App& command, RunOptions& options) {
  SelectionOptions& selection = options.selection;
  add_tier_and_seed(command, options);
  add_repeated(command, "--filter", selection.filters, "GLOB",
               "Keep only the cases whose symbol or whole id matches, in any letter case");
  add_repeated(command, "--exclude", selection.exclusions, "GLOB",
               "Leave out the cases that match, except those named with --case");
  add_repeated(
      command, "--case", selection.cases, "ID",
      "Run this case id; alone it replaces the tier, and with --filter or --table it adds to them");
  add_input_folders(command, options);
  command
      .add_option("--table", selection.table,
                  "Use your own table instead of the built-in tables and the pinned cases")
      ->type_name("FILE");
  command.get_option("--workload")->excludes("--case", "--table");
  command.add_option("--shard", selection.shard, "Take only part I of N, counting from 1")
      ->type_name("I/N");
}

void add_timing(CLI::App& command, RunOptions& options) {
  command.add_flag_function(
      "--timing,!--no-timing", [&](std::int64_t count) { options.selection.timing = count > 0; },
      "Add the timing points, or leave them out; by default only a workload and the nightly and "
      "production tiers have them");
}

void add_tolerance(CLI::App& command, Tolerance& tolerance) {
  command
      .add_option("--slower-percent", tolerance.percent,
                  "A time has changed only if it moves by more than so many percent; 5 by default")
      ->check(CLI::Range(0.0, 1e9).description(""));
  command
      .add_option("--slower-us", tolerance.microseconds,
                  "It must also move by more than so many microseconds; 5 by default")
      ->check(CLI::Range(0.0, 1e12).description(""));
}

void add_thresholds(CLI::App& command, Thresholds& thresholds) {
  add_tolerance(command, thresholds.time);
  command
      .add_option(
          "--ratio-jump", thresholds.ratio_jump,
          "An error ratio that grows by more than this factor is a regression; 10 by default")
      ->check(CLI::Range(1.0, 1e30).description(""));
  command.add_flag("--allow-known-bugs", thresholds.allow_known_bugs,
                   "A known bug that the baseline does not have is no regression; one that it has "
                   "still must not spread. A workload may then be wrong because of a known bug");
  command.add_flag("--same-bits", thresholds.same_bits,
                   "A result whose bits changed for the same input is a regression");
  command
      .add_option("--replay-seconds", thresholds.replay_seconds,
                  "Seconds for replaying new failures on the baseline's toolkit; 60 by default. "
                  "With 0, no GPU is used")
      ->check(CLI::Range(0.0, 1e9).description(""));
}

const CLI::Option* add_json_flag(CLI::App& command) {
  return command.add_flag("--json")->description("Print JSON");
}

std::optional<int> parse_command_line(CLI::App& app, int argc, char** argv) {
  try {
    app.parse(argc, argv);
    return std::nullopt;
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? nothing_new : bad_usage;
  }
}

int program_main(int (*program)(int, char**), int argc, char** argv) {
  try {
    if (argc == 2 && std::string_view(argv[1]) == worker_command) serve_as_worker();
    return program(argc, argv);
  } catch (const std::exception& error) {
    say(fmt::format("cuconform: {}", error.what()));
    return dynamic_cast<const UsageError*>(&error) ? bad_usage : cannot_run;
  }
}

}  // namespace cuconform

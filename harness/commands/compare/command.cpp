#include <iostream>

#include "harness/commands/commands.hpp"
#include "harness/render/comparison_output.hpp"
#include "harness/schedule/replay.hpp"

namespace cuconform {

Action compare_command(CLI::App& command) {
  struct Options {
    std::string base;
    std::string now;
    Thresholds thresholds;
    bool all = false;
    bool as_json = false;
  };
  const auto options = std::make_shared<Options>();
  command.add_option("BASE_RUN", options->base, "The run to compare with")->required();
  command.add_option("NEW_RUN", options->now, "The run in question")->required();
  add_thresholds(command, options->thresholds);
  command.add_flag("--all", options->all,
                   "List every change; otherwise the output ends within 60 lines");
  command.add_flag("--json", options->as_json, "Print JSON");
  return [=] {
    const KnownBugs known(bug_folders({}));
    options->thresholds.status_only_bugs = status_only_among(known.bugs);
    const RunSummary base = RunSummary::read(options->base);
    const RunSummary now = RunSummary::read(options->now);
    const Comparison comparison(base, now, options->thresholds, replay_on_baseline);
    std::cout << (options->as_json ? comparison_json(comparison, known.bugs)
                                   : comparison_text(comparison, known.bugs, options->all));
    return comparison.exit_status();
  };
}

}  // namespace cuconform

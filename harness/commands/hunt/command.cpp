#include "harness/commands/commands.hpp"
#include "harness/commands/hunt/hunt.hpp"

namespace cuconform {

Action hunt_command(CLI::App& command) {
  const auto options = std::make_shared<HuntOptions>();
  const auto hunt_to_resume = std::make_shared<std::string>();
  options->run.selection.tier = Tier::nightly;
  command.add_option("--seconds", options->seconds, "How long to search on each toolkit")
      ->check(CLI::Range(0.01, 1e7).description(""));
  add_selection(command, options->run);
  add_run_options(command, options->run);
  for (const char* unused : {"--inputs", "--allow-hangs"})
    command.remove_option(command.get_option(unused));
  for (const auto& [name, help] :
       {std::pair("--tier", "The tier whose cases the search starts from; nightly by default"),
        {"--seed", "Steers the search; by default a new one, or 0 with --shard"},
        {"--exclude", "Leave out the cases that match. It can be repeated"},
        {"--case", "Start from this case; alone it replaces the tier. It can be repeated"},
        {"--shard", "Search as part I of N, each of which goes its own way"},
        {"--timeout", "Seconds that one case may take; by default 120, or more for a larger tier"}})
    command.get_option(name)->description(help);
  command.add_option("--junit", options->run.junit, "Also write a JUnit report")->type_name("FILE");
  command
      .add_option("--shrink-seconds", options->shrink_seconds,
                  "Seconds for shrinking all the faults after the search; 60 by default")
      ->check(CLI::Range(0.0, 1e7).description(""));
  command.add_flag("--enter-known-bugs", options->enters_known_bugs,
                   "Search as if no bug were known, except those that can hang a GPU");
  auto* resume =
      command
          .add_option("--resume", *hunt_to_resume,
                      "Go on with a hunt for the time that it has left, and --seconds more")
          ->type_name("RUN");
  for (const char* stored :
       {"--tier", "--seed", "--known-bugs", "--filter", "--case", "--table", "--shard", "--toolkit",
        "--out", "--strict", "--exclude", "--workload", "--enter-known-bugs"})
    resume->excludes(stored);

  return [=, &command] {
    if (command.count("--resume") > 0) return resume_hunt(*hunt_to_resume, *options).exit_status();
    if (options->seconds == 0) throw UsageError("say how long to search, as in --seconds 60");
    // Shards must agree on the seed without asking each other.
    if (command.count("--seed") + command.count("--shard") == 0)
      options->run.selection.seed = std::time(nullptr) % 1'000'000;
    return hunt(*options).exit_status();
  };
}

}  // namespace cuconform

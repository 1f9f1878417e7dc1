#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <unordered_set>

#include "harness/cases/names.hpp"
#include "harness/doctor/doctor.hpp"
#include "harness/report/export.hpp"
#include "harness/report/progress.hpp"
#include "harness/run/resources.hpp"
#include "harness/run/run.hpp"
#include "harness/run/worker.hpp"

namespace cuconform {
namespace {

// Given once for each value, so that a stray word is an error and not another value.
CLI::Option* add_repeated(CLI::App& command, const std::string& name, std::vector<std::string>& values,
                          const std::string& type, const std::string& help) {
  return command.add_option(name, values, help)->type_name(type)->allow_extra_args(false);
}

template <class Enum>
CLI::Option* add_choice(CLI::App& command, const std::string& name, Enum& value,
                        const std::vector<std::string_view>& names, const std::string& help) {
  const auto parse = [=, &value](const std::string& text) { value = static_cast<Enum>(position_of(name, text, names)); };
  return command.add_option_function<std::string>(name, parse, help)->type_name(fmt::format("{}", fmt::join(names, "|")));
}

std::vector<CLI::Option*> add_selection(CLI::App& command, RunOptions& options) {
  SelectionOptions& selection = options.selection;
  // Always decimal: a date such as 0109 is a natural seed.
  const auto parse_seed = [&](const std::string& text) { selection.seed = axis::seed.parse(text); };
  return {
      add_choice(command, "--tier", selection.tier, tier_names, "Which rows of the tables; quick by default"),
      add_repeated(command, "--filter", selection.filters, "GLOB", "Only cases whose symbol or whole id matches"),
      add_repeated(command, "--case", selection.cases, "ID", "This case, whether or not a table holds it"),
      command.add_option("--table", selection.table, "Your own table in place of the built-in ones")->type_name("FILE"),
      command.add_option_function<std::string>("--seed", parse_seed, "Added to the seed of every row")->type_name("N"),
      command.add_option("--shard", selection.shard, "Part I of N, counting from 1")->type_name("I/N"),
      add_repeated(command, "--known-bugs", options.known_bugs, "DIR", "More known bugs, one JSON file each")};
}

void add_run_options(CLI::App& run, RunOptions& options, std::string& resumed) {
  auto stored = add_selection(run, options);
  stored.push_back(add_repeated(run, "--toolkit", options.toolkits, "PATH|host", "A toolkit to test, or the host control; by default the first found"));
  stored.push_back(run.add_option("--out", options.out, "Where run folders go; results by default")->type_name("ROOT"));
  stored.push_back(run.add_flag("--strict", options.strict, "Known bugs and differences fail the run too"));
  run.add_option("--jobs", options.jobs, "Lanes; by default one a processor, up to 16")->check(CLI::Range(1, most_lanes));
  run.add_option("--timeout", options.timeout, "Seconds that one case may take")->check(CLI::PositiveNumber);
  run.add_option("--junit", options.junit, "Also write a JUnit report")->type_name("FILE");
  auto* resume = run.add_option("--resume", resumed, "Finish an incomplete run as it was started")->type_name("RUN");
  for (CLI::Option* option : stored) resume->excludes(option);
}

void list_cases(const RunOptions& options) {
  const KnownBugs known(bug_folders(options.known_bugs));
  std::unordered_set<std::string> listed;
  Selection(options.selection, known).for_each_id([&](const std::string& id) {
    if (listed.insert(id).second) std::cout << id << '\n';
  });
}

int dispatch(int argc, char** argv) {
  CLI::App app{"Conformance and regression tests for cuBLAS and cuSOLVER.", "cuconform"};
  app.set_version_flag("--version", "cuconform " CUCONFORM_VERSION);
  app.footer("Exit status: 0 nothing new is wrong, 1 a new failure, 2 bad usage or input,\n"
             "3 could not run, or the run is incomplete.");
  app.require_subcommand(0, 1);
  RunOptions options;
  std::string run_folder;
  bool as_json = false;
  ExportFormat format{};

  auto* examine = app.add_subcommand("doctor", "List the driver, GPUs and toolkits, and what is wrong with them");
  add_repeated(*examine, "--toolkit", options.toolkits, "PATH", "Only this toolkit");
  examine->add_flag("--json", as_json, "Print JSON");
  auto* list = app.add_subcommand("list", "Print case ids, one a line");
  add_selection(*list, options);
  auto* run = app.add_subcommand("run", "Run cases, store the verdicts, and print the run's folder");
  add_run_options(*run, options, run_folder);
  auto* exporting = app.add_subcommand("export", "Print a run's cases");
  exporting->add_option("RUN", run_folder, "The run's folder")->required();
  add_choice(*exporting, "--format", format, {"jsonl", "csv", "junit"}, "jsonl by default");

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? nothing_new : bad_usage;
  }
  if (examine->parsed()) return doctor({options.toolkits.begin(), options.toolkits.end()}, as_json);
  if (run->parsed())
    return (run->count("--resume") > 0 ? resume_run(run_folder, options) : run_selection(options)).exit_status();
  if (list->parsed())
    list_cases(options);
  else if (exporting->parsed())
    export_run(run_folder, format, std::cout);
  else
    throw UsageError("name a command\n\n" + app.help());
  if (!std::cout.flush()) throw CannotRun("cannot write to standard output");
  return nothing_new;
}

}  // namespace
}  // namespace cuconform

int main(int argc, char** argv) {
  using namespace cuconform;
  try {
    if (argc == 2 && std::string_view(argv[1]) == worker_command) serve_as_worker();
    return dispatch(argc, argv);
  } catch (const std::exception& error) {
    say(std::string("cuconform: ") + error.what());
    return dynamic_cast<const UsageError*>(&error) ? bad_usage : cannot_run;
  }
}

#include <unordered_set>

#include "harness/cli/options.hpp"
#include "harness/doctor/doctor.hpp"
#include "harness/report/export.hpp"

namespace cuconform {
namespace {

void add_selection(CLI::App& command, RunOptions& options) {
  SelectionOptions& selection = options.selection;
  add_tier_and_seed(command, options);
  add_repeated(command, "--filter", selection.filters, "GLOB",
               "Only cases whose symbol or whole id matches");
  add_repeated(command, "--case", selection.cases, "ID",
               "This case, whether or not a table holds it");
  command.add_option("--table", selection.table, "Your own table in place of the built-in ones")
      ->type_name("FILE");
  command.add_option("--shard", selection.shard, "Part I of N, counting from 1")->type_name("I/N");
}

void add_resume(CLI::App& run, std::string& run_folder) {
  auto* resume =
      run.add_option("--resume", run_folder, "Finish an incomplete run as it was started")
          ->type_name("RUN");
  for (const char* stored : {"--tier", "--seed", "--known-bugs", "--filter", "--case", "--table",
                             "--shard", "--toolkit", "--out", "--strict"})
    resume->excludes(stored);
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
  app.footer(
      "Exit status: 0 nothing new is wrong, 1 a new failure, 2 bad usage or input,\n"
      "3 could not run, or the run is incomplete.");
  app.require_subcommand(0, 1);
  RunOptions options;
  std::string run_folder;
  bool as_json = false;
  ExportFormat format = ExportFormat::jsonl;

  auto* examine = app.add_subcommand(
      "doctor", "List the driver, GPUs and toolkits, and what is wrong with them");
  add_repeated(*examine, "--toolkit", options.toolkits, "PATH", "Only this toolkit");
  examine->add_flag("--json", as_json, "Print JSON");

  auto* list = app.add_subcommand("list", "Print case ids, one a line");
  add_selection(*list, options);

  auto* run =
      app.add_subcommand("run", "Run cases, store the verdicts, and print the run's folder");
  add_selection(*run, options);
  add_run_options(*run, options);
  run->add_option("--junit", options.junit, "Also write a JUnit report")->type_name("FILE");
  add_resume(*run, run_folder);

  auto* exporting = app.add_subcommand("export", "Print a run's cases");
  exporting->add_option("RUN", run_folder, "The run's folder")->required();
  add_choice(
      *exporting, "--format", {"jsonl", "csv", "junit"},
      [&](std::size_t chosen) { format = static_cast<ExportFormat>(chosen); }, "jsonl by default");

  if (const auto status = parse_command_line(app, argc, argv)) return *status;
  if (examine->parsed()) return doctor({options.toolkits.begin(), options.toolkits.end()}, as_json);
  if (run->parsed())
    return (run->count("--resume") > 0 ? resume_run(run_folder, options) : run_selection(options))
        .exit_status();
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

int main(int argc, char** argv) { return cuconform::program_main(cuconform::dispatch, argc, argv); }

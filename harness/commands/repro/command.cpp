#include "harness/commands/commands.hpp"
#include "harness/commands/repro/repro.hpp"

namespace cuconform {

Action repro_command(CLI::App& command) {
  const auto repro = std::make_shared<ReproOptions>();
  const auto options = std::make_shared<RunOptions>();
  command
      .add_option("CASE", repro->target,
                  "A case id, a known bug's id, or the folder of a run or of a stored reproducer")
      ->required();
  command.add_option("--out", repro->out, "Where the files go")->type_name("DIR")->required();
  add_repeated(command, "--toolkit", repro->toolkits, "PATH",
               "The toolkit on which to run it; by default the first found. Any further one is "
               "tried on the smallest case");
  command.add_flag("--no-shrink", repro->no_shrink, "Write the case as it is; needs no GPU");
  command.add_option("--budget", repro->budget, "Seconds for shrinking; 60 by default")
      ->check(CLI::Range(0.01, 1e7).description(""));
  add_timeout(command, *options);
  add_allow_hangs(command, *options);
  add_known_bugs(command, options->known_bugs);
  add_input_folders(command, *options);
  command.get_option("--timeout")->description("Seconds that one case may take; 120 by default");
  command.footer(
      "Exit status: 0 the folder was written, whatever the library did, 2 bad usage,\n3 the case "
      "cannot run here, or the host control fails it too.");
  return [=] {
    write_repro(*repro, *options);
    return nothing_new;
  };
}

}  // namespace cuconform

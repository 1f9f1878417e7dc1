#include <sstream>

#include "harness/commands/audit/audit.hpp"
#include "harness/commands/commands.hpp"

namespace cuconform {

Action audit_command(CLI::App& command) {
  const auto options = std::make_shared<AuditOptions>();
  command.add_option("COMMAND", options->command, "The program and its arguments, after --")
      ->required();
  command.add_flag("--every-call", options->every_call,
                   "Check every call, however long that takes; by default the first calls with "
                   "each set of arguments, and then a sample");
  command
      .add_option("--workload", options->workload,
                  "Write the program's distinct calls with their counts, and none of its data")
      ->type_name("FILE");
  command.add_option("--out", options->out, "Where run folders go; results by default")
      ->type_name("ROOT");
  add_known_bugs(command, options->known_bugs);
  command.positionals_at_end();
  command.footer(
      "Exit status: 1 a result is wrong (also from a known bug). Otherwise that of COMMAND if it\n"
      "fails, 3 if nothing could be checked, or 0.");
  return [=]() -> ExitStatus {
    const char* given = std::getenv(auditor_variable);
    if (!given) std::exit(audit_program(*options));
    AuditorDescriptors own{};
    std::istringstream(given) >> own.listener >> own.shared_memory >> own.end_of_the_program;
    serve_as_auditor(*options, own);
  };
}

}  // namespace cuconform

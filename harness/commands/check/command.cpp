#include "harness/commands/check/check_input.hpp"
#include "harness/commands/check/operation.hpp"
#include "harness/commands/commands.hpp"

namespace cuconform {

Action check_command(CLI::App& command) {
  const auto check = std::make_shared<CheckOptions>();
  const auto options = std::make_shared<RunOptions>();
  command
      .add_option("ROUTINE", check->target,
                  fmt::format("A symbol, or one of {}", fmt::join(operations_to_check(), ", ")))
      ->required();
  command.add_option("AXIS=VALUE", check->axes, "Options as in a case id, such as uplo=U");
  add_repeated(command, "--input", check->inputs, "[NAME=]FILE[:KEY]",
               "An array: .npy, .npz, .safetensors, Matrix Market or text")
      ->required();
  add_repeated(command, "--output", check->outputs, "[NAME=]FILE[:KEY]",
               "A result that you already have, to be judged without a GPU");
  command.add_flag("--json", check->json, "Print the answer as JSON, and not the run's folder");
  add_known_bugs(command, options->known_bugs);
  add_run_options(command, *options);
  command.get_option("--toolkit")
      ->description(
          "A toolkit to test, or host for the host control; by default that of the Python "
          "environment, or else the first found. It can be repeated");
  command.get_option("--timeout")->description("Seconds that one case may take; 1800 by default");
  command.get_option("--strict")->description("The verdict `differs` gives exit status 1 too");
  command.footer(
      "Exit status: 0 the answers are right, 1 an answer is wrong (also from a known bug),\n2 bad "
      "usage or invalid input, 3 could not run.");
  return [=] { return check_input(*check, *options); };
}

}  // namespace cuconform

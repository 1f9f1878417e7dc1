#include <iostream>

#include "harness/commands/commands.hpp"
#include "harness/commands/selftest/selftest.hpp"

namespace cuconform {

Action selftest_command(CLI::App& command) {
  const auto options = std::make_shared<RunOptions>();
  add_selection(command, *options);
  const CLI::Option* on_the_gpu = command.add_flag("--gpu")->description(
      "Run the kernels that make and check large cases on the GPU, and not on the host");
  const CLI::Option* as_json = add_json_flag(command);
  command.footer(
      "Exit status: 0 every fault was caught, 1 a fault survived, 2 bad usage,\n3 a case fails "
      "with no fault planted.");
  return
      [=] { return selftest(*options, on_the_gpu->count() > 0, as_json->count() > 0, std::cout); };
}

}  // namespace cuconform

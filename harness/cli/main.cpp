#include <CLI/CLI.hpp>

#include "harness/doctor/doctor.hpp"

int main(int argc, char** argv) {
  CLI::App app{"Conformance and regression tests for cuBLAS and cuSOLVER", "cuconform"};
  std::vector<std::string> toolkits;
  bool as_json = false;
  auto* doctor = app.add_subcommand("doctor", "List the driver, GPUs and toolkits");
  doctor->add_option("--toolkit", toolkits);
  doctor->add_flag("--json", as_json);
  CLI11_PARSE(app, argc, argv);
  return doctor->parsed() ? cuconform::doctor({toolkits.begin(), toolkits.end()}, as_json) : 0;
}

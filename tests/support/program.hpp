// Runs the real program as a user would, with the stand-in driver and toolkit.
#pragma once

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>
#include <sstream>

#include "harness/platform/present_environment.hpp"
#include "tests/support/process.hpp"

namespace cuconform::test {

using Words = std::vector<std::string>;
using testing::HasSubstr;

inline Words operator+(Words a, const Words& b) {
  a.insert(a.end(), b.begin(), b.end());
  return a;
}

inline Words lines_of(const std::string& text) {
  Words lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

inline Environment with_standin(Environment environment) {
  environment.emplace("LD_LIBRARY_PATH", STANDIN_DRIVER_FOLDER);
  environment.emplace("CUDA_VISIBLE_DEVICES", std::nullopt);
  // Containers often set these, and a run that is stored as a fixture has none.
  for (const auto& [name, value] : environment_of_host_control().cuda_variables())
    environment.emplace(name, std::nullopt);
  return environment;
}

inline Finished program(const Words& arguments, const Environment& environment = {}) {
  return run_process(Words{CUCONFORM_PROGRAM} + arguments, with_standin(environment));
}

inline Environment fault(const std::string& name, std::optional<int> only_at_n = std::nullopt) {
  Environment environment{{"STANDIN_FAULT", name}};
  if (only_at_n) environment["STANDIN_FAULT_N"] = std::to_string(*only_at_n);
  return environment;
}

inline nlohmann::json run_json_in(const std::filesystem::path& run) {
  return nlohmann::json::parse(read_file(run / "run.json"));
}

inline std::vector<nlohmann::json> cases_in(const std::filesystem::path& run) {
  std::vector<nlohmann::json> rows;
  for (const std::string& line : lines_of(program({"export", run, "--format", "jsonl"}).out))
    rows.push_back(nlohmann::json::parse(line));
  return rows;
}

class ProgramTest : public testing::Test {
 protected:
  Words run_command(const Words& options) const {
    return Words{"run", "--toolkit", STANDIN_TOOLKIT, "--out", scratch / "out"} + options;
  }
  Finished run(const Words& options, const Environment& environment = {}) const {
    return program(run_command(options), environment);
  }
  Words table(const std::string& text) const {
    write_file(scratch / "table.json", text);
    return {"--table", scratch / "table.json"};
  }
  // Square dgemm at every n from 1.
  Words gemm_up_to(int n) const {
    return table(R"({"symbols": "cublasDgemm_v2", "quick": [{"m,n,k": {"from": 1, "to": )" +
                 std::to_string(n) + "}}]}");
  }

  // The folder of a run that must have been made.
  std::string made(const Words& options, const Environment& environment = {}) const {
    const Finished finished = run(options, environment);
    EXPECT_THAT(lines_of(finished.out), testing::SizeIs(1)) << finished.err;
    return finished.out.substr(0, finished.out.find('\n'));
  }

  // Of the only run so far; empty until it has its run.json.
  std::filesystem::path folder() const {
    if (exists(scratch / "out"))
      for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch / "out"))
        if (entry.path().filename() == "run.json") return entry.path().parent_path();
    return {};
  }
  nlohmann::json summary() const { return run_json_in(folder()); }
  std::vector<nlohmann::json> cases() const { return cases_in(folder()); }

  TempFolder scratch;
};

}  // namespace cuconform::test

// The suites as a GoogleTest program: one test a symbol, named <family>.<symbol>.
#include <gtest/gtest.h>

#include "harness/cases/names.hpp"
#include "harness/report/junit.hpp"
#include "harness/run/run.hpp"
#include "harness/run/worker.hpp"

namespace cuconform {
namespace {

// From the environment, which is all that CTest passes on.
RunOptions options_for(const std::string& symbol) {
  RunOptions options{.selection = {.filters = {symbol}}};
  if (const char* toolkit = std::getenv("CUCONFORM_TOOLKIT")) options.toolkits = {toolkit};
  if (const char* out = std::getenv("CUCONFORM_OUT")) options.out = out;
  if (const char* folder = std::getenv("CUCONFORM_KNOWN_BUGS")) options.known_bugs = {folder};
  if (const char* tier = std::getenv("CUCONFORM_TIER"))
    options.selection.tier = static_cast<Tier>(position_of("CUCONFORM_TIER", tier, tier_names));
  return options;
}

class SymbolTest : public testing::Test {
 public:
  explicit SymbolTest(std::string symbol) : symbol_(std::move(symbol)) {}

  void TestBody() override {
    const RunResults results = run_selection(options_for(symbol_));
    ASSERT_FALSE(results.runs.empty()) << results.not_started.at(0).second;
    const Summary& run = results.runs.front();
    ASSERT_TRUE(run.complete());
    const TestResult result = test_result(symbol_, run);
    if (result.kind == "skipped") GTEST_SKIP() << result.details;
    EXPECT_EQ(results.exit_status(), nothing_new) << result.headline << '\n' << result.details;
  }

 private:
  std::string symbol_;
};

}  // namespace
}  // namespace cuconform

int main(int argc, char** argv) {
  using namespace cuconform;
  if (argc == 2 && std::string_view(argv[1]) == worker_command) serve_as_worker();
  testing::InitGoogleTest(&argc, argv);
  for (const Symbol& symbol : catalog())
    testing::RegisterTest(std::string(symbol.family).c_str(), symbol.function.name, nullptr, nullptr,
                          __FILE__, __LINE__, [&] { return new SymbolTest(symbol.name()); });
  return RUN_ALL_TESTS();
}

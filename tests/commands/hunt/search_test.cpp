// The search by itself, on made-up verdicts, and counted in cases so that no clock plays a part.
#include "harness/commands/hunt/search.hpp"

#include <gmock/gmock.h>

#include "harness/model/variations/variations.hpp"
#include "tests/support/files.hpp"

namespace cuconform::test {
namespace {

class SearchOfAHunt : public testing::Test {
 protected:
  using Verdicts = std::function<CaseResult(Index position, const CaseId&)>;

  static CaseResult pass_at(double nearness) {
    return {.verdict = Verdict::pass, .check = "product", .ratio = nearness, .seconds = 1e-3};
  }
  static Index size_of(const CaseId& id, const char* name) {
    return id.at(id.symbol().find_axis(name).value_or(0));
  }
  static Verdicts all_alike() {
    return [](Index, const CaseId&) { return pass_at(0.1); };
  }

  std::vector<CaseId> tried(const SelectionOptions& from, Index count, const Verdicts& verdict_of,
                            Index seed = 0) {
    const KnownBugs known(bug_folders);
    const Selection selection(from, known);
    const StartingCases starts(selection, Random(seed, 0, 0));
    Search search(starts, {known.bugs, platform(), enters_known_bugs}, &kernels, Random(seed, 0, 0),
                  lanes);
    search.go_on_for(1e6);
    std::set<std::string> planned;
    std::vector<CaseId> cases;
    for (Index done = 0; done < count && !search.has_run_dry();) {
      search.propose(16, [&](const std::string& id) -> std::optional<Index> {
        if (!planned.insert(id).second) return std::nullopt;
        cases.push_back(CaseId::parse(id));
        return std::ssize(cases);
      });
      most_under_way = std::max(most_under_way, std::ssize(cases) - done);
      for (; done < std::ssize(cases); ++done)
        search.learn(done + 1, cases[done], verdict_of(done + 1, cases[done]));
    }
    return cases;
  }
  static Platform platform() {
    Platform result;
    result.versions[symbol_named("cublasDgemm_v2").function.library()] = {13, 1, 0};
    return result;
  }
  void add_bug(const std::string& rest) {
    write_file(scratch / "bugs/old.json",
               R"({"id": "old", "title": "t", "library": "cublas", )" + rest + "}");
    bug_folders = {scratch / "bugs"};
  }
  static Index with_n_above_8(const std::vector<CaseId>& cases) {
    return std::ranges::count_if(cases, [](const CaseId& id) { return size_of(id, "n") > 8; });
  }

  const SelectionOptions small_gemm{.cases = {"cublasDgemm_v2/m=4,n=4,k=4"}};
  TempFolder scratch;
  std::vector<std::string> bug_folders;
  bool enters_known_bugs = false;
  KernelLog kernels;
  int lanes = 16;
  Index most_under_way = 0;
};

TEST_F(SearchOfAHunt, MakesOnlyLegalCallsOfEveryFamily) {
  std::set<std::string_view> families;
  std::set<std::string> classes;
  for (const CaseId& id : tried({.pinned = false}, 20000, all_alike())) {
    families.insert(id.symbol().family);
    classes.insert(axis::matrix.text(id.value(axis::matrix)));
    ASSERT_TRUE(id[axis::illegal] == 0 && id[axis::plant] == Plant::none &&
                id[axis::promise] == Promise::none && id[axis::mode] != Mode::green_context)
        << id.text();
  }
  for (const Symbol& symbol : catalog())
    ASSERT_TRUE(families.contains(symbol.family)) << symbol.family;
  EXPECT_EQ(classes.size(), axis::matrix.choices.size());
}

TEST_F(SearchOfAHunt, KeepsToTheFiltersAndExclusions) {
  const auto cases = tried({.filters = {"cublasDgemm_v2/*transa=T*"}, .exclusions = {"*transb=*"}},
                           500, all_alike());
  ASSERT_GE(cases.size(), 500);
  for (const CaseId& id : cases)
    ASSERT_THAT(id.text(), testing::AllOf(testing::HasSubstr("transa=T"),
                                          testing::Not(testing::HasSubstr("transb="))));
}

TEST_F(SearchOfAHunt, ClimbsToALargerErrorThatABlindSearchMisses) {
  const auto distance = [](const CaseId& id) {
    return std::abs(size_of(id, "m") - 77) + std::abs(size_of(id, "n") - 23) +
           std::abs(size_of(id, "k") - 101);
  };
  const Verdicts sloping = [&](Index, const CaseId& id) {
    return pass_at(1 / static_cast<double>(1 + distance(id)));
  };
  const auto hits = [&](const Verdicts& verdicts) {
    Index count = 0;
    for (Index seed = 0; seed < 5; ++seed)
      count += std::ranges::any_of(tried(small_gemm, 8000, verdicts, seed),
                                   [&](const CaseId& id) { return distance(id) <= 1; });
    return count;
  };
  EXPECT_EQ(hits(sloping), 5);
  EXPECT_EQ(hits(all_alike()), 0);
}

TEST_F(SearchOfAHunt, FollowsNewKernels) {
  // Each further condition, in this order, brings another kernel.
  const auto depth = [](const CaseId& id) {
    const std::array conditions{size_of(id, "transa") == 1, size_of(id, "transb") == 2,
                                size_of(id, "m") % 16 == 0, size_of(id, "offset") % 2 == 1,
                                size_of(id, "k") > 100,     size_of(id, "pad_b") > 8,
                                size_of(id, "n") == 1};
    return std::ranges::find(conditions, false) - conditions.begin();
  };
  const auto hits = [&](bool with_kernels) {
    Index count = 0;
    for (Index seed = 0; seed < 5; ++seed) {
      kernels = {};
      const Verdicts verdicts = [&](Index position, const CaseId& id) {
        if (with_kernels) kernels.add({"gemm_" + std::to_string(depth(id))}, position);
        return pass_at(0);
      };
      count += std::ranges::any_of(tried(small_gemm, 8000, verdicts, seed),
                                   [&](const CaseId& id) { return depth(id) == 7; });
    }
    return count;
  };
  EXPECT_GE(hits(true), 4);
  EXPECT_EQ(hits(false), 0);
}

TEST_F(SearchOfAHunt, LeavesAKnownBugThatStrikesButNotOneThatRarelyDoes) {
  add_bug(R"("triggers": [{"symbols": "cublasDgemm_v2", "checks": "product", "max_ratio": 99,
                           "when": {"n": {"from": 9}}}])");
  const auto strikes_one_in = [](Index tries) -> Verdicts {
    return [=](Index position, const CaseId& id) {
      if (size_of(id, "n") <= 8 || position % tries != 0) return pass_at(0.1);
      return CaseResult{.verdict = Verdict::known, .check = "product", .bug = "old"};
    };
  };
  EXPECT_THAT(with_n_above_8(tried(small_gemm, 3000, strikes_one_in(1))),
              testing::AllOf(testing::Ge(3), testing::Lt(20)));
  EXPECT_GT(with_n_above_8(tried(small_gemm, 3000, strikes_one_in(50))), 300);
  enters_known_bugs = true;
  EXPECT_GT(with_n_above_8(tried(small_gemm, 3000, strikes_one_in(1))), 100);
}

TEST_F(SearchOfAHunt, NeverProposesAKnownCrashOrHang) {
  add_bug(R"("triggers": [{"symbols": "cublasDgemm_v2", "checks": "crash",
                           "when": {"n": {"from": 9}}}])");
  EXPECT_EQ(with_n_above_8(tried(small_gemm, 1000, all_alike())), 0);
  enters_known_bugs = true;
  EXPECT_GT(with_n_above_8(tried(small_gemm, 1000, all_alike())), 0);
  add_bug(R"("hangs": true, "triggers": [{"symbols": "cublasDgemm_v2", "checks": "timeout",
                                          "when": {"n": {"from": 9}}}])");
  EXPECT_EQ(with_n_above_8(tried(small_gemm, 1000, all_alike())), 0);
}

TEST_F(SearchOfAHunt, GivesASlowFamilyItsShareOfTimeAndNotOfCases) {
  const Verdicts verdicts = [](Index, const CaseId& id) {
    CaseResult result = pass_at(0.1);
    if (id.symbol().family == "potrf") result.seconds *= 12;
    return result;
  };
  const auto cases =
      tried({.cases = {"cublasDgemm_v2/m=4,n=4,k=4", "cusolverDnDpotrf/n=4"}}, 2200, verdicts);
  EXPECT_NEAR(
      std::ranges::count_if(cases, [](const CaseId& id) { return id.symbol().family == "potrf"; }),
      200, 20);
}

TEST_F(SearchOfAHunt, DoesNotGrowASlowCase) {
  const auto seconds = [](const CaseId& id) { return std::pow(id.size() / 500, 3); };
  const Verdicts larger_is_nearer = [&](Index, const CaseId& id) {
    CaseResult result = pass_at(id.size() / 1e4);
    result.seconds = seconds(id);
    return result;
  };
  const auto cases = tried({.cases = {"cusolverDnDpotrf/n=4"}}, 3000, larger_is_nearer);
  EXPECT_NEAR(seconds(std::ranges::max(cases, {}, seconds)), 0.25, 0.02);
}

// Its A has m² entries from the left, and n² from the right.
TEST_F(SearchOfAHunt, DoesNotGrowTheOperandsOfASlowCaseByAnOption) {
  const Verdicts slow = [](Index, const CaseId&) {
    CaseResult result = pass_at(0.1);
    result.seconds = 0.25;
    return result;
  };
  for (const CaseId& id : tried({.cases = {"cublasDtrsm_v2/m=1,n=20000"}}, 500, slow))
    if (size_of(id, "side") != 0) {
      EXPECT_LT(size_of(id, "n"), 1000) << id.text();
    }
}

TEST_F(SearchOfAHunt, GivesOnlySmallerCasesAnInputThatTheHostMustMake) {
  Index with_another_input = 0;
  for (const CaseId& id : tried({.cases = {"cusolverDnDpotrf/n=4000"}}, 100, all_alike()))
    if (id.value(axis::matrix) != 0 || id[axis::scale] != Scale::one) {
      ++with_another_input;
      EXPECT_LT(size_of(id, "n"), 4000) << id.text();
    }
  EXPECT_GT(with_another_input, 0);
}

TEST_F(SearchOfAHunt, QueuesNoSlowCasesThatWouldOutlastItsTime) {
  lanes = 2;
  const Verdicts slow = [](Index, const CaseId&) {
    CaseResult result = pass_at(0.1);
    result.seconds = 10;
    return result;
  };
  EXPECT_GE(tried(small_gemm, 100, slow).size(), 100);
  EXPECT_EQ(most_under_way, 4);
  tried(small_gemm, 100, all_alike());
  EXPECT_EQ(most_under_way, 16);
}

TEST_F(SearchOfAHunt, RunsDryOnASymbolThatTheToolkitLacks) {
  const Verdicts missing = [](Index, const CaseId&) {
    return CaseResult{.verdict = Verdict::unavailable};
  };
  EXPECT_LT(tried(small_gemm, 1000, missing).size(), 64);
}

}  // namespace
}  // namespace cuconform::test

#include "harness/execute/provoker.hpp"

#include <gtest/gtest.h>

#include <set>

namespace cuconform::test {
namespace {

// syevjBatched refuses a call only while another thread has other options.
TEST(Provoker, GivesTheThreadsEveryCombinationOfOptionsAndSizesOnTheSamePath) {
  const CaseId id = CaseId::parse("cusolverDnSsyevjBatched/n=66,promise=thread_safe");
  const auto value = [](const CaseId& of, std::string_view axis) {
    return of.value(*of.symbol().axes[of.symbol().find_axis(axis).value()]);
  };
  EXPECT_EQ(case_like(id, 0, 3).text(), id.text());
  std::set<std::pair<Index, Index>> options;
  std::set<Index> sizes;
  for (Index thread = 0; thread < provoking_threads; ++thread) {
    const CaseId like = case_like(id, thread, 0);
    options.emplace(value(like, "jobz"), value(like, "uplo"));
    sizes.insert(value(like, "n"));
  }
  EXPECT_EQ(options.size(), 4);
  EXPECT_EQ(sizes.size(), provoking_threads);
  EXPECT_GE(*sizes.begin(), 33);
}

}  // namespace
}  // namespace cuconform::test

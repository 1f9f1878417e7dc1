#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

TEST(RenewDocsScript, WritesWhatIsCommitted) {
  const TempFolder folder;
  const Finished result = run_process({SOURCE_FOLDER "/scripts/renew-docs", folder / "."},
                                      {{"CUCONFORM", CUCONFORM_PROGRAM}});
  ASSERT_EQ(result.status, 0) << result.err;
  for (const std::string page : {"known-bug-list.md", "known-bugs.html", "upgrade-report.html"})
    EXPECT_TRUE(read_file(SOURCE_FOLDER "/docs/" + page) == read_file(folder / page))
        << "docs/" << page << " is out of date; run scripts/renew-docs";
}

}  // namespace
}  // namespace cuconform::test

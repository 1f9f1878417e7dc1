// Workload files, the cases that they select, and the known bugs that they meet.
#include "harness/results/workload.hpp"
#include "tests/support/workloads.hpp"

namespace cuconform::test {
namespace {

using testing::ElementsAre;

class WorkloadFile : public ProgramTest {
 protected:
  Words read_back() const {
    Words lines;
    for (const WorkloadCall& call : Workload::read(file).calls)
      lines.push_back(fmt::format("{} {}", call.count, call.id.text()));
    return lines;
  }
  static Words listed(const Words& options) {
    return lines_of(program(Words{"list"} + options).out);
  }

  const std::filesystem::path file = scratch / "my model.json";
};

TEST_F(WorkloadFile, HasEachCallOnceWithoutItsDataAndIsATable) {
  const std::string scaled = "cublasZgemm_v2/m=2,n=3,k=4,alpha=0.1-2i,beta=3.4445,pad_a=7";
  write_workload(file,
                 {{CaseId::parse("cusolverDnDsyevd/n=3,data=input-0123456789ab"), 2},
                  {CaseId::parse(scaled), 5'000'000'000},
                  {CaseId::parse("cusolverDnDsyevd/n=3"), 1}},
                 7);
  EXPECT_THAT(read_back(), ElementsAre("5000000000 " + scaled, "3 cusolverDnDsyevd/n=3"));
  EXPECT_EQ(Workload::read(file).left_out, 7);
  EXPECT_THAT(read_file(file), testing::Not(HasSubstr("input-")));
  EXPECT_THAT(listed({"--table", file}), ElementsAre(scaled, "cusolverDnDsyevd/n=3"));
}

TEST_F(WorkloadFile, KeepsEveryCallOfTheBuiltInTables) {
  std::map<std::string, std::string> last_of_each_symbol;
  for (const std::string& id : listed({}))
    if (id.find("data=") == std::string::npos) last_of_each_symbol[id.substr(0, id.find('/'))] = id;
  ASSERT_GT(last_of_each_symbol.size(), 900);
  std::vector<WorkloadCall> calls;
  calls.reserve(last_of_each_symbol.size());
  Words ids;
  for (const auto& [symbol, id] : last_of_each_symbol)
    calls.push_back({CaseId::parse(ids.emplace_back(id)), 1});
  write_workload(file, calls, 0);
  EXPECT_EQ(listed({"--table", file}), ids);
  EXPECT_THAT(listed({"--workload", file}), testing::IsSupersetOf(ids));
}

TEST_F(WorkloadFile, LeavesOutTheRarestCallsThatATableCannotHold) {
  std::vector<WorkloadCall> calls;
  for (Index n = 1; n <= 30'000; ++n)
    calls.push_back({CaseId::parse(fmt::format(
                         "cublasGemmStridedBatchedEx/"
                         "m=1000,n={},k=1000,transa=T,transb=T,types=bf16_bf16_f32,batch=64",
                         n)),
                     n == 30'000 ? 2 : 1});
  write_workload(file, calls, 0);
  const Workload kept = Workload::read(file);
  EXPECT_GT(kept.left_out, 0);
  EXPECT_EQ(std::ssize(kept.calls) + kept.left_out, 30'000);
  EXPECT_EQ(kept.calls[0].count, 2);
}

TEST_F(WorkloadFile, TakesWhatUsersType) {
  write_file(file,
             "\xEF\xBB\xBF{\"Calls\": [ // mine\r\n"
             R"({"symbols": ["CUBLASDGEMM_V2"], "m,n": "8", "K": 6.4e1, "Count": "1000"}, {},)"
             R"({"symbols": "cublasDgemm_v2", "m": 8, "n": 8, "k": 64, "transa": "n"}]})");
  EXPECT_THAT(read_back(), ElementsAre(std::string("1001 ") + frequent_call));
}

TEST_F(WorkloadFile, AMistakeIsNamedWithItsPlace) {
  for (const auto& [rest, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("n": 3, "count": 0)", "calls[0].count: expected a whole number from 1"},
           {R"("n": 3, "count": "1,200")",
            "calls[0].count: expected a whole number, found '1,200'"},
           {R"("n": [3, 4])", "calls[0].n: a call has one value"},
           {R"("n": 3, "data": "input-0123456789ab")", "a workload holds no data"},
           {R"("n": 3, "upl": "U")", "the nearest is 'uplo'"},
           {R"("count": 2)", "calls[0]: cusolverDnDpotrf needs a value for n"}}) {
    const Finished done =
        run(workload_at(file, {R"({"symbols": "cusolverDnDpotrf", )" + rest + '}'}));
    EXPECT_EQ(done.status, 2) << rest;
    EXPECT_THAT(done.err, HasSubstr(cause));
  }
  EXPECT_THAT(run(workload_at(file, {})).err, HasSubstr("it has no calls"));
  EXPECT_THAT(run({"--workload", gemm_up_to(2)[1]}).err, HasSubstr("it is not a workload"));
  EXPECT_EQ(run({"--workload", ""}).status, 2);
  EXPECT_EQ(run(workload_at(file) + Words{"--tier", "quick"}).status, 2);
  EXPECT_EQ(run(workload_at(file) + Words{"--filter", "cusolver*"}).status, 2);
}

TEST_F(WorkloadFile, ASumIsAlsoTriedOnAnInputWhereEveryTermCounts) {
  const auto sharper = [](const std::string& id) {
    Words terms;
    for (const CaseId& each : cases_for_call(CaseId::parse(id)))
      terms.push_back(each.text().substr(id.size()));
    return terms;
  };
  EXPECT_THAT(sharper("cublasGemmEx/m=32,n=32,k=11528"), ElementsAre("", ",terms=telescoping"));
  EXPECT_THAT(sharper("cublasSgemv_v2/m=3,n=4000"), ElementsAre("", ",terms=few"));
  EXPECT_THAT(sharper("cusolverDnDpotrf/n=3"), ElementsAre(""));
}

TEST_F(WorkloadFile, AFilterChoosesWholeCallsAndASeedAddsToThem) {
  const std::string id = rare_call;
  EXPECT_THAT(listed(workload_at(file) + Words{"--filter", id, "--seed", "4"}),
              ElementsAre(id, id + ",seed=4", id + ",terms=telescoping,seed=4"));
}

TEST_F(WorkloadFile, BugsListsThoseWhoseTriggersItsCallsMeet) {
  const auto bugs_at = [&](int k) {
    const Words workload = workload_at(
        file,
        {fmt::format(
             R"({{"count": 12, "symbols": "cublasGemmEx", "m,n": 32, "k": {}, "types": "bf16_bf16_f32"}})",
             k),
         R"({"symbols": "cusolverDnDsyevd", "n": 100})"});
    const RunJson json = RunJson::parse(
        program(Words{"bugs", "--json", "--toolkit", "12.4", "--toolkit", "13.0"} + workload).out);
    std::map<std::string, RunJson> by_id;
    for (const RunJson& bug : json["bugs"]) by_id[bug["id"]] = bug;
    return by_id;
  };
  EXPECT_FALSE(bugs_at(2048).contains("gemm-drops-k-tail"));
  auto bugs = bugs_at(11528);
  const RunJson& tail = bugs.at("gemm-drops-k-tail");
  EXPECT_EQ(tail["states"][0]["state"], "not-expected");
  EXPECT_EQ(tail["states"][1]["state"], "expected");
  EXPECT_EQ(tail["calls"][0]["count"], 12);
  EXPECT_EQ(tail["needs_certain_values"], false);
  EXPECT_EQ(bugs.at("syevd-zero-matrix-nan")["needs_certain_values"], true);
  EXPECT_FALSE(bugs.contains("eigensolvers-illegal-argument-info"));
}

TEST_F(WorkloadFile, CoverageSaysThatItNeedsKernels) {
  const Words workload = workload_at(file);
  const Finished done =
      program(Words{"coverage", "--kernels", made(workload + Words{"--no-timing"})} + workload);
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("`coverage` needs a list of its kernels"));
}

}  // namespace
}  // namespace cuconform::test

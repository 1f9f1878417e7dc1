#include "harness/model/environment.hpp"
#include "harness/triage/verdict.hpp"
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

const std::string diagonal_bug = "syevjbatched-returns-diagonal";

class DiagonalBug : public ProgramTest {
 protected:
  Finished run_on(const std::string& version, const std::string& planted, const Words& more = {}) {
    Environment environment = fault(planted, 3);
    environment["STANDIN_CUSOLVER_VERSION"] = version;
    return run(Words{"--filter", "cusolverDnDsyevjBatched/n=3,*"} + more, environment);
  }
};

TEST_F(DiagonalBug, IsKnownBeforeItsFix) {
  EXPECT_EQ(run_on("11.0.1", "returns-diagonal").status, 0);
  EXPECT_EQ(summary()["known_bugs"][diagonal_bug], "present");
  EXPECT_EQ(summary()["known_bugs"]["gemm-drops-k-tail"], "not-run");
  const auto finding = summary()["findings"].at(0);
  EXPECT_EQ(finding["bug"], diagonal_bug);
  EXPECT_EQ(finding["unconfirmed"], true);
  EXPECT_GT(finding["cases"], 1) << "the ordinary rows must find it too";
  EXPECT_EQ(run_on("11.0.1", "returns-diagonal", {"--strict"}).status, 1);
}

TEST_F(DiagonalBug, HasReturnedAtItsFix) {
  EXPECT_EQ(run_on("11.1.2", "returns-diagonal").status, 1);
  EXPECT_THAT(summary()["findings"].at(0)["message"], HasSubstr(diagonal_bug + " has returned"));
}

TEST_F(DiagonalBug, DoesNotExcuseAnotherSymptom) {
  EXPECT_EQ(run_on("11.0.1", "wrong").status, 1);
  EXPECT_EQ(summary()["counts"]["known"], 0);
  EXPECT_EQ(summary()["known_bugs"][diagonal_bug], "not-run");
}

TEST_F(DiagonalBug, IsAbsentWhenItsPinnedCasePasses) {
  EXPECT_EQ(run_on("12.0.4", "").status, 0);
  EXPECT_EQ(summary()["known_bugs"][diagonal_bug], "absent");
}

class SiteBug : public ProgramTest {
 protected:
  static constexpr auto entry = R"({"id": "site", "title": "t", "library": "cusolver",
      "triggers": [{"symbols": "cusolverDn?syevd", "when": {"n": {"from": 4, "to": 9}},
                    "input": {"rank": {"to": 1}}, "checks": ["residual", "order"], "symptom": "odd"}],
      "affected": [{"from": "11.2", "fixed": "11.4.1"}, {"from": "12.0", "fixed": "12.2"}],
      "seen": [{"version": "11.3", "gpu": "G"}], "absent": [{"version": "11.3", "gpu": "sound"}],
      "pinned": ["cusolverDnDsyevd/n=4"]})";

  CaseResult judged(const std::string& id, const std::vector<Failure>& failures,
                    Version version = {11, 3}, const std::string& gpu = "G") {
    write_file(scratch / "site.json", entry);
    const KnownBugs known({scratch.path()});
    return judge(CaseId::parse(id), {.failures = failures}, known.bugs,
                 {false, gpu, {{library_named("cusolver"), version}}});
  }

  std::string refusal(const std::string& from, const std::string& to) {
    std::string text = entry;
    write_file(scratch / "site.json", text.replace(text.find(from), from.size(), to));
    const Finished result = program({"list", "--known-bugs", scratch.path()});
    EXPECT_EQ(result.status, 2);
    EXPECT_THAT(result.err, HasSubstr("site.json"));
    return result.err;
  }

  const std::string covered = "cusolverDnDsyevd/n=5";
  const Failure matching{"residual", {"zero", "odd"}, {{"rank", 1}}};
};

TEST_F(SiteBug, MustMatchInEveryRespect) {
  EXPECT_EQ(judged(covered, {matching}).verdict, Verdict::known);
  EXPECT_EQ(judged("cusolverDnDsyevd/n=10", {matching}).verdict, Verdict::fail);
  EXPECT_EQ(judged("cusolverDnDsyevj/n=5", {matching}).verdict, Verdict::fail);
  EXPECT_EQ(judged(covered, {{"info", {"odd"}, {{"rank", 1}}}}).verdict, Verdict::fail);
  EXPECT_EQ(judged(covered, {{"residual", {"zero"}, {{"rank", 1}}}}).verdict, Verdict::fail);
  EXPECT_EQ(judged(covered, {{"residual", {"odd"}, {{"rank", 2}}}}).verdict, Verdict::fail);
}

TEST_F(SiteBug, OneUnmatchedFailureFailsTheCase) {
  const CaseResult result = judged(covered, {matching, {"guard"}});
  EXPECT_EQ(result.verdict, Verdict::fail);
  EXPECT_EQ(result.check, "guard");
  EXPECT_EQ(result.bugs_seen, Words{"site"});
}

TEST_F(SiteBug, FollowsVersionsAndGpus) {
  EXPECT_FALSE(judged(covered, {matching}).unconfirmed);
  EXPECT_TRUE(judged(covered, {matching}, {11, 3}, "untried").unconfirmed);
  EXPECT_EQ(judged(covered, {matching}, {11, 3}, "sound").verdict, Verdict::fail);
  for (const Version version : {Version{11, 2}, {11, 4, 0}, {12, 0}, {12, 1, 9}})
    EXPECT_EQ(judged(covered, {matching}, version).verdict, Verdict::known) << version.text();
  for (const Version version : {Version{10, 0}, {11, 4, 1}, {11, 10}, {12, 2}, {13, 0}})
    EXPECT_EQ(judged(covered, {matching}, version).verdict, Verdict::fail) << version.text();
}

TEST_F(SiteBug, AMistakeIsNamedWithItsPlace) {
  EXPECT_THAT(refusal("\"when\"", "\"whem\""),
              HasSubstr("triggers[0]: unknown key 'whem'; the nearest is 'when'"));
  EXPECT_THAT(refusal("\"rank\"", "\"rnak\""), HasSubstr("the nearest is 'rank'"));
  EXPECT_THAT(refusal("\"residual\"", "\"residal\""), HasSubstr("the nearest is 'residual'"));
  EXPECT_THAT(refusal("\"11.2\"", "11.10"),
              HasSubstr("affected[0].from: write a version in quotes"));
  EXPECT_THAT(refusal("/n=4", "/n=3"), HasSubstr("pinned[0]: no trigger covers"));
  EXPECT_THAT(refusal("\"site\"", "\"gemm-drops-k-tail\""),
              HasSubstr("another known bug has this id"));
  EXPECT_THAT(refusal("{", R"({"format": 3, "new": 1,)"), HasSubstr("use a newer one"));
}

TEST_F(SiteBug, CanBeBoundedByTheConditionNumber) {
  write_file(scratch / "bugs/site.json", R"({"id": "site", "title": "t", "library": "cublas",
      "triggers": [{"symbols": "cublasDgemm_v2", "input": {"condition": {"from": 12}},
                    "checks": "product"}]})");
  // Hilbert's are 524 at order 3 and 15,514 at order 4. A singular matrix has none.
  run(table(R"({"symbols": "cublasDgemm_v2",
                "quick": [{"m,n,k": [3, 4], "matrix": ["hilbert", "ones"]}]})") +
          Words{"--known-bugs", scratch / "bugs"},
      fault("wrong"));
  Words verdicts;
  for (const auto& row : cases()) verdicts.push_back(row["verdict"]);
  EXPECT_THAT(verdicts, testing::ElementsAre("fail", "known", "fail", "fail"));
}

TEST(BuiltInBugs, OfCusolverMgAreKnownInARunThatLoadsNoCusolver) {
  const cuconform::Environment mg_alone(
      R"({"control": false, "gpu": "G", "driver": "580", "toolkit": "13.0", "predates_gpu": false,
          "libraries": {"cusolverMg": {"version": "12.0.4"}}})");
  const KnownBugs known({SOURCE_FOLDER "/suites/known_bugs"});
  const CaseResult result =
      judge(CaseId::parse("cusolverMgPotri/n=17"), {.failures = {{"upper-triangle"}}}, known.bugs,
            mg_alone.platform());
  EXPECT_EQ(result.bug, "mg-potri-writes-upper-triangle");
  EXPECT_EQ(result.verdict, Verdict::known);
}

TEST(BuiltInBugs, NameTheFirstReleaseInWhichTheyNoLongerShow) {
  EXPECT_THAT(program({"bugs", "rotmg-rescaling-wrong"}).out,
              HasSubstr("it no longer shows in cublas 13.1.0 (CUDA 13.0)"));
  // It was absent only before it came.
  EXPECT_THAT(program({"bugs", "potrf-info-one-too-high"}).out, HasSubstr("none is known"));
}

TEST(BuiltInBugs, EachHasAPinnedCaseOrAReproducer) {
  const std::filesystem::path folder = SOURCE_FOLDER "/suites/known_bugs";
  for (const auto& file : json_files_in(folder)) {
    const JsonNode entry = JsonNode::read(file);
    EXPECT_EQ(entry.at("id").text(), file.stem());
    const auto reproducer = entry.find("reproducer");
    EXPECT_TRUE(reproducer ? exists(folder / reproducer->text())
                           : !entry.items_at("pinned").empty())
        << file;
  }
}

}  // namespace
}  // namespace cuconform::test

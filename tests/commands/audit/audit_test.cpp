#include <csignal>
#include <thread>

#include "harness/commands/audit/summary.hpp"
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

using testing::ContainsRegex;
using testing::Not;

const std::string audited_gemm = "cublasDgemm_v2/m=7,n=5,k=70,transb=T,alpha=0.5,pad_a=2";

class Audit : public ProgramTest {
 protected:
  static Words user_program(const Words& steps) {
    return Words{AUDITED_PROGRAM, AUDITED_MODULE} + steps;
  }
  Words audit_command(const Words& command, const Words& options = {}) const {
    remove_all(scratch / "out");
    return Words{"audit", "--out", scratch / "out"} + options + Words{"--"} + command;
  }
  Finished audit(const Words& steps, const Words& options = {},
                 const Environment& environment = {}) const {
    return program(audit_command(user_program(steps), options), environment);
  }
  std::map<std::string, int> counts() const {
    std::map<std::string, int> found;
    const auto file = nlohmann::json::parse(read_file(folder() / "audit.json"));
    for (const auto& call : file["calls"]) found[call["id"]] = call["calls"];
    return found;
  }
};

TEST_F(Audit, SeesEachCallOnceHoweverItIsBoundAndChangesNothing) {
  const Words steps{"gemm", "dlsym", "child", "pointers", "definite", "others", "illegal"};
  const Finished plain = run_process(user_program(steps), with_standin({}));
  const Finished audited = audit(steps, {"--every-call"});
  EXPECT_EQ(audited.status, 0) << audited.err;
  EXPECT_EQ(audited.out, plain.out);
  EXPECT_EQ(counts(), (std::map<std::string, int>{
                          {audited_gemm, 2},
                          {"cublasDgemm_v2/m=7,n=6,k=70,transb=T,alpha=0.5,pad_a=2", 3},
                          {"cublasDgemm_v2/m=7,n=3,k=70,transb=T,alpha=0.5", 1},
                          {"cublasDgemmBatched/m=3,n=3,k=3,beta=1,batch=3", 1},
                          {"cusolverDnDpotrf/n=4", 1}}));
  EXPECT_THAT(audited.err,
              HasSubstr("10 calls seen, 6 distinct\n7 checked:\n            7  right\n"));
  EXPECT_THAT(audited.err, HasSubstr("2  cuconform does not know the routine (cublasLtLater)"));
  EXPECT_THAT(audited.err,
              HasSubstr("1  the library refused them with CUBLAS_STATUS_INVALID_VALUE"));
  EXPECT_THAT(audited.err, HasSubstr("own kernels"));
  EXPECT_EQ(summary()["tier"], "audit");
  EXPECT_FALSE(exists(folder() / "inputs"));
}

TEST_F(Audit, ChecksTheCallsOfAllThreads) {
  EXPECT_THAT(audit({"threads"}, {"--every-call"}).err,
              HasSubstr("40 checked:\n           40  right"));
}

TEST_F(Audit, CountsEveryCallButSamplesByDefault) {
  const Finished finished = audit({"many"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_EQ(counts().at(audited_gemm), 1000);
  EXPECT_THAT(finished.err, HasSubstr("they repeat a call that was checked"));
}

TEST_F(Audit, AChangingScalarMakesFewDistinctCallsAndIsJudgedByItsValue) {
  const Finished finished = audit({"many-alphas"}, {"--every-call"});
  EXPECT_THAT(finished.err,
              HasSubstr("50 calls seen, 9 distinct\n50 checked:\n           50  right"));
}

TEST_F(Audit, JudgesTheResultThatTheProgramGot) {
  // No second try would show it.
  const Finished finished =
      audit({"gemm"}, {}, {{"STANDIN_FAULT", "wrong"}, {"STANDIN_ONCE", scratch / "once"}});
  EXPECT_EQ(finished.status, 1);
  EXPECT_THAT(finished.err, HasSubstr("WRONG: " + audited_gemm + ",data=input-"));
  EXPECT_THAT(finished.err, HasSubstr("none, so this may be a new one"));
}

TEST(AuditSummary, NamesTheInexactModeOfAWrongCall) {
  const auto summary_of = [](const char* id) {
    AuditResults results;
    results.wrong.push_back({.result = {.id = id}, .calls = 1});
    return audit_summary({}, results, KnownBugs({}));
  };
  EXPECT_THAT(summary_of("cublasHgemm/m=2,n=2,k=99999"), HasSubstr("allows summing in 16 bits"));
  EXPECT_THAT(summary_of("cublasSgemm_v2/m=2,n=2,k=99999"), Not(HasSubstr("allows")));
}

TEST(AuditLedger, KeepsAResultThatDiffersAboveAnyPass) {
  Ledger ledger;
  ledger.add(DistinctCall{});
  const Index number = ledger.add({"cublasHgemm", "", CaseId::parse("cublasHgemm/m=2,n=2,k=9")});
  ledger.add(number, {Judgement::Kind::inexact, "", {.ratio = 0.5}});
  ledger.add(number, {Judgement::Kind::lost_to_rounding, "", {.failures = {{.check = "product"}}}});
  ledger.add(number, {Judgement::Kind::inexact, "", {.ratio = 0.9}});
  std::vector<exchange::Counter> counters(number + 1);
  const DistinctCall call = ledger.close(counters.data()).calls.back();
  EXPECT_EQ(call.worst_allowed.value_or(Outcome()).failures.size(), 1);
}

TEST(AuditSummary, ASumLostToRoundingIsWrongButClearsTheLibrary) {
  DistinctCall call{"cublasHgemm", "", CaseId::parse("cublasHgemm/m=2,n=2,k=99999")};
  call.direct = 3;
  call.judged[{Judgement::Kind::lost_to_rounding, "summing in 16 bits"}] = 3;
  const std::string text = audit_summary({call}, {}, KnownBugs({}));
  EXPECT_THAT(text, HasSubstr("3  WRONG\n"));
  EXPECT_THAT(text, HasSubstr("3  summing in 16 bits (cublasHgemm/m=2,n=2,k=99999)"));
  EXPECT_THAT(text, HasSubstr("the library is not to blame"));
  EXPECT_EQ(audit_status({call}, {}), new_failure);
}

TEST_F(Audit, KeepsOnlyAWrongCallsOperandsPrivatelyAndReproWorksFromThem) {
  const Environment faulty = fault("drop-tail", 5);
  const Finished finished = audit({"gemm", "child", "fail"}, {}, faulty);
  EXPECT_EQ(finished.status, 1);
  using std::filesystem::perms;
  int arrays = 0;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder())) {
    arrays += entry.path().extension() == ".npy" ? 1 : 0;
    if (entry.path().extension() == ".npy") {
      EXPECT_EQ(entry.status().permissions(), perms::owner_read | perms::owner_write);
    }
  }
  EXPECT_EQ(arrays, 2);
  EXPECT_EQ(status(folder()).permissions(), perms::owner_all);

  const std::size_t start = finished.err.find("reproduce   ") + 12;
  const std::string command = finished.err.substr(start, finished.err.find('\n', start) - start);
  const Finished repro = run_process(
      {"sh", "-c", "cd " + (scratch / ".").string() + " && " + command}, with_standin(faulty));
  EXPECT_TRUE(exists(scratch / "repro" / "repro.cpp")) << command << repro.err;
  EXPECT_EQ(program({"show", folder()}).status, 0);
}

TEST_F(Audit, AKnownBugIsNamedAndStillWrong) {
  write_file(scratch / "bugs" / "short.json",
             R"({"format": 2, "id": "short", "title": "It stops early",
    "library": "cublas", "harm": "wrong-result", "workaround": "Pad k.",
    "triggers": [{"routines": "gemm", "checks": "product", "symptom": "drops-k-tail"}],
    "seen": [{"version": "13.1.0", "gpu": "Stand-in GPU"}],
    "pinned": ["cublasDgemm_v2/m=1,n=1,k=70"]})");
  const Words options{"--known-bugs", scratch / "bugs"};
  const Finished struck = audit({"gemm"}, options, fault("drop-tail"));
  EXPECT_EQ(struck.status, 1);
  EXPECT_THAT(struck.err, HasSubstr("known bug   short: It stops early\n  workaround  Pad k.\n"));
  const Finished spared = audit({"gemm"}, options);
  EXPECT_EQ(spared.status, 0);
  EXPECT_THAT(spared.err, HasSubstr("  short (wrong-result, 1 call)"));
}

TEST_F(Audit, BadInputIsNotTheLibrarysFault) {
  const Finished finished = audit({"nan", "indefinite", "gemm"});
  EXPECT_EQ(finished.status, 0) << finished.err;
  EXPECT_THAT(finished.err, HasSubstr("1  bad input: A holds NaN or Inf (cublasDgemm_v2/m=7,n=4"));
  EXPECT_THAT(finished.err, HasSubstr("1  bad input: A is not positive definite"));
  EXPECT_EQ(audit({"nan"}).status, 3);
  EXPECT_EQ(audit({"indefinite"}, {}, fault("info-zero")).status, 1);
  EXPECT_EQ(audit({"gemm"}, {}, fault("nan")).status, 1);
}

TEST_F(Audit, LeavesACaptureAloneAndRunsItsCallsAfterwards) {
  const Finished sound = audit({"capture"}, {"--every-call"});
  EXPECT_EQ(sound.status, 0) << sound.err;
  EXPECT_THAT(sound.err, HasSubstr("1  right\n1 captured in a CUDA graph"));
  const Finished faulty = audit({"capture"}, {}, fault("wrong", 5));
  EXPECT_EQ(faulty.status, 1);
  EXPECT_THAT(faulty.err, HasSubstr("1 in a graph, which fail on generated input"));
}

TEST_F(Audit, AWorkloadHasTheCountsAndNoDataAndCanBeRun) {
  const auto file = scratch / "workload.json";
  EXPECT_EQ(audit({"many", "definite"}, {"--workload", file}, fault("wrong")).status, 1);
  EXPECT_THAT(read_file(file), HasSubstr("1000"));
  EXPECT_THAT(read_file(file), Not(HasSubstr("input-")));
  EXPECT_THAT(lines_of(program({"list", "--workload", file}).out), testing::Contains(audited_gemm));
}

TEST_F(Audit, FollowsDescriptorsUntilTheProgramOverwritesThem) {
  const auto file = scratch / "workload.json";
  EXPECT_THAT(audit({"descriptors"}, {"--workload", file}).err,
              HasSubstr("1  audit did not see the program create their computeDesc"));
  EXPECT_EQ(lines_of(program({"list", "--workload", file}).out).at(0),
            "cublasLtMatmul/m=4,n=4,k=4,transa=T,beta=1,pad_a=2,pad_b=2,pad_c=2,types=f64,"
            "workspace=0,null_workspace=yes,epilogue=bias");
}

TEST_F(Audit, PassesOnTheProgramsFailureAndHasNoVerdictWithoutACall) {
  EXPECT_EQ(audit({"gemm", "fail"}).status, 7);
  const Finished idle = program(audit_command({"sh", "-c", "echo out; echo --every-call >&2"}));
  EXPECT_EQ(idle.status, 3);
  EXPECT_EQ(idle.out, "out\n");
  EXPECT_THAT(idle.err, ContainsRegex("^--every-call\n.*Nothing was checked"));
  EXPECT_EQ(program(audit_command({"no-such-program"})).status, 127);
  const Finished mistyped = audit({"gemm"}, {"--workload", scratch / "missing" / "w.json"});
  EXPECT_EQ(mistyped.status, 2);
  EXPECT_EQ(mistyped.out, "");
}

TEST_F(Audit, NamesTheCallInWhichTheProgramDied) {
  const Finished finished = audit({"gemm"}, {}, fault("segfault"));
  EXPECT_EQ(finished.status, 128 + SIGSEGV);
  EXPECT_THAT(finished.err, HasSubstr("the program ended during the call (cublasDgemm_v2"));
}

TEST_F(Audit, TheProgramKeepsItsSignalsDescriptorsAndVariables) {
  // The C library keeps the signals above 31 for itself.
  const Words state{
      "sh", "-c",
      "grep '^Sig[BI]' /proc/self/status | cut -c1-7,18-; ls /proc/self/fd; env | grep -v "
      "'^LD_PRELOAD=\\|^CUCONFORM_AUDIT=\\|^ASAN_OPTIONS=' | sort | cksum"};
  EXPECT_EQ(program(audit_command(state)).out, run_process(state, with_standin({})).out);
}

TEST_F(Audit, ASignalEndsTheProgramAndStillGetsItsSummary) {
  for (const bool to_the_group : {false, true}) {
    Process audited(Words{CUCONFORM_PROGRAM} + audit_command(user_program({"gemm", "wait"})),
                    with_standin({}));
    while (audited.out().empty()) std::this_thread::sleep_for(std::chrono::milliseconds(10));
    to_the_group ? audited.signal_group(SIGTERM) : audited.signal(SIGTERM);
    const Finished finished = audited.wait();
    EXPECT_EQ(finished.status, 128 + SIGTERM);
    EXPECT_THAT(finished.err, HasSubstr("1  right"));
  }
}

}  // namespace
}  // namespace cuconform::test

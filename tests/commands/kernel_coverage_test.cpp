#include <csignal>
#include <thread>

#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

class KernelCoverage : public ProgramTest {
 protected:
  using Path = std::filesystem::path;

  Words recording(const Words& options) const {
    return Words{"run", "--toolkit", toolkit, "--out", scratch / "out"} + options;
  }
  std::string recorded(const Words& options, const Environment& environment = {}) const {
    const Finished finished = program(recording(options), environment);
    EXPECT_THAT(lines_of(finished.out), testing::SizeIs(1)) << finished.err;
    return finished.out.substr(0, finished.out.find('\n'));
  }
  static Finished coverage(const std::string& run, const Words& options = {}) {
    return program(Words{"coverage", "--kernels", run} + options);
  }
  Words workload(const std::string& text) const {
    write_file(scratch / "workload", text);
    return {"--workload", scratch / "workload"};
  }

  static Words logged(const Path& run) {
    Words lines = lines_of(read_file(run / "kernels.tsv"));
    std::ranges::sort(lines);
    return lines;
  }
  static Words those_of_gemm_up_to(int largest) {
    Words lines{"_Z5scaleIdEvPT_i\tlibcublas.so.13"};
    for (int n = 1; n <= largest; ++n)
      lines.push_back("gemm_" + std::to_string(n) + "\tlibcublas.so.13");
    std::ranges::sort(lines);
    return lines;
  }

  Finished users_program(const Words& sizes, Environment environment = {}) const {
    environment["CUDA_INJECTION64_PATH"] =
        Path(CUCONFORM_PROGRAM).parent_path() / "libcuconform-kernels.so";
    environment.emplace("CUCONFORM_KERNELS", scratch / "mine.tsv");
    return run_process(Words{standins / "launching_program"} + sizes, with_standin(environment));
  }

  const Path standins = Path(STANDIN_TOOLKIT).parent_path();
  Path toolkit = standins / "with_cupti";
  const Words kernels{"--kernels"};
};

TEST_F(KernelCoverage, ARunListsEachKernelOnceWithItsOwner) {
  const std::string run = recorded(gemm_up_to(3) + kernels);
  EXPECT_EQ(logged(run), those_of_gemm_up_to(3));
  const Finished text = coverage(run);
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, testing::AllOf(HasSubstr("\n  gemm_2\n"),
                                       HasSubstr("The run launched 4 library kernels.")));
}

TEST_F(KernelCoverage, TheTierDecidesUnlessAnOptionDoes) {
  const Words rows = table(R"({"symbols": "cublasDgemm_v2", "quick": [{"m,n,k": 1}],
                               "production": [{"m,n,k": 1}]})");
  for (const char* tier : {"nightly", "production"})
    EXPECT_EQ(coverage(recorded(rows + Words{"--tier", tier})).status, 0) << tier;
  for (const Words& options : {Words(), Words{"--tier", "nightly", "--no-kernels"}}) {
    const Finished none = coverage(recorded(rows + options));
    EXPECT_EQ(none.status, 3);
    EXPECT_THAT(none.err, HasSubstr("Run it again with --kernels"));
  }
  EXPECT_EQ(coverage(scratch / "out").status, 0);
}

TEST_F(KernelCoverage, TheTimingRoundsRunWithoutCupti) {
  const std::string run =
      recorded(table(R"({"symbols": "cublasDgemm_v2", "timing": [{"m,n,k": 2}]})") +
                   Words{"--tier", "nightly"},
               {{"STANDIN_CUPTI_LOG", scratch / "subscribers"}});
  EXPECT_EQ(run_json_in(run)["timings"].size(), 1);
  EXPECT_EQ(read_file(scratch / "subscribers"), "subscribed\n");
}

TEST_F(KernelCoverage, SurvivesDeathsOnSeveralGpus) {
  Environment environment = fault("segfault", 7);
  environment["STANDIN_GPUS"] = "A,A";
  const std::string run = recorded(gemm_up_to(20) + kernels, environment);
  EXPECT_EQ(run_json_in(run)["counts"]["crash"], 1);
  EXPECT_EQ(run_json_in(run)["nodes"].front().size(), 2);
  EXPECT_EQ(logged(run), those_of_gemm_up_to(20));
}

TEST_F(KernelCoverage, SurvivesAKillAndAResumption) {
  Process first(
      Words{CUCONFORM_PROGRAM} + recording(gemm_up_to(6) + kernels + Words{"--jobs", "1"}),
      with_standin(fault("hang", 4)));
  while (folder().empty() ||
         read_file(folder() / "kernels.tsv").find("gemm_4") == std::string::npos)
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
  first.signal(SIGKILL);
  first.wait();
  const Path log = folder() / "kernels.tsv";
  write_file(log, read_file(log) + "gemm_cut_sh");
  const Finished early = coverage(folder());
  EXPECT_EQ(early.status, 3);
  EXPECT_THAT(early.err, HasSubstr("is incomplete"));

  EXPECT_EQ(program({"run", "--resume", folder()}).status, 0);
  EXPECT_EQ(logged(folder()), those_of_gemm_up_to(6));
}

TEST_F(KernelCoverage, AMergedRunHasThoseOfItsShardsAndKnowsWhatItLacks) {
  const auto merged_with = [&](const Words& second) {
    const Words shards{recorded(gemm_up_to(8) + Words{"--shard", "1/2"} + kernels),
                       recorded(gemm_up_to(8) + Words{"--shard", "2/2"} + second)};
    return lines_of(program(Words{"merge", "--out", scratch / "merged"} + shards).out).at(0);
  };
  EXPECT_EQ(logged(merged_with(kernels)), those_of_gemm_up_to(8));
  const Finished half = coverage(merged_with({}));
  EXPECT_EQ(half.status, 3);
  EXPECT_THAT(half.out, HasSubstr("5 library kernels"));
  EXPECT_THAT(half.err, HasSubstr("shard 2 ran without --kernels"));
}

TEST_F(KernelCoverage, WithoutCuptiTheRunGoesOnAndCoverageSaysWhy) {
  const std::string whole = read_file(toolkit / "libcupti.so.13");
  write_file(scratch / "cut.so", whole.substr(0, whole.size() / 2));
  const auto expect_no_answer = [&](const Environment& environment, const char* why) {
    const Finished ran = program(recording(gemm_up_to(2) + kernels), environment);
    EXPECT_EQ(ran.status, 0) << ran.err;
    EXPECT_THAT(ran.err, HasSubstr(why));
    const Finished none = coverage(lines_of(ran.out).at(0));
    EXPECT_EQ(none.status, 3);
    EXPECT_EQ(none.out, "");
    EXPECT_THAT(none.err, HasSubstr(why));
  };
  expect_no_answer({{"STANDIN_CUPTI_REFUSES", "1"}}, "MULTIPLE_SUBSCRIBERS");
  expect_no_answer({{"CUCONFORM_CUPTI", scratch / "cut.so"}}, "damaged");
  expect_no_answer({{"CUCONFORM_CUPTI", GUARDED_HEAP}}, "cuptiSubscribe");
  toolkit = STANDIN_TOOLKIT;
  expect_no_answer({}, "has no CUPTI");
  toolkit = "host";
  EXPECT_THAT(coverage(recorded(gemm_up_to(2) + kernels)).err, HasSubstr("host control"));
}

TEST_F(KernelCoverage, FindsCuptiWhereToolkitsKeepIt) {
  const Path from = toolkit;
  int number = 0;
  for (const auto& [libraries, cupti] :
       std::map<Path, Path>{{"lib64", "extras/CUPTI/lib64"},
                            {"targets/x86_64-linux/lib", "extras/CUPTI/lib64"},
                            {"nvidia/cublas/lib", "nvidia/cuda_cupti/lib"}}) {
    toolkit = scratch / std::to_string(++number);
    write_file(toolkit / libraries / "libcublas.so.13", read_file(from / "libcublas.so.13"));
    write_file(toolkit / cupti / "libcupti.so.13", read_file(from / "libcupti.so.13"));
    EXPECT_EQ(logged(recorded(gemm_up_to(1) + kernels)), those_of_gemm_up_to(1)) << libraries;
  }
}

TEST_F(KernelCoverage, HoldsRunsAgainstAProgramsOwnList) {
  for (const Words& sizes : {Words{"2", "2", "9"}, Words{"5"}})
    ASSERT_EQ(users_program(sizes).status, 0);
  EXPECT_THAT(lines_of(read_file(scratch / "mine.tsv")),
              testing::IsSupersetOf({"own_softmax\tlaunching_program", "gemm_9\tlibcublas.so.13"}));
  const Words mine{"--workload", scratch / "mine.tsv"};
  const std::string run = recorded(gemm_up_to(3) + kernels);

  const Finished text = coverage(run, mine);
  EXPECT_EQ(text.status, 0) << text.err;
  EXPECT_THAT(text.out, testing::AllOf(HasSubstr("Missed\n  gemm_5\n  gemm_9\n\n"),
                                       HasSubstr("2 of the workload's 4 library kernels (50.0%)"),
                                       HasSubstr("leaves out 2 kernels"),
                                       HasSubstr("launching_program (1)")));
  EXPECT_EQ(coverage(run, mine + Words{"--strict"}).status, 1);

  const Words both =
      mine + Words{"--kernels", recorded(kernels + Words{"--case", "cublasDgemm_v2/m=5,n=5,k=5"})};
  const auto json = nlohmann::json::parse(coverage(run, both + Words{"--json"}).out);
  EXPECT_EQ(json["counts"]["kernels"], 5);
  EXPECT_EQ(json["workload"]["share"], 0.75);
  EXPECT_EQ(json["workload"]["missed"], R"([{"name": "gemm_9", "owner": "libcublas.so.13"}])"_json);
}

TEST_F(KernelCoverage, AProgramGoesOnIfItsKernelsCannotBeListed) {
  for (const Environment& environment : {Environment{{"STANDIN_CUPTI_REFUSES", "1"}},
                                         Environment{{"CUCONFORM_KERNELS", scratch / "no/folder"}},
                                         Environment{{"CUCONFORM_CUPTI", scratch / "none.so"}}}) {
    const Finished finished = users_program({"2"}, environment);
    EXPECT_EQ(finished.status, 0);
    EXPECT_THAT(finished.err, HasSubstr("cannot list the kernels"));
  }
}

TEST_F(KernelCoverage, ReadsListsAsUsersSaveThem) {
  const std::string run = recorded(gemm_up_to(2) + kernels);
  for (const char* text :
       {"gemm_1\ngemm_7", "\uFEFFgemm_1\r\n\r\n  gemm_7 \r\ngemm_1\r\n",
        "Llama\nname\ngemm_1\ngemm_7\n", "Kernels of my model, 2 January\n\ngemm_1\ngemm_7\n",
        "# mine\nName\n\"gemm_1\"\ngemm_7\t\n",
        "name,owner\ngemm_1,libcublas.so.13\ngemm_7,libcublasLt.so.13\nown,python3\n",
        "gemm_1  /lib/libcublas.so\ngemm_7;libcusolver-1a2b3c4d.so.11\nown libcudnn.so.9\n",
        "gemm_1\tlibtorch_cuda.so\ngemm_1\tlibcublas.so.13\ngemm_7\n",
        "void scale<double>(double*, int)\ngemm_7\n",
        "\"void scale<double>(double*, int)\",libcublas.so.13\ngemm_7\n",
        "\"void scale<double>(double*, int)\"\ngemm_7\n",
        R"({"format": 1, "kernels": ["gemm_1", {"name": "gemm_7", "owner": null},
               {"name": "own", "owner": "python3"}]})"}) {
    const Finished finished = coverage(run, workload(text));
    EXPECT_THAT(finished.out, testing::AllOf(HasSubstr("Missed\n  gemm_7\n\n"),
                                             HasSubstr("1 of the workload's 2")))
        << text << finished.err;
  }
  EXPECT_EQ(coverage(run, workload("My model\ngemm_1\tlibcublas.so.13\n")).out,
            coverage(run, workload("gemm_1\tlibcublas.so.13\n")).out);
  EXPECT_EQ(coverage(run, workload(coverage(run, {"--json"}).out) + Words{"--strict"}).status, 0);
}

TEST_F(KernelCoverage, RefusesWhatWouldGiveAFalseShare) {
  const std::string run = recorded(gemm_up_to(2) + kernels);
  for (const auto& [text, cause] :
       std::map<std::string, std::string>{{"\n\n", "lists no kernel"},
                                          {"gemm_1\n  12 gemm_2\n", "line 2"},
                                          {"```\ngemm_1\n```\n", "line 1"},
                                          {"Time,Instances,Name\n", "other columns"},
                                          {std::string("\xff\xfeg\0", 4), "UTF-8"},
                                          {R"({"symbols": "cublasDgemm_v2"})", "kernels"}}) {
    const Finished refused = coverage(run, workload(text));
    EXPECT_EQ(refused.status, 2) << text;
    EXPECT_THAT(refused.err, HasSubstr(cause));
  }
  EXPECT_EQ(coverage(run, {"--workload", scratch / "none"}).status, 2);
  EXPECT_EQ(coverage(run, workload("own\tpython3\n")).status, 3);
  EXPECT_EQ(coverage(run, {"--strict"}).status, 2);
  EXPECT_EQ(program(Words{"coverage"} + workload("gemm_1\n")).status, 2);
  const std::string later =
      recorded(gemm_up_to(2) + kernels, {{"STANDIN_CUBLAS_VERSION", "13.1.1"}});
  EXPECT_THAT(coverage(run, {"--kernels", later}).err, HasSubstr("cannot be counted together"));
}

}  // namespace
}  // namespace cuconform::test

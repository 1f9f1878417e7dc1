#include "harness/commands/repro/framework_program.hpp"

#include "harness/commands/repro/subject.hpp"
#include "tests/commands/repro/repro_folder.hpp"

namespace cuconform::test {
namespace {

class Frameworks : public ReproTest {
 protected:
  // Its PyTorch is a program that takes this step on the stand-in, and it has no CuPy.
  Finished repro_where_pytorch_takes(const std::string& step) const {
    write_file(scratch / "bin/python3",
               "#!/bin/sh\n[ $1 = with_torch.py ] && echo worst && exec " AUDITED_PROGRAM
               " " AUDITED_MODULE " " +
                   step + '\n');
    permissions(scratch / "bin/python3", std::filesystem::perms::owner_all);
    Environment environment = fault("drop-tail");
    environment["PATH"] = (scratch / "bin").string() + ":/usr/bin:/bin";
    return repro({"cublasDgemm_v2/m=1,n=1,k=65,matrix=ones", "--no-shrink"}, environment);
  }

  std::vector<FrameworkProgram> programs_of(const std::string& text) const {
    EXPECT_EQ(repro({text, "--no-shrink"}, {{"CUDA_VISIBLE_DEVICES", ""}}).status, 0) << text;
    const CaseId id = CaseId::parse(text);
    return framework_programs(id, record_of({id}), out());
  }
};

TEST_F(Frameworks, AProgramIsGivenOnlyIfAuditSawItReachTheFault) {
  ASSERT_EQ(repro_where_pytorch_takes("gemm").status, 0);
  EXPECT_THAT(file("with_torch.py"), HasSubstr("A = numpy.full((1, 65), "));
  EXPECT_FALSE(exists(out() / "with_cupy.py"));
  for (const char* part :
       {"On CUDA 13.0, these lines of PyTorch get a wrong result from `cublasDgemm_v2`",
        "    import torch\n", "They printed:\n\n    worst\n", "It was not tried in CuPy"})
    EXPECT_THAT(file("REPORT.md"), HasSubstr(part));

  ASSERT_EQ(repro_where_pytorch_takes("definite").status, 0);
  EXPECT_THAT(file("REPORT.md"), HasSubstr("PyTorch on CUDA 13.0 did not reach the fault"));
  EXPECT_EQ(shell("ls -A | grep -e with_ -e audit").out, "");
}

TEST_F(Frameworks, HaveNoProgramForAnotherRoutineOrAnInputThatIsNotSaved) {
  EXPECT_THAT(programs_of("cusolverDnDsytrd/n=3"), testing::IsEmpty());
  EXPECT_THAT(programs_of("cublasDgemm_v2/m=400,n=1,k=400"), testing::IsEmpty());
}

// PyTorch runs on the CPU here, and NumPy stands for CuPy.
TEST_F(Frameworks, EveryProgramPrintsSmallErrorsForRightResults) {
  const char* python = std::getenv("CUCONFORM_TEST_PYTHON");
  if (python == nullptr) GTEST_SKIP() << "CUCONFORM_TEST_PYTHON names no Python with PyTorch";
  std::string all = R"(import numpy, sys
sys.modules["cupy"] = numpy
def print(*words):
    numbers = [word for word in words if not isinstance(word, str)]
    assert abs(numbers[0] - sum(numbers[1:])) < 1e-4, words
    sys.stdout.write(".")
)";
  int folder = 0;
  for (const char* id :
       {"cublasZgemm_v2/m=2,n=3,k=4,transa=C",
        "cublasSgemmStridedBatched/m=2,n=3,k=4,transb=T,batch=2",
        "cublasLtMatmul/m=2,n=3,k=4,types=f16_f16_f32,matrix=ones", "cusolverDnCheevd/n=4,uplo=U",
        "cusolverDnDsyevjBatched/n=3,batch=2", "cusolverDnXgeev/n=4", "cusolverDnZgesvdj/m=3,n=5",
        "cusolverDnCpotrf/n=4", "cusolverDnDgeqrf/m=5,n=3", "cusolverDnDgetrf/m=4,n=4"}) {
    const auto programs = programs_of(id);
    ASSERT_EQ(programs.size(), 2U) << id;
    rename(out(), scratch / std::to_string(++folder));
    all += "import os; os.chdir('" + (scratch / std::to_string(folder)).string() + "')\n" +
           programs[0].source + programs[1].source;
  }
  write_file(out() / "all.py", all);
  const Finished done = shell(R"(sed 's/"cuda"/"cpu"/' all.py | )" + std::string(python) + " -");
  EXPECT_EQ(done.status, 0) << done.err;
  EXPECT_EQ(done.out, std::string(30, '.'));
}

}  // namespace
}  // namespace cuconform::test

// `check matmul`, `linear` and `lstsq`, and `--output`.
#include <fmt/format.h>

#include <random>
#include <set>

#include "reference/algebra.hpp"
#include "tests/commands/check/check_fixture.hpp"

namespace cuconform::test {
namespace {

using testing::ElementsAre;
using testing::UnorderedElementsAre;

constexpr auto of_numpy = SOURCE_FOLDER "/tests/fixtures/results/numpy.npz";
constexpr auto of_pytorch = SOURCE_FOLDER "/tests/fixtures/results/torch.safetensors";

class CheckArrays : public CheckInput {
 protected:
  // `values` has the last axis as its columns.
  std::string array(Type type, std::vector<Index> shape, const Matrix& values) {
    const auto rows = std::make_shared<Storage>(type, apply(Op::transpose, values));
    const std::string file = scratch / fmt::format("{}.safetensors", files_++);
    write_safetensors(file, "t",
                      Array::contiguous(type, std::move(shape), false, {rows, rows->view().data}));
    return file;
  }
  std::string array(Type type, const Matrix& a) { return array(type, {a.rows(), a.cols()}, a); }
  std::string drawn(Type type, const std::vector<Index>& shape) {
    return array(type, shape, normal(type, Array{.shape = shape}.entries(), 1));
  }
  Matrix normal(Type type, Index rows, Index cols) {
    return rounded_to(type, Matrix::of(rows, cols, false, [&](Index, Index) {
                        return std::normal_distribution()(random_);
                      }));
  }
  static Matrix product(const Matrix& a, const Matrix& b, Index first = 0, Index count = -1) {
    if (count < 0) count = a.cols();
    return Evaluator(nullptr)(Expression(submatrix(a, 0, first, a.rows(), count)) *
                              Expression(submatrix(b, first, 0, count, b.cols())));
  }

  nlohmann::json answer(const Words& arguments) const {
    const Finished done = program(Words{"check", "--json", "--out", scratch / "out"} + arguments);
    nlohmann::json document = nlohmann::json::parse(done.out);
    EXPECT_EQ(document["status"], done.status);
    return document;
  }
  nlohmann::json judged(Type type, const Matrix& a, const Matrix& b, const Matrix& out,
                        const Words& more = {}) {
    return answer(Words{"matmul", "--input", array(type, a), "--input", array(type, b), "--output",
                        array(type, out)} +
                  more);
  }
  Words calls(const std::string& operation, const Words& files) const {
    Words arguments{operation};
    for (const std::string& file : files) arguments = arguments + Words{"--input", file};
    const Finished done = check(arguments);
    EXPECT_EQ(done.status, 0) << done.err;
    return ids();
  }

 private:
  int files_ = 0;
  std::mt19937 random_{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp)
};

TEST_F(CheckArrays, MatmulMakesTheCallsOfTheFrameworks) {
  using enum Type;
  EXPECT_THAT(calls("matmul", {drawn(f32, {2, 5, 7}), drawn(f32, {7, 3})}),
              UnorderedElementsAre("cublasSgemm_v2/m=3,n=10,k=7,workspace=32",
                                   "cublasGemmEx/m=3,n=10,k=7,types=f32,algo=tensor_op"));
  EXPECT_THAT(calls("matmul", {drawn(bf16, {5, 7}), drawn(bf16, {2, 7, 3})}),
              ElementsAre("cublasGemmStridedBatchedEx/m=3,n=5,k=7,shared=B,types=bf16_bf16_f32,"
                          "algo=tensor_op,batch=2,workspace=32"));
  EXPECT_THAT(calls("matmul", {drawn(f64, {2, 1, 5, 7}), drawn(f64, {3, 7, 4})}),
              UnorderedElementsAre("cublasDgemmStridedBatched/m=4,n=5,k=7,batch=6,workspace=32",
                                   "cublasDgemmBatched/m=4,n=5,k=7,batch=6"));
  EXPECT_THAT(calls("matmul", {drawn(f32, {5, 7}), drawn(f32, {7})}),
              testing::Contains("cublasSgemv_v2/m=7,n=5,trans=T,workspace=32"));
  EXPECT_THAT(calls("matmul", {drawn(f32, {7}), drawn(f32, {7})}),
              ElementsAre("cublasSdot_v2/n=7,workspace=32"));
  EXPECT_THAT(calls("matmul", {drawn(e4m3, {4, 32}), drawn(e5m2, {32, 16})}),
              ElementsAre("cublasLtMatmul/m=16,n=4,k=32,transa=T,types=e5m2_e4m3_bf16_bf16,offer=1,"
                          "requested=1,c=null,scales=ab"));
}

TEST_F(CheckArrays, TheLibraryGetsTheUsersRowsAsItsColumns) {
  calls("matmul", {text("a", "1 2 3\n4 5 6\n"), text("b", "7\n8\n9\n")});
  const std::string id = cases().at(0)["id"];
  const auto inputs = folder() / "inputs" / id.substr(id.find("input-"));
  EXPECT_THAT(read_matrix_file(inputs / "A.npy").members.at(0).parts(), ElementsAre(7, 8, 9));
  EXPECT_THAT(read_matrix_file(inputs / "B.npy").members.at(0).parts(),
              ElementsAre(1, 2, 3, 4, 5, 6));
}

TEST_F(CheckArrays, LinearTakesALayerByItsPrefixAndUsesTheBiasEpilogue) {
  EXPECT_THAT(calls("linear", {std::string(of_pytorch) + ":linear"}),
              testing::AllOf(testing::SizeIs(2),
                             testing::Each(testing::MatchesRegex(
                                 "cublasLtMatmul/m=16,n=6,k=32,transa=T,types=bf16_bf16_f32,.*"
                                 "offer=1,requested=1,.*epilogue=bias"))));
  const Finished done = check({"linear", "--input", of_pytorch});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("choose one with FILE:KEY. They are 'cholesky.A'"));
}

TEST_F(CheckArrays, ALargeOperandKeepsItsTypeReachesTheLibraryAndReplays) {
  calls("linear", {drawn(Type::bf16, {2, 1024}), drawn(Type::bf16, {1100, 1024})});
  const nlohmann::json row = cases().at(0);
  const std::string id = row["id"];
  const auto stored = folder() / "inputs" / id.substr(id.find("input-")) / "A.safetensors";
  EXPECT_LT(file_size(stored), 1100 * 1024 * 2 + 200);
  rename(scratch / "out", scratch / "moved");
  EXPECT_EQ(program({"run", "--toolkit", "host", "--out", scratch / "out", "--case", id, "--inputs",
                     scratch / "moved"})
                .status,
            0);
  EXPECT_EQ(cases().at(0)["input_hash"], row["input_hash"]);

  // The verdict quotes an entry that only the file's last number can give.
  Matrix weight(1100, 1000);
  weight.set(1099, 999, 3);
  const Words request{
      "linear", "--input",
      array(Type::f64,
            Matrix::of(2, 1000, false, [](Index i, Index) { return i == 1 ? 5.0 : 0.0; })),
      "--input", array(Type::f64, weight)};
  EXPECT_EQ(check(request, STANDIN_TOOLKIT).status, 0);
  const Finished done = check(request, STANDIN_TOOLKIT, fault("drop-tail"));
  EXPECT_EQ(done.status, 1);
  EXPECT_THAT(done.err, HasSubstr("entry (1099,1) is 0, expected 15"));
}

TEST_F(CheckArrays, LstsqRunsEachStepAndNeedsFullRank) {
  EXPECT_THAT(calls("lstsq", {drawn(Type::f32, {7, 3}), drawn(Type::f32, {7})}),
              testing::IsSupersetOf({"cusolverDnSgeqrf/m=7,n=3", "cublasStrsm_v2/m=3,n=1,uplo=U",
                                     "cusolverDnSormqr/m=7,n=1,k=3,trans=T",
                                     "cublasSgelsBatched/m=7,n=3,nrhs=1",
                                     "cusolverDnSgesvd/m=7,n=3,jobu=S,jobvt=S"}));
  EXPECT_THAT(calls("lstsq", {drawn(Type::f64, {3, 7}), drawn(Type::f64, {3, 2})}),
              testing::IsSupersetOf({"cusolverDnDgeqrf/m=7,n=3", "cusolverDnDormqr/m=7,n=2,k=3",
                                     "cublasDtrsm_v2/m=3,n=2,uplo=U,trans=T"}));
  const Finished done =
      check({"lstsq", "--input", text("a", "1 2 3\n2 4 6\n"), "--input", text("b", "1\n2\n")});
  EXPECT_EQ(done.status, 2);
  EXPECT_THAT(done.err, HasSubstr("A does not have full rank"));
}

TEST_F(CheckArrays, NamesWhatIsWrongWithTheOperands) {
  Matrix spoiled(6, 4);
  spoiled.set(5, 1, NAN);
  const std::string square = drawn(Type::bf16, {4, 4});
  const std::vector<std::pair<Words, std::string>> requests{
      {{"--input", array(Type::bf16, {2, 3, 4}, spoiled), "--input", square}, "a[1,2,1] is NaN"},
      {{"--input", drawn(Type::bf16, {4, 3}), "--input", square}, "a is 4x3 and b is 4x4"},
      {{"--input", drawn(Type::f32, {2, 1, 1}), "--input", drawn(Type::f32, {3, 1, 1})},
       "cannot be broadcast"},
      {{"--input", drawn(Type::f32, {70000, 1}), "--input", drawn(Type::f32, {1, 70000})},
       "past the limit"},
      {{"--input", square}, "the inputs must be a, b"},
      {{"k=3", "--input", square, "--input", square}, "k= comes from the input files"},
      {{"--input", square, "--input", square, "--input", text("s", "2")}, "only for two factors"},
      {{"--input", square, "--input", square, "--output", drawn(Type::bf16, {16})},
       "the output is 16, and must be 4x4"}};
  for (const auto& [request, cause] : requests) {
    const nlohmann::json document = answer(Words{"matmul"} + request);
    EXPECT_EQ(document["status"], 2) << cause;
    EXPECT_THAT(document["error"].get<std::string>(), HasSubstr(cause));
  }
}

TEST_F(CheckArrays, APlainLoopOverEqualTermsIsRight) {
  constexpr Index k = 16384;
  constexpr float value = 0.7F;
  float sum = 0;
  for (Index i = 0; i < k; ++i) sum += value * value;
  const auto status_of = [&](double result) {
    const auto filled = [](Index rows, Index cols, double entry) {
      return Matrix::of(rows, cols, false, [=](Index, Index) { return entry; });
    };
    return judged(Type::f32, filled(4, k, value), filled(k, 4, value),
                  filled(4, 4, result))["status"];
  };
  EXPECT_EQ(status_of(sum), 0);
  EXPECT_EQ(status_of(sum * (1 - 64.0 / k)), 1);
  EXPECT_EQ(status_of(0), 1);
}

TEST_F(CheckArrays, JsonHasEachRoutineAndTheRun) {
  const auto document =
      answer({"cusolverDnDpotrf", "--input", text("a", "4 1\n0 4\n"), "--toolkit", "host"});
  EXPECT_EQ(document["run"], nlohmann::json::array({folder()}));
  EXPECT_EQ(document["routines"], nlohmann::json::parse(R"([{
    "symbol": "cusolverDnDpotrf", "type": "float64", "axes": "n=2", "toolkit": "host control",
    "result": "right", "check": null, "known_bug": null, "detail": ""}])"));
  EXPECT_THAT(document["warnings"].at(0).get<std::string>(), HasSubstr("not symmetric"));
  EXPECT_EQ(answer({"cusolverDnDpotrf", "--input", text("a", "-4"), "--toolkit",
                    "host"})["routines"][0]["result"],
            "invalid-input");
}

std::map<std::string, Words> results_by_problem(const std::string& file) {
  std::map<std::string, Words> results;
  for (const std::string& key : keys_in(file)) {
    const std::string name = key.substr(key.find('.') + 1);
    if (!std::set<std::string>{"A", "B", "a", "b", "x", "weight", "bias", "scale_a"}.contains(name))
      results[key.substr(0, key.find('.'))].push_back(name);
  }
  return results;
}

TEST_F(CheckArrays, PassesTheResultsOfNumPyAndPyTorchAndFailsAChangeToAnyOfThem) {
  int changes = 0;
  for (const std::string file : {of_numpy, of_pytorch}) {
    for (const auto& [problem, names] : results_by_problem(file)) {
      const std::string all = fmt::format("{}:{}", file, problem);
      const Words request{problem.substr(0, problem.find('-')), "--input", all};
      const auto right = answer(request + Words{"--output", all});
      EXPECT_EQ(right["status"], 0) << all << right;
      EXPECT_THAT(right["warnings"], testing::IsEmpty()) << all;
      for (const std::string& spoiled : names) {
        const ArrayFile given = read_array_file(file, fmt::format("{}.{}", problem, spoiled));
        std::vector<Matrix> members =
            read_matrix_file(file, fmt::format("{}.{}", problem, spoiled)).members;
        Matrix& last = members.back();
        const Index row = last.rows() - 1;
        last.set(row, 0, last(row) + (spoiled == "pivots" ? 9 : 0.1 * largest_modulus(last)));
        const Type type = blas_type_of(given.values.type);
        Words outputs;
        for (const std::string& name : names)
          outputs = outputs +
                    Words{"--output", name + '=' + (name == spoiled ? npy(type, members) : all)};
        // The product has more axes than a stack in a .npy file.
        if (spoiled == "out" && given.values.axes() > 3)
          outputs[1] = array(type, given.values.shape,
                             Matrix::of(std::ssize(members) * last.rows(), last.cols(), false,
                                        [&](Index i, Index j) {
                                          return members[i / last.rows()](i % last.rows(), j);
                                        }));
        const auto wrong = answer(request + outputs);
        EXPECT_EQ(wrong["status"], 1) << all << ' ' << spoiled << wrong;
        ++changes;
      }
    }
  }
  EXPECT_EQ(changes, 37);
  EXPECT_FALSE(exists(scratch / "out"));
}

TEST_F(CheckArrays, FindsOneWrongEntryInAnyBlockAndNamesIt) {
  const Matrix a = normal(Type::bf16, 70, 40);
  const Matrix b = normal(Type::bf16, 40, 300);
  Matrix out = product(a, b);
  EXPECT_EQ(judged(Type::bf16, a, b, out)["status"], 0);
  out.set(68, 297, 100);
  EXPECT_THAT(judged(Type::bf16, a, b, out)["routines"][0]["detail"].get<std::string>(),
              HasSubstr("out[68,297] is 100"));
}

TEST_F(CheckArrays, RecognisesALostTailOfTheSums) {
  const Matrix a =
      Matrix::of(32, 11528, false, [](Index, Index j) { return j < 11520 ? 0.0 : 1.0; });
  const Matrix b = Matrix::of(11528, 32, false, [](Index, Index) { return 1.0; });
  const auto document = judged(Type::bf16, a, b, Matrix(32, 32));
  EXPECT_EQ(document["status"], 1);
  EXPECT_EQ(document["routines"][0]["known_bug"]["id"], "gemm-drops-k-tail");
  EXPECT_EQ(judged(Type::bf16, a, b, product(a, b))["status"], 0);
}

TEST_F(CheckArrays, NamesHalfPrecisionSumsThatStoppedGrowing) {
  const auto all = [](Index rows, Index cols, double value) {
    return Matrix::of(rows, cols, false, [=](Index, Index) { return value; });
  };
  const auto document = judged(Type::f16, all(4, 30000, 1), all(30000, 4, 1), all(4, 4, 2048));
  EXPECT_EQ(document["status"], 1);
  EXPECT_THAT(document.dump(), HasSubstr("types=f16"));
}

TEST_F(CheckArrays, TellsAWrongProductFromSumsIn16Bits) {
  const Matrix a = normal(Type::bf16, 16, 4096);
  const Matrix b = normal(Type::bf16, 4096, 16);
  Matrix in_parts(16, 16);
  for (Index first = 0; first < 4096; first += 128)
    in_parts = rounded_to(Type::bf16, difference(in_parts, times(-1, product(a, b, first, 128))));
  EXPECT_THAT(judged(Type::bf16, a, b, product(a, b))["notes"], testing::IsEmpty());
  const auto split = judged(Type::bf16, a, b, in_parts);
  EXPECT_EQ(split["status"], 0);
  EXPECT_THAT(split["notes"].at(0).get<std::string>(), HasSubstr("16-bit partial sums"));
  EXPECT_EQ(judged(Type::bf16, a, b, in_parts, {"math=full_sums"})["status"], 1);
  EXPECT_EQ(judged(Type::bf16, a, b, Matrix(16, 16))["status"], 1);
  EXPECT_EQ(judged(Type::bf16, a, b, product(a, b, 0, 3840))["status"], 1);
}

TEST_F(CheckArrays, TellsAWrongTileFromSumsInHalfPrecision) {
  const Matrix a = normal(Type::f16, 32, 16384);
  const Matrix b = normal(Type::f16, 16384, 32);
  // The worst order: one running sum, rounded after every term.
  Matrix out(32, 32);
  for (Index l = 0; l < a.cols(); ++l)
    out = rounded_to(Type::f16, Matrix::of(32, 32, false, [&](Index i, Index j) {
                       return out(i, j) + a(i, l) * b(l, j);
                     }));
  EXPECT_EQ(judged(Type::f16, a, b, out, {"types=f16"})["status"], 0);
  const Matrix with_a_hole =
      Matrix::of(32, 32, false, [&](Index i, Index j) { return i < 4 && j < 4 ? 0 : out(i, j); });
  EXPECT_EQ(judged(Type::f16, a, b, with_a_hole, {"types=f16"})["status"], 1);
  EXPECT_THAT(judged(Type::f16, a, b, with_a_hole)["routines"][0]["detail"].get<std::string>(),
              testing::Not(HasSubstr("only as inexact")));
}

// TF32 cuts each of the two values the same way every time, so the errors do not cancel.
TEST_F(CheckArrays, AllowsTf32ItsBiasOnACentredIndicator) {
  const Matrix a = rounded_to(Type::f32, Matrix::of(2, 200000, false, [](Index, Index l) {
                                return l % 10 == 0 ? 0.9 : -0.1;
                              }));
  const Matrix b = Matrix::of(200000, 2, false, [](Index, Index) { return 1.0; });
  const Matrix cut = product(rounded_to(Type::f16, a), b);
  EXPECT_GT(largest_modulus(cut), 2);  // where the right sum is nearly zero
  EXPECT_EQ(judged(Type::f32, a, b, cut, {"math=tf32"})["status"], 0);
}

TEST_F(CheckArrays, TellsAWrongProductFromTf32) {
  const Matrix a = normal(Type::f32, 16, 32);
  const Matrix b = normal(Type::f32, 32, 16);
  // float16 has the digits of TF32.
  const Matrix cut = product(rounded_to(Type::f16, a), rounded_to(Type::f16, b));
  const auto detail = [&](const Matrix& out) {
    const auto document = judged(Type::f32, a, b, out);
    EXPECT_EQ(document["status"], 1);
    return document["routines"][0]["detail"].get<std::string>();
  };
  EXPECT_THAT(detail(cut), HasSubstr("only as inexact as TF32 allows"));
  EXPECT_THAT(detail(product(a, b, 0, 31)), testing::Not(HasSubstr("only as inexact")));
  EXPECT_EQ(judged(Type::f32, a, b, cut, {"math=tf32"})["status"], 0);
}

TEST_F(CheckArrays, JudgesTheOperandsOfASymbolByName) {
  const std::string a = text("a", "2 1\n1 2\n");
  const auto status = [&](const Words& request) { return answer(request)["status"]; };
  EXPECT_EQ(status({"cusolverDnDsyevd", "--input", a, "--output", "W=" + text("w", "1\n3\n")}), 0);
  EXPECT_EQ(status({"cusolverDnDsyevd", "--input", a, "--output", "W=" + text("w", "1\n4\n")}), 1);
  EXPECT_THAT(answer({"cusolverDnDgeqrf", "--input", a, "--output", a})["error"].get<std::string>(),
              HasSubstr("give the output tau too"));
  EXPECT_THAT(answer({"cublasDgemm_v2", "--input", a, "--output", a})["error"].get<std::string>(),
              HasSubstr("add --input B=FILE"));
}

}  // namespace
}  // namespace cuconform::test

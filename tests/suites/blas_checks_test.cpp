// What cuBLAS's checks let through, and what they do not.
#include <gmock/gmock.h>

#include "tests/support/host_case.hpp"

namespace cuconform::test {
namespace {

View operand_named(HostCase& c, std::vector<std::byte>& block, std::string_view name) {
  const auto found = std::ranges::find(c.record.operands, name, &OperandRecord::name);
  return c.image.view(block.data(), found - c.record.operands.begin(), 0);
}

// Makes the control's result again, from an input that was changed on the way.
bool passes_with(const std::string& id, std::string_view input,
                 const std::function<Matrix(Matrix)>& change) {
  HostCase c(id);
  std::vector<std::byte> changed = c.before;
  operand_named(c, changed, input).store(change(operand_named(c, changed, input).load()));
  c.record.contract.control(
      [&](std::size_t operand) { return c.image.view(changed.data(), operand, 0); });
  for (std::size_t i = 0; i < c.record.operands.size(); ++i)
    if (const Part part = c.record.operands[i].written; part != Part::none)
      c.image.view(c.after.data(), i, 0).store(c.image.view(changed.data(), i, 0).load(), part);
  return c.passes();
}

Matrix cut_to_half(const Matrix& a) { return rounded_to(Type::f16, a); }
Matrix cut_to_bfloat16(const Matrix& a) { return rounded_to(Type::bf16, a); }

TEST(BlasChecks, AModeMayBeAsCoarseAsItPromisesAndNoCoarser) {
  for (const std::string id :
       {"cublasSgemm_v2/m=32,n=32,k=32", "cublasGemmEx/m=32,n=32,k=32,types=f32",
        "cublasSsyrk_v2/n=32,k=32"}) {
    EXPECT_FALSE(passes_with(id, "A", cut_to_half)) << id;
    EXPECT_FALSE(passes_with(id + ",math=emulated", "A", cut_to_half)) << id;
    EXPECT_TRUE(passes_with(id + ",math=tf32", "A", cut_to_half)) << id;
  }
  EXPECT_FALSE(passes_with("cublasGemmEx/m=32,n=32,k=1,types=f32,math=tf32", "A", cut_to_bfloat16));
  EXPECT_TRUE(
      passes_with("cublasGemmEx/m=32,n=32,k=1,types=f32,math=fast_bf16", "A", cut_to_bfloat16));
}

TEST(BlasChecks, TensorCoresMayCutTheProductsOfHalfPrecisionSubnormals) {
  const auto passes_with_last_entry = [](double value) {
    HostCase c("cublasHSSgemvStridedBatched/m=8,n=8,matrix=near_rank_1,member=1,seed=300");
    const View y = operand_named(c, c.after, "y");
    Matrix result = y.load();
    EXPECT_NEAR(result(result.rows() * result.cols() - 1).real(), -1.1539046e-06, 1e-12);
    result.set(result.rows() - 1, result.cols() - 1, value);
    y.store(result);
    return c.passes();
  };
  EXPECT_TRUE(passes_with_last_entry(-1.1539013939909637e-06));  // what an H200 gives
  EXPECT_FALSE(passes_with_last_entry(-1.153e-06));
}

TEST(BlasChecks, OneLostTermShows) {
  const auto lose_a_term = [](Matrix a) {
    return a.set(a.rows() - 1, 0, a(a.rows() - 1, 0) == 0.0 ? 1 : 0), a;
  };
  for (const char* id :
       {"cublasGemmEx/m=8,n=8,k=200,types=bf16_bf16_f32,matrix=binary",
        "cublasLtMatmul/m=16,n=16,k=128,transa=T,types=e4m3_e4m3_f32_f32,matrix=ones",
        "cublasLtMatmul/m=16,n=16,k=16,transa=T,types=e4m3_e4m3_f16_e4m3,matrix=ones",
        "cublasSsymv_v2/n=130", "cublasStrsm_v2/m=130,n=2,matrix=ones",
        "cublasStbsv_v2/n=130,k=3,matrix=ones"})
    EXPECT_FALSE(passes_with(id, "A", lose_a_term)) << id;
}

// Of the operand that is mostly zero. Any one of its terms is lost or doubled in turn.
void expect_each_term_to_count(const std::string& id, std::string_view input) {
  HostCase c(id);
  ASSERT_TRUE(c.passes()) << id;
  const Matrix values = operand_named(c, c.before, input).load();
  std::vector<std::pair<Index, Index>> terms;
  for (Index j = 0; j < values.cols(); ++j)
    for (Index i = 0; i < values.rows(); ++i)
      if (values(i, j) != 0.0) terms.emplace_back(i, j);
  ASSERT_EQ(terms.front(), std::pair(Index{0}, Index{0})) << id;
  ASSERT_EQ(terms.back(), std::pair(values.rows() - 1, values.cols() - 1)) << id;
  for (const auto& term : {terms.front(), terms[terms.size() / 2], terms.back()})
    for (const double factor : {0, 2})
      EXPECT_FALSE(passes_with(id, input, [&](Matrix a) {
        return a.set(term.first, term.second, factor * a(term.first, term.second)), a;
      })) << id;
}

TEST(BlasChecks, EachOfAFewTermsCountsInEveryType) {
  for (const std::string types : {"bf16_bf16_f32", "f16_f16_f32", "f16", "i8_i8_i32", "c32",
                                  "f32,math=tf32", "e4m3_e4m3_f16_e4m3", "e4m3_e5m2_f16_e5m2"})
    expect_each_term_to_count("cublasLtMatmul/m=16,n=4,k=4112,transa=T,terms=few,types=" + types,
                              "A");
  expect_each_term_to_count("cublasGemmEx/m=2,n=3,k=11528,transb=T,types=bf16_bf16_f32,terms=few",
                            "B");
  for (const char* id :
       {"cublasTSTgemvBatched/m=2,n=9001", "cublasHSHgemvBatched/m=9001,n=2,trans=T",
        "cublasCherk_v2/n=2,k=9001", "cublasSsyr2k_v2/n=2,k=9001,trans=T"})
    expect_each_term_to_count(std::string(id) + ",terms=few", "A");
  for (const std::string symbol : {"cublasDotEx", "cublasNrm2Ex", "cublasAsumEx"})
    for (const char* type : {"T", "H", "S", "C"})
      expect_each_term_to_count(symbol + "/n=70001,terms=few,type=" + type, "x");
  EXPECT_ANY_THROW(CaseId::parse("cublasSdot_v2/n=9,terms=few,matrix=ones"));
}

TEST(BlasChecks, ADroppedTailIsWrongInEveryEntryAndHasItsSymptom) {
  for (const std::string types : {"bf16_bf16_f32", "f16_f16_f32"}) {
    HostCase c("cublasGemmEx/m=32,n=32,k=11528,terms=few,types=" + types);
    Evaluator evaluate = c.evaluator(0);
    operand_named(c, c.after, "C").store(evaluate(c.record.contract.symptoms.at(0).shows.want));
    Outcome outcome;
    check_members(c.record, c.image, c.before.data(), c.after.data(), 0, outcome);
    ASSERT_EQ(outcome.failures.size(), 1U);
    EXPECT_EQ(outcome.failures[0].ratio, 32 * 32);
    EXPECT_THAT(outcome.failures[0].symptoms, testing::Contains("drops-k-tail"));
  }
}

// The worst that a sound library does: one long sum, whose accumulator is rounded or cut towards
// zero after every `step` terms.
bool passes_when_summed_in_order(const std::string& id, Type accumulator, Index step, bool cut) {
  HostCase c(id);
  const Matrix a = operand_named(c, c.before, "A").load();
  const Matrix b = operand_named(c, c.before, "B").load();
  const int digits = format_of(accumulator).digits;
  const auto entry = [&](Index i, Index j) {
    double sum = 0;
    for (Index l = 0; l < a.cols(); ++l) {
      sum += a(i, l).real() * b(l, j).real();
      if ((l + 1) % step != 0) continue;
      int exponent = 0;
      const double whole = std::ldexp(std::frexp(sum, &exponent), digits);
      sum = std::ldexp(cut ? std::trunc(whole) : std::rint(whole), exponent - digits);
    }
    return sum;
  };
  operand_named(c, c.after, "C").store(Matrix::of(a.rows(), b.cols(), false, entry));
  return c.passes();
}

TEST(BlasChecks, ARandomSumMayRoundAsItsHardwareDoesAndNoWorse) {
  for (const std::string depth : {"12", "128", "4096", "32768"}) {
    const std::string id = "cublasGemmEx/m=12,n=12,matrix=normal,k=" + depth + ",types=";
    EXPECT_TRUE(passes_when_summed_in_order(id + "f32", Type::f32, 1, false)) << id;
    EXPECT_TRUE(passes_when_summed_in_order(id + "f16", Type::f16, 1, false)) << id;
    EXPECT_TRUE(passes_when_summed_in_order(id + "f16", Type::f16, 4, true)) << id;
    EXPECT_TRUE(passes_when_summed_in_order(id + "f16_f32_f32", Type::f32, 1, true)) << id;
    EXPECT_TRUE(passes_when_summed_in_order(id + "bf16_bf16_f32", Type::bf16, 64, false)) << id;
    EXPECT_FALSE(passes_when_summed_in_order(id + "f32", Type::f16, 4, false)) << id;
  }
}

TEST(BlasChecks, AHugeProductIsCheckedThroughProjections) {
  const Record record = Case::record(
      CaseId::parse("cublasSgemm_v2/m=2600,n=2600,k=2600,matrix=ones"), nullptr, std::nullopt);
  const auto judged = [&](double last_entry) {
    Evaluator evaluate([&](OperandState leaf) {
      const OperandRecord& operand = record.operands[leaf.operand];
      if (leaf.before_the_call) return operand.values(operand.type, 0);
      return Matrix::of(2600, 2600, false, [&](Index i, Index j) {
        return i + j == 2 * Index{2599} ? last_entry : 2600;
      });
    });
    EXPECT_EQ(evaluate(record.contract.checks.at(0).check.got).cols(), 64);
    return score(record.contract.checks.at(0).check, record.type, evaluate).passed();
  };
  EXPECT_TRUE(judged(2600));
  EXPECT_FALSE(judged(2599));
}

TEST(BlasChecks, AmaxGivesTheFirstOfEqualEntries) {
  HostCase c("cublasIsamax_v2/n=9,matrix=ones");
  EXPECT_EQ(operand_named(c, c.after, "result").load().integer(), 1);
  c.spoil_a_little(1);
  EXPECT_FALSE(c.passes());

  HostCase packed("cublasIsamax_v2_64/n=48");
  HostCase thin("cublasIsamax_v2_64/n=4294967301,thin=yes");
  const Index among_the_kept = operand_named(packed, packed.after, "result").load().integer();
  ASSERT_GT(among_the_kept, 8);
  EXPECT_EQ(operand_named(thin, thin.after, "result").load().integer(),
            Span::position(among_the_kept - 1, 4294967301) + 1);
}

TEST(BlasChecks, WhatARoutineMustNotReadIsNaN) {
  HostCase unit("cublasDtbmv_v2/n=3,k=1,diag=U");
  const Matrix band = operand_named(unit, unit.before, "A").load();
  EXPECT_TRUE(std::isnan(band(0, 1).real()) && std::isnan(band(1, 2).real()));
  EXPECT_TRUE(std::isfinite(band(1, 1).real()));
  HostCase zero_alpha("cublasDtrsm_v2/m=2,n=2,alpha=0");
  EXPECT_TRUE(std::isnan(operand_named(zero_alpha, zero_alpha.before, "B").load()(0).real()));
  EXPECT_TRUE(zero_alpha.passes());
}

TEST(BlasChecks, OnlyTheWideFormsTakeWideSizes) {
  for (const std::string axes : {"/n=2147483648,thin=yes", "/n=2,incx=-2147483648"}) {
    EXPECT_ANY_THROW(CaseId::parse("cublasSaxpy_v2" + axes));
    EXPECT_TRUE(HostCase("cublasSaxpy_v2_64" + axes).passes());
  }
  EXPECT_ANY_THROW(CaseId::parse("cublasSgemv_v2/m=2,n=2,pad=2147483646"));
}

TEST(BlasChecks, TheLegacyApiIsAskedForTheStatus) {
  const Record record =
      Case::record(CaseId::parse("cublasDgemm/m=2,n=2,k=2,illegal=transa"), nullptr, std::nullopt);
  EXPECT_EQ(record.calls.steps.end()[-2].arguments.at(0).value, 'X');
  EXPECT_STREQ(record.calls.steps.back().function.name, "cublasGetError");
  EXPECT_EQ(record.calls.steps.back().answer, Answer::invalid_value);
  EXPECT_TRUE(record.scheduling.alone);
}

TEST(Span, KeepsBothEndsAndIsTheSameBackwards) {
  for (const long size : {49L, 46341L, 4294967301L}) {
    EXPECT_EQ(Span::position(0, size), 0);
    for (long i = 0; i < 47; ++i) {
      EXPECT_LT(Span::position(i, size), Span::position(i + 1, size));
      EXPECT_EQ(Span::position(i, size) + Span::position(47 - i, size), size - 1);
    }
    for (const char triangle : {'L', 'U'})
      if (size < 100000) {
        EXPECT_EQ((Span{size, size, size, 0, true, triangle}.offset(0, 48 * 49 / 2 - 1, 0)),
                  size * (size + 1) / 2 - 1);
      }
  }
}

// It would rescale an infinite one for ever, and with pointers=device that hangs the GPU.
TEST(Rotmg, NoValidCaseHasAnInfiniteWeight) {
  int valid = 0;
  for (const char* type : {"S", "D", "H", "T"})
    for (Index matrix = 0; matrix < std::ssize(axis::matrix.choices); ++matrix)
      for (Index seed = 0; seed < 8; ++seed) {
        const CaseId id = CaseId::parse(std::string("cublasRotmgEx/type=") + type)
                              .with(axis::matrix, matrix)
                              .with(axis::seed, seed);
        if (id.objection()) continue;
        ++valid;
        HostCase c(id.text());
        for (const char* weight : {"d1", "d2"})
          EXPECT_TRUE(is_finite(operand_named(c, c.before, weight).load())) << id.text();
      }
  EXPECT_GT(valid, 1000);
}

}  // namespace
}  // namespace cuconform::test

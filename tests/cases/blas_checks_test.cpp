// What cuBLAS's checks let through, and what they do not.
#include <gmock/gmock.h>

#include "tests/cases/host_case.hpp"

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
  c.record.control([&](std::size_t operand) { return c.image.view(changed.data(), operand, 0); });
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

TEST(BlasChecks, AHugeProductIsCheckedThroughAVector) {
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
    EXPECT_EQ(evaluate(record.checks.at(0).check.got).cols(), 1);
    return score(record.checks.at(0).check, record.type, evaluate).passed();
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
  EXPECT_EQ(record.steps.end()[-2].arguments.at(0).value, 'X');
  EXPECT_STREQ(record.steps.back().function.name, "cublasGetError");
  EXPECT_EQ(record.steps.back().answer, Answer::invalid_value);
  EXPECT_TRUE(record.alone);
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

}  // namespace
}  // namespace cuconform::test

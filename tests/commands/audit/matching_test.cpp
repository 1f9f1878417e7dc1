// Every symbol's calls, as a program would make them, must find a case and be judged by it.
#include <gmock/gmock.h>

#include <bit>

#include "harness/commands/audit/judgement.hpp"
#include "harness/model/cases/operand_layout.hpp"
#include "harness/schedule/selection.hpp"
#include "tests/support/host_case.hpp"

namespace cuconform::test {
namespace {

MatchedCall present(std::optional<MatchedCall> call) {
  if (!call) throw std::logic_error("there is no such call");
  return *std::move(call);
}

// The host control stands for the library, and its two images for the program's memory.
class ProgramsCall : public HostCase {
 public:
  explicit ProgramsCall(const std::string& text) : HostCase(text), results_(after) {}

  Index value_of(const Argument& argument) {
    using Kind = Argument::Kind;
    if (argument.kind == Kind::number) return std::bit_cast<Index>(argument.number.real());
    if (argument.kind == Kind::size)
      return record.calls.workspaces[argument.value].size.value_or(8);
    if (argument.kind == Kind::operand || argument.kind == Kind::operand_address)
      return reinterpret_cast<Index>(after.data()) + (argument.pointer_array
                                                          ? image.pointers_offset(argument.value)
                                                          : image.member_offset(argument.value, 0));
    return argument.kind > Kind::stream ? 0x1000 : argument.value;
  }

  CallOf<Index> live(const CallOf<Argument>& call) {
    CallOf<Index> result{call.function};
    for (const Argument& argument : call.arguments) result.arguments.push_back(value_of(argument));
    return result;
  }

  std::optional<MatchedCall> match() {
    const auto tested = tested_call_of(record, id.symbol());
    if (!tested) return std::nullopt;
    LiveCall call{live(*tested)};
    for (const auto& [position, settings] : tested->settings) {
      call.settings[position];
      for (const auto& setting : settings) call.settings[position].push_back(live(setting));
    }
    std::ranges::copy(before, after.begin());
    return match_call(call, read_bytes);
  }

  Judgement judge(const MatchedCall& matched, bool a_grid = false) {
    std::ranges::copy(before, after.begin());
    const CopyPlan plan(matched, read_bytes);
    std::vector<std::byte> copies(plan.bytes());
    for (const bool after_the_call : {false, true}) {
      if (after_the_call) std::ranges::copy(results_, after.begin());
      for (const auto& region : plan.regions(after_the_call, 0, id[axis::batch] % 2 == 0))
        for (std::size_t run = 0; run < region.runs; ++run)
          std::memcpy(&copies[region.offset + run * region.width],
                      std::bit_cast<const void*>(region.address + run * region.pitch),
                      region.width);
    }
    return CopiedCall(a_grid ? present(matched.grid()) : matched, plan, copies.data()).judge();
  }

  void change_the_result(std::size_t operand, const std::function<Matrix(const Matrix&)>& change) {
    const View view = image.view(results_.data(), operand, record.members - 1);
    view.store(change(view.load()));
  }

 private:
  static std::string read_bytes(Index address, Index bytes, bool /*on_host*/) {
    return {std::bit_cast<const char*>(address), static_cast<std::size_t>(bytes)};
  }

  std::vector<std::byte> results_;
};

bool is_audited(const Symbol& symbol) {
  return !wrapped_functions().at(symbol.function.name).letters.empty();
}

TEST(Matching, EverySymbolFindsItsOwnCaseWhichPassesOnlyTheRightResult) {
  for (const Symbol& symbol : catalog()) {
    if (!is_audited(symbol)) continue;
    CaseId id = case_of_size_5(symbol);
    if (symbol.find_axis("factors")) id.set_axes("factors=given");
    if (symbol.find_axis("alpha")) id.set_axes("alpha=0.5");
    ProgramsCall call(id.text());
    try {
      const MatchedCall matched = present(call.match());
      EXPECT_LE(call.judge(matched).kind, Judgement::Kind::inexact) << id.text();
      for (std::size_t i = 0; i < call.record.operands.size(); ++i)
        if (call.record.operands[i].written != Part::none)
          call.change_the_result(i, [](const Matrix& x) {
            return each_part(x, [](double part) { return part + 1; });
          });
      EXPECT_EQ(call.judge(matched).kind, Judgement::Kind::wrong) << id.text();
    } catch (const std::exception& error) {
      ADD_FAILURE() << id.text() << ": " << error.what();
    }
  }
}

// A call may be beyond what audit can check, but a right one must never be called wrong.
TEST(Matching, NoOptionOrLayoutOfTheQuickTierRaisesAFalseAlarm) {
  const KnownBugs known(bug_folders({}));
  Index seen = 0;
  int unmatched = 0;
  int judged = 0;
  Selection({}, known).for_each([&](const PlannedCase& planned) {
    if (++seen % 11 != 0 && !planned.id.starts_with("cublasLtMatmul")) return;
    const CaseId id = CaseId::parse(planned.id);
    for (const char* unfit :
         {"illegal=", "run=", "thin=", "data=", "conflict=", "batch=0", "plant=", "=unaligned"})
      if (planned.id.find(unfit) != std::string::npos) return;
    if (!is_audited(id.symbol()) || id.size() > 1e5 || largest_of_any_operand(id, axis::pad) > 999)
      return;
    ProgramsCall call(planned.id);
    try {
      if (const auto matched = call.match()) {
        const Judgement judgement = call.judge(*matched);
        EXPECT_NE(judgement.kind, Judgement::Kind::wrong)
            << planned.id << " as " << matched->id.text() << ": "
            << judgement.outcome.failures[0].message;
        ++judged;
      }
    } catch (const CannotCheck&) {
      ++unmatched;
    }
  });
  EXPECT_GT(judged, 3000);
  EXPECT_LT(unmatched, judged / 10);
}

TEST(Matching, TheIdHasTheCallsOptionsAndLayout) {
  for (const char* text :
       {"cublasGemmEx/"
        "m=8,n=4,k=16,transa=T,alpha=0.125,beta=3.5,pad_b=8,offset_a=1,types=bf16_bf16_f32,algo="
        "tensor_op,workspace=32",
        "cublasSgemmStridedBatched/"
        "m=4,n=4,k=4,pad_a=32,gap_c=4,batch=2,shared=B,interleaved=A,math=tf32",
        "cublasLtMatmul/"
        "m=16,n=8,k=32,transa=T,types=bf16_bf16_f32,workspace=1,offer=1,requested=1,epilogue=bias",
        "cublasLtMatmul/"
        "m=16,n=16,k=32,transa=T,types=e4m3_e4m3_bf16_bf16,c=null,scales=ab,fast_accum=yes",
        "cublasLtMatmul/m=16,n=16,k=32,transa=T,types=e4m3_e4m3_bf16_bf16,c=separate,scales=ab",
        "cublasZgemv_v2/m=3,n=4,trans=C,incx=-2,alpha=1+2i,pointers=device",
        "cusolverDnXsyevBatched/n=4,type=C,jobz=N,uplo=U,pad=2,batch=3",
        "cusolverDnSgesvdj/m=6,n=4,econ=yes,tol=10,sweeps=400"}) {
    ProgramsCall call(text);
    EXPECT_EQ(present(call.match()).id.text(), call.id.text());
  }
}

std::pair<Judgement::Kind, std::string> verdict_on_product(
    const std::string& id, const std::function<Matrix(const Matrix&, ProgramsCall&)>& change) {
  ProgramsCall call(id);
  const MatchedCall matched = present(call.match());
  call.change_the_result(4, [&](const Matrix& c) { return change(c, call); });
  const Judgement judgement = call.judge(matched);
  const auto& failures = judgement.outcome.failures;
  return {judgement.kind, failures.empty() || failures[0].symptoms.empty()
                              ? judgement.reason
                              : failures[0].symptoms[0]};
}

TEST(Matching, TellsAnInexactModeFromAWrongResult) {
  using Kind = Judgement::Kind;
  const auto in_half = [](const Matrix& c, ProgramsCall&) { return rounded_to(Type::f16, c); };
  const std::string sgemm = "cublasSgemm_v2/m=9,n=9,k=16";
  EXPECT_THAT(verdict_on_product(sgemm + ",math=tf32", in_half),
              testing::Pair(Kind::inexact, "TF32"));
  EXPECT_EQ(verdict_on_product(sgemm, in_half).first, Kind::wrong);

  // The worst-case limit of this sum is several times its value.
  const std::string deep = "cublasGemmEx/m=16,n=16,k=11528,matrix=normal,types=bf16_bf16_f32";
  const auto in_parts = [](Index length, Index end) {
    return [=](const Matrix& c, ProgramsCall& call) {
      const Matrix a = call.image.view(call.before.data(), 2, 0).load();
      const Matrix b = call.image.view(call.before.data(), 3, 0).load();
      return Matrix::of(c.rows(), c.cols(), false, [&](Index i, Index j) {
        double sum = 0;
        for (Index l = 0; l < end; ++l) {
          sum += a(i, l).real() * b(l, j).real();
          if ((l + 1) % length == 0) sum = rounded_to(Type::bf16, sum)(0).real();
        }
        return sum;
      });
    };
  };
  EXPECT_EQ(verdict_on_product(deep, in_parts(11528, 11528)).first, Kind::right);
  EXPECT_THAT(verdict_on_product(deep, in_parts(64, 11528)),
              testing::Pair(Kind::inexact, "summing in 16 bits"));
  EXPECT_THAT(verdict_on_product(deep, in_parts(1152, 11520)),
              testing::Pair(Kind::wrong, "drops-k-tail"));
  EXPECT_THAT(
      verdict_on_product(deep, [](const Matrix& c, ProgramsCall&) { return times(0.0, c); }),
      testing::Pair(Kind::wrong, "all-zero"));
}

TEST(Matching, AnApproximateGeluExcusesNoGrossError) {
  const auto doubled = [](const Matrix& c, ProgramsCall&) { return times(2.0, c); };
  const std::string id = "cublasLtMatmul/m=16,n=16,k=11528,types=bf16_bf16_f32,epilogue=gelu";
  EXPECT_EQ(verdict_on_product(id, doubled).first, Judgement::Kind::wrong);
}

TEST(Matching, AGridOfALargeProductShowsAnyWrongTile) {
  ProgramsCall call(
      "cublasLtMatmul/m=9000,n=500,k=256,transb=T,pad=8,types=bf16_bf16_f32,epilogue=bias");
  const MatchedCall matched = present(call.match());
  EXPECT_EQ(call.judge(matched, true).kind, Judgement::Kind::right);
  call.change_the_result(4, [](const Matrix& c) {
    return Matrix::of(c.rows(), c.cols(), false,
                      [&](Index i, Index j) { return i / 64 == 77 && j / 64 == 7 ? 0 : c(i, j); });
  });
  EXPECT_EQ(call.judge(matched, true).kind, Judgement::Kind::wrong);
}

// The usual limit of each of these sums is wider than its value.
TEST(Matching, ZerosFailADeepSumInAnyArithmetic) {
  for (const char* text :
       {"cublasHgemm/m=8,n=8,k=1024", "cublasHgemm/m=8,n=8,k=100000",
        "cublasGemmEx/m=8,n=8,k=600000,types=bf16_bf16_f32",
        "cublasSgemm_v2/m=2,n=2,k=6000000,math=tf32",
        "cublasSsyrkx/n=2,k=6000000,trans=T,math=tf32",
        "cublasTSTgemvStridedBatched/m=8192,n=16,trans=T", "cublasSdot_v2/n=30000000",
        "cublasLtMatmul/m=16,n=16,k=4096,types=f16,epilogue=gelu",
        "cublasLtMatmul/m=16,n=16,k=16384,transa=T,types=e4m3_e4m3_f32_f32,fast_accum=yes",
        "cublasLtMatmul/m=16,n=16,k=600000,transa=T,types=e4m3_e4m3_f32_f32,fast_accum=yes"}) {
    ProgramsCall call(text + std::string(",matrix=normal"));
    const MatchedCall matched = present(call.match());
    EXPECT_LE(call.judge(matched).kind, Judgement::Kind::inexact) << text;
    for (std::size_t i = 0; i < call.record.operands.size(); ++i)
      if (call.record.operands[i].written != Part::none)
        call.change_the_result(i, [](const Matrix& x) { return times(0.0, x); });
    const Judgement judgement = call.judge(matched);
    ASSERT_EQ(judgement.kind, Judgement::Kind::wrong) << text;
    EXPECT_THAT(judgement.outcome.failures[0].symptoms,
                testing::Not(testing::Contains("drops-k-tail")));
  }
}

// An H100 gave 610.3 for a sum of 4,096 positive terms that is 659.4.
TEST(Matching, FastSumsOfPositiveTermsFallShort) {
  const std::string id =
      "cublasLtMatmul/m=16,n=16,k=4096,transa=T,alpha=0.5,matrix=ones,types=e4m3_e4m3_f32_f32";
  const auto by = [](double factor) {
    return [=](const Matrix& c, ProgramsCall&) { return times(factor, c); };
  };
  EXPECT_EQ(verdict_on_product(id + ",fast_accum=yes", by(610.3 / 659.4)).first,
            Judgement::Kind::inexact);
  EXPECT_EQ(verdict_on_product(id + ",fast_accum=yes", by(0.75)).first, Judgement::Kind::wrong);
  EXPECT_EQ(verdict_on_product(id, by(610.3 / 659.4)).first, Judgement::Kind::wrong);
}

// A sum of ones stops growing at 2¹¹ in half precision, and at 2¹⁴ in FP8's fast accumulator.
TEST(Matching, BlamesTheModeOnlyWhereAPlainLoopIsAsBad) {
  using Kind = Judgement::Kind;
  const auto all = [](double value) {
    return [=](const Matrix& c, ProgramsCall&) {
      return Matrix::of(c.rows(), c.cols(), false, [=](Index, Index) { return value; });
    };
  };
  const std::string half = "cublasHgemm/m=8,n=8,alpha=0.5,matrix=ones,k=";
  EXPECT_THAT(verdict_on_product(half + "60000", all(1024)),
              testing::Pair(Kind::lost_to_rounding, "lost-to-rounding"));
  for (const double beyond_any_rounding : {0.0, -60000.0, std::nan("")})
    EXPECT_EQ(verdict_on_product(half + "60000", all(beyond_any_rounding)).first, Kind::wrong);
  EXPECT_EQ(verdict_on_product(half + "2050", all(256)).first, Kind::wrong);

  const std::string fp8 =
      "cublasLtMatmul/m=16,n=16,k=131072,transa=T,alpha=0.5,matrix=ones,types=e4m3_e4m3_f32_f32";
  EXPECT_EQ(verdict_on_product(fp8 + ",fast_accum=yes", all(8192)).first, Kind::lost_to_rounding);
  EXPECT_EQ(verdict_on_product(fp8, all(8192)).first, Kind::wrong);
}

}  // namespace
}  // namespace cuconform::test

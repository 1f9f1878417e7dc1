// The kernels, run on the host, against the host's own inputs and checks.
#include <gmock/gmock.h>

#include "harness/commands/selftest/device_judge.hpp"
#include "harness/execute/device/memory_pool.hpp"
#include "tests/support/host_case.hpp"

namespace cuconform::test {
namespace {

template <class Value>
Value required(const std::optional<Value>& value) {
  if (!value) throw std::runtime_error("the device left the case to the host");
  return *value;
}

struct OnDevice : HostCase {
  explicit OnDevice(const std::string& text)
      : HostCase(text),
        scratch(required(scratch_for_device_checks(record, image))),
        memory((DeviceImage::bytes_for(image) + scratch) / sizeof(Scalar) + 1),
        resident(device, record, image, reinterpret_cast<std::byte*>(memory.data()) + scratch) {
    std::vector<std::byte> on_host(image.bytes());
    fill_what_the_host_makes(record, image, on_host.data());
    resident.fill(on_host.data(), addresses_in(image, after.data()));
  }

  std::optional<Outcome> pass_on_the_device() {
    device.upload(resident.after(), after.data(), image.bytes());
    Outcome outcome;
    if (resident.passes_guards(outcome) &&
        resident.passes_checks(reinterpret_cast<std::byte*>(memory.data()), scratch, outcome))
      return outcome;
    return std::nullopt;
  }
  Outcome passed() { return required(pass_on_the_device()); }

  HostDevice device;
  Index scratch;
  std::vector<Scalar> memory;
  DeviceImage resident;
};

// Long enough for split sums, several tiles, and more than one block of reflectors.
const std::vector<std::string> cases_for_a_device{
    "cublasSgemm_v2/m=133,n=21,k=700,transa=T,alpha=general,beta=general,pad=3,offset=1,seed=5",
    "cublasZgemm_v2/m=9,n=70,k=300,transa=C,transb=T,beta=1,matrix=normal",
    "cublasCgemmBatched/m=5,n=6,k=7,matrix=integers,batch=9,member=4",
    "cublasSgemmStridedBatched/m=5,n=6,k=7,shared=A,interleaved=BC,gap=2,matrix=binary,batch=3",
    "cublasGemmEx/m=40,n=24,k=1001,types=bf16_bf16_f32,terms=telescoping,beta=1",
    "cublasGemmEx/m=12,n=8,k=52,types=ci8_c32_c32,terms=telescoping,transb=C",
    "cublasLtMatmul/m=40,n=24,k=96,types=f16_f16_f32,epilogue=gelu_aux_bias",
    "cublasLtMatmul/m=40,n=24,k=96,types=bf16_bf16_f32,epilogue=dgelu_bgrad",
    "cublasLtMatmul/m=40,n=24,k=96,types=f32,epilogue=drelu",
    "cublasLtMatmul/m=32,n=8,k=256,transa=T,types=e4m3_e5m2_bf16_e5m2,scales=tensor",
    "cublasLtMatmul/m=160,n=8,k=256,transa=T,types=e4m3_e4m3_bf16_bf16,scales=block_a",
    "cublasZherk_v2/n=20,k=9,uplo=U",
    "cublasDtrsm_v2/m=70,n=5,diag=U,uplo=U,trans=T",
    "cusolverDnCpotrf/n=70,uplo=U",
    "cusolverDnDpotrfBatched/n=3,batch=200",
    "cusolverDnXgetrf/m=90,n=70,type=C",
    "cublasSgetrsBatched/n=7,nrhs=2,trans=T,batch=5",
    "cusolverDnCgeqrf/m=300,n=140",
    "cusolverDnSgeqrf/m=20,n=33",
    "cusolverDnSorgqr/m=150,n=140,k=135"};

class DeviceChecks : public testing::TestWithParam<std::string> {};

TEST_P(DeviceChecks, MakeTheHostsBytes) {
  const OnDevice c(GetParam());
  EXPECT_TRUE(std::ranges::equal(c.before, std::span(c.resident.before(), c.before.size())));
}

TEST_P(DeviceChecks, GiveTheHostsRatio) {
  OnDevice c(GetParam());
  Outcome on_the_host;
  check_members(c.record, c.image, c.before.data(), c.after.data(), 0, on_the_host);
  const Outcome on_the_device = c.passed();
  // In double precision, the checks' own rounding is as large as the error.
  const bool is_double = real_of(c.record.type) == Type::f64;
  EXPECT_NEAR(on_the_device.ratio, on_the_host.ratio, is_double ? 2 : 1e-5);
}

INSTANTIATE_TEST_SUITE_P(All, DeviceChecks, testing::ValuesIn(cases_for_a_device));

TEST(DeviceChecks, HashEveryEntryAndItsPlace) {
  const std::string id = "cublasSgemm_v2/m=9,n=8,k=7";
  const Outcome plain = OnDevice(id).passed();
  EXPECT_EQ(OnDevice(id + ",pad=3").passed().input_hash, plain.input_hash);
  EXPECT_NE(OnDevice(id + ",seed=1").passed().input_hash, plain.input_hash);

  OnDevice c(id);
  c.spoil(4, [](Scalar x) { return Scalar(std::nextafter(static_cast<float>(x.real()), 9.0F)); });
  EXPECT_NE(c.passed().output_hash, plain.output_hash);
}

TEST(DeviceChecks, LeaveToTheHostWhatTheyCannotTell) {
  for (const char* id :
       {"cusolverDnDgetrf/m=9,n=9,matrix=zero_middle", "cusolverDnDpotrf/n=9,matrix=minij"})
    EXPECT_FALSE(OnDevice(id).pass_on_the_device()) << id;
  const HostCase needs_lapack("cusolverDnDsyevd/n=9");
  EXPECT_FALSE(scratch_for_device_checks(needs_lapack.record, needs_lapack.image));
}

TEST(DeviceChecks, NeedNoLapackForAHugeDecompositionWithVectors) {
  const auto is_for_a_device = [](const char* id) {
    const Record record = Case::record(CaseId::parse(id), nullptr, std::nullopt);
    return scratch_for_device_checks(record, Image(record)).has_value();
  };
  EXPECT_TRUE(is_for_a_device("cusolverDnZheevd/n=8192"));
  EXPECT_TRUE(is_for_a_device("cusolverDnSgesvdjBatched/m=3,n=3,batch=1000000"));
  EXPECT_FALSE(is_for_a_device("cusolverDnZheevd/n=8192,jobz=N"));
  EXPECT_FALSE(is_for_a_device("cusolverDnDgesvd/m=8192,n=8192,jobu=N"));
}

TEST(DeviceChecks, RefuseToJudgeInputsThatAreNotTheHosts) {
  OnDevice c("cublasSgemm_v2/m=9,n=8,k=7");
  c.resident.before()[c.image.member_offset(3, 0)] ^= std::byte{1};
  EXPECT_THROW(require_the_hosts_own_inputs(c.record, c.image, c.resident.before()),
               std::runtime_error);
}

TEST(Projections, CatchOneWrongEntryAsSmallAsAChecksumCan) {
  // Above 2³⁴ terms, with a result that is exact in bfloat16.
  OnDevice c("cublasGemmEx/m=1024,n=1024,k=16448,types=bf16_bf16_f32,terms=few");
  EXPECT_TRUE(c.pass_on_the_device());
  c.spoil(4, [](Scalar x) { return x + 1.0; });
  EXPECT_FALSE(c.pass_on_the_device());
}

TEST(TelescopingSum, HasNoZeroTermAndNoLargeStretch) {
  for (const Index depth : {1, 2, 3, 4, 5, 6, 7, 64, 1001}) {
    const Recipe left{.draw = Draw::telescoping, .rows = 1, .cols = depth, .stream = 1};
    const Recipe right{.draw = Draw::telescoping,
                       .rows = depth,
                       .cols = 1,
                       .sums_run_down = true,
                       .cancels = true};
    std::vector<double> sums{0};
    for (Index k = 0; k < depth; ++k) {
      const double term = entry_of(left, 0, 0, k).re * entry_of(right, 0, k, 0).re;
      EXPECT_NE(term, 0);
      sums.push_back(sums.back() + term);
    }
    EXPECT_EQ(sums.back(), sums.at(unpaired_terms(depth)));
    EXPECT_LE(std::ranges::max(sums) - std::ranges::min(sums), 12);
  }
}

TEST(OrderFactor, LetsNoZeroPassForAMillionRowsInSinglePrecision) {
  HostCase c("cusolverDnSgeqrf/m=1000000,n=1");
  EXPECT_EQ(c.failed_check(0), "");
  c.image.view(c.after.data(), 0, 0).store(Matrix(1000000, 1));
  EXPECT_EQ(c.failed_check(0), "residual");
}

TEST(MemoryPool, GivesBlocksThatDoNotOverlapAndUsesThemAgain) {
  MemoryPool pool(nullptr, 4096);
  pool.take(2048);
  auto first = pool.take(1000);
  const auto second = pool.take(1000);
  EXPECT_GE(second.get() - first.get(), 1000);
  const std::byte* const place = std::exchange(first, nullptr).get();
  EXPECT_EQ(pool.take(500).get(), place);
}

TEST(MemoryPool, ServesOneBlockAboveItsLimit) {
  MemoryPool pool(nullptr, 4096);
  std::fill_n(pool.take(1 << 20).get(), 1 << 20, std::byte{1});
  EXPECT_NE(pool.take(16), nullptr);
}

}  // namespace
}  // namespace cuconform::test

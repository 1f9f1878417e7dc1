#include "harness/commands/selftest/selftest.hpp"

#include "harness/commands/selftest/fault_injector.hpp"
#include "harness/commands/selftest/zeroed.hpp"
#include "suites/family.hpp"
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

nlohmann::json selftest_json(const Words& selection) {
  const Finished result = program(Words{"selftest", "--json"} + selection);
  EXPECT_EQ(result.status, 0) << result.err;
  return nlohmann::json::parse(result.out);
}

// The kinds of fault that go unnoticed once the case has lost these checks.
std::set<Fault> survivors_without(const std::string& id, const Words& checks) {
  Record record = Case::record(CaseId::parse(id), nullptr, std::nullopt);
  EXPECT_GE(std::erase_if(
                record.contract.checks,
                [&](const NamedCheck& each) { return std::ranges::count(checks, each.name) > 0; }),
            checks.size());
  std::set<Fault> survivors;
  HostDevice host;
  for (const InjectedFault& planting : inject_faults(record, {host}))
    if (planting.not_applicable.empty() && !planting.caught) survivors.insert(planting.fault);
  return survivors;
}

void expect_each_kind_planted_or_explained(const std::string& symbol, const nlohmann::json& kinds) {
  for (const std::string_view name : fault_names) {
    const auto& kind = kinds.at(std::string(name));
    EXPECT_TRUE(kind["planted"] > 0 || !kind["not_applicable"].empty()) << symbol << ' ' << name;
  }
  for (const char* always : {"element-off", "unwritten", "write-past-the-end"})
    EXPECT_GT(kinds[always]["planted"], 0) << symbol << ' ' << always;
}

TEST(Selftest, CatchesEveryFaultInEverySymbol) {
  const auto json = selftest_json({});
  EXPECT_EQ(json["symbols"], catalog().size());
  EXPECT_EQ(json["caught"], json["planted"]);
  EXPECT_THAT(json["survivors"], testing::IsEmpty());
  for (const auto& [name, kind] : json["kinds"].items()) EXPECT_GT(kind["planted"], 100) << name;
  for (const auto& [symbol, tally] : json["by_symbol"].items())
    expect_each_kind_planted_or_explained(symbol, tally["kinds"]);
}

TEST(Selftest, SaysWhyAFaultDoesNotApply) {
  const auto json = selftest_json({"--filter", "cublas[DZ]gemm_v2"});
  const auto& real = json["by_symbol"]["cublasDgemm_v2"]["kinds"]["conjugate-dropped"];
  EXPECT_EQ(real["planted"], 0);
  EXPECT_EQ(real["not_applicable"],
            nlohmann::json::parse(R"([{"reason": "it is real", "operands": ["C"]}])"));
  EXPECT_GT(json["by_symbol"]["cublasZgemm_v2"]["kinds"]["conjugate-dropped"]["caught"], 0);
  EXPECT_THAT(program({"selftest", "--filter", "cublasDgemm_v2"}).out,
              testing::AllOf(HasSubstr("it is real (1)"), HasSubstr("Host control, 1 symbol:")));
}

TEST(Selftest, TakesANamedCaseAsItIsAndRefusesAnEmptySelection) {
  const std::string id = "cusolverDnDpotrf/n=9,uplo=U";
  EXPECT_EQ(selftest_json({"--case", id})["by_symbol"]["cusolverDnDpotrf"]["cases"], Words{id});
  EXPECT_EQ(program({"selftest", "--filter", "cublasDgem"}).status, 2);
}

TEST(Selftest, ZerosFailWhereATolerancesFactorsMultiply) {
  for (const char* id : {"cublasSdot_v2/n=2097152", "cublasGemmEx/m=8,n=8,k=1024,types=f16",
                         "cublasLtMatmul/m=8,n=8,k=8192,types=bf16_bf16_f32",
                         "cusolverDnXgesvdr/m=33,n=33,jobu=N,jobv=N",
                         "cusolverDnXgesvdr/m=130,n=130,niters=0,jobu=N,jobv=N",
                         "cusolverDnSsyevj/n=65,jobz=N,uplo=U,tol=6,matrix=binary",
                         "cusolverDnSgesvdj/m=64,n=64,jobz=N,tol=6",
                         "cusolverDnXgeev/n=97,type=C,jobvr=N,matrix=rank_3,seed=6",
                         "cusolverDnCheevdx/n=63,jobz=N,range=value_high,matrix=lehmer",
                         "cusolverDnSsygvd/n=32,matrix_b=cond_max",
                         "cusolverDnSsygvd/n=32,jobz=N,matrix_b=cond_max"})
    EXPECT_TRUE(plant_zeros(CaseId::parse(id), nullptr).caught) << id;
}

TEST(Selftest, NamesACaseWhoseToleranceAdmitsZeros) {
  // A half-precision accumulator stops growing long before this sum of ones ends.
  const std::string id = "cublasHgemm/m=2,n=2,k=60000,matrix=ones";
  const Finished result = program({"selftest", "--case", id});
  EXPECT_EQ(result.status, 1);
  EXPECT_THAT(result.out, HasSubstr("survived: zeroed in C of " + id));
}

TEST(Selftest, LeavesAsideACaseWhoseResultIsZeroOrOpen) {
  for (const char* id :
       {"cublasSgemm_v2/m=3,n=3,k=3,matrix=zero", "cusolverDnDpotrf/n=4,matrix=indefinite",
        "cusolverDnDsyevdx/n=9,range=value_none", "cusolverDnDpotrf/n=4,illegal=n"})
    EXPECT_NE(plant_zeros(CaseId::parse(id), nullptr).not_applicable, "") << id;
}

TEST(Selftest, AMissingCheckLeavesSurvivors) {
  const std::string id = "cublasZgemmBatched/m=4,n=5,k=6,pad=2,batch=3";
  EXPECT_THAT(survivors_without(id, {}), testing::IsEmpty());
  EXPECT_THAT(survivors_without(id, {"product"}),
              testing::ElementsAre(Fault::element_off, Fault::nan, Fault::unwritten,
                                   Fault::last_member_skipped, Fault::members_swapped,
                                   Fault::lower_precision, Fault::conjugate_dropped));
  EXPECT_THAT(survivors_without("cusolverDnDgeqrf/m=5,n=4", {"info"}),
              testing::Contains(Fault::wrong_info));
}

TEST(Selftest, ASurvivorIsNamedAndFailsTheCommand) {
  auto& body = const_cast<Symbol&>(symbol_named("cusolverDnDlauum")).body;
  static const auto sound = body;
  body = [](Case& c) {
    sound(c);
    const auto unchecked = c.out("unchecked", 1);
    c.control([=](const Member& i) { unchecked[i].store(1); });
  };
  RunOptions options;
  options.selection.cases = {"cusolverDnDlauum/n=3"};
  std::ostringstream out;
  const ExitStatus status = selftest(options, false, false, out);
  body = sound;
  EXPECT_EQ(status, new_failure);
  EXPECT_THAT(out.str(), HasSubstr("survived: nan in unchecked(0,0) of cusolverDnDlauum/n=3"));
}

}  // namespace
}  // namespace cuconform::test

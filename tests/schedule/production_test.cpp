// The production tier: its tables, and its search for kernels.
#include "harness/execute/device/device_image.hpp"
#include "harness/model/cases/heuristic.hpp"
#include "harness/schedule/kernel_search.hpp"
#include "harness/schedule/selection.hpp"
#include "tests/support/program.hpp"

namespace cuconform::test {
namespace {

Index value_of(const CaseId& id, std::string_view axis) {
  const auto position = id.symbol().find_axis(axis);
  return position ? id.at(*position) : 1;
}

std::vector<CaseId> production_cases(Index seed) {
  std::vector<CaseId> cases;
  Selection({.tier = Tier::production, .seed = seed}, KnownBugs(bug_folders({})))
      .for_each([&](const PlannedCase& each) { cases.push_back(CaseId::parse(each.id)); });
  return cases;
}

TEST(ProductionTables, HaveNoWideGapInTheOrdersOfAnyMainSolver) {
  std::map<std::pair<std::string_view, Type>, std::set<Index>> orders;
  for (const CaseId& id : production_cases(1))
    if (id.symbol().form == Form::single)
      orders[{id.symbol().family, id.type()}].insert(value_of(id, "n"));
  for (const char* family : {"potrf", "potrs", "getrf", "getrs", "geqrf", "syevd"})
    for (const Type type : {Type::f32, Type::f64, Type::c32, Type::c64}) {
      Index last = 130;
      for (const Index order : orders.at({family, type})) {
        EXPECT_LE(order, last * 3 / 2) << family << ' ' << name_of(type);
        last = std::max(last, order);
      }
      EXPECT_EQ(last, 8192) << family << ' ' << name_of(type);
    }
}

TEST(ProductionTables, NeedAtMostSevenGibibytesForAnyCase) {
  for (const Index seed : {0, 20270102})
    for (const CaseId& id : production_cases(seed)) {
      if (id.size() * static_cast<double>(value_of(id, "m") + value_of(id, "n")) < 1e7) continue;
      const Record record = Case::record(id, nullptr, std::nullopt);
      const Image image(record);
      const auto scratch = scratch_for_device_checks(record, image);
      // The host must be spared the largest.
      EXPECT_LE(scratch ? DeviceImage::bytes_for(image) + *scratch : 16 * image.bytes(),
                Index{7} << 30)
          << id.text();
    }
}

using ProductionRows = ProgramTest;

TEST_F(ProductionRows, FollowTheSeedOnlyIfTheyAreRandom) {
  const auto sizes = [&](const std::string& key, const char* seed) {
    Words ids =
        lines_of(program(Words{"list", "--seed", seed} + table(R"({"symbols": "cusolverDnDpotrf",
        "quick": [{"n": {"from": 1, "to": 100000}, ")" + key + R"(": 5}]})"))
                     .out);
    for (std::string& id : ids) id.erase(id.find(",seed"));
    EXPECT_EQ(ids.size(), 5);
    return ids;
  };
  EXPECT_EQ(sizes("sample", "1"), sizes("sample", "2"));
  EXPECT_EQ(sizes("random", "1"), sizes("random", "1"));
  EXPECT_NE(sizes("random", "1"), sizes("random", "2"));
}

TEST_F(ProductionRows, TakeSizesByOctaveAndWithinBounds) {
  const auto listed = [&](const std::string& row) {
    return program(Words{"list"} +
                   table(R"({"symbols": "cusolverDnDpotrfBatched", "quick": [{)" + row + "}]}"));
  };
  EXPECT_EQ(listed(R"("n": {"from": 8, "to": 70, "step": 4, "per_octave": 2})").out,
            listed(R"("n": [8, 12, 16, 24, 32, 48, 64])").out);
  EXPECT_EQ(listed(R"("n": [2, 3, 4], "batch": 10, "area": {"from": 41, "to": 90})").out,
            listed(R"("n": 3, "batch": 10)").out);
  EXPECT_EQ(listed(R"("n": [2, 3, 4], "volume": {"to": 15, "from": 9})").out,
            listed(R"("n": 3)").out);
  for (const auto& [row, words] : std::map<std::string, std::string>{
           {R"("n": 1, "each_kernel": true)", "no heuristic"},
           {R"("n": 1, "timed": true, "random": 1)", "same cases in every run"},
           {R"("n": 1, "sample": 1, "random": 1)", "either sample or random"},
           {R"("n": {"from": 0, "to": 9, "per_octave": 1})", "starts at 1"}}) {
    EXPECT_EQ(listed(row).status, 2) << row;
    EXPECT_THAT(listed(row).err, HasSubstr(words));
  }
}

// Wide results get large tiles, long sums are split, and a third kernel is always second best.
std::vector<Outcome> ask_a_made_up_heuristic(const std::vector<CaseId>& cases) {
  std::vector<Outcome> answers;
  for (const CaseId& id : cases) {
    Outcome& answer = answers.emplace_back();
    if (value_of(id, "m") == 13)
      answer.failures.push_back({.check = "crash"});
    else
      answer.offers = {value_of(id, "k") > 4000 ? Offer{1, 64, 32, 3} : Offer{2, 128, 168},
                       {3, 8, 8}};
  }
  return answers;
}

TEST(KernelSearch, FitsEachFirstChoiceInEveryWayAndKeepsWhatFails) {
  std::vector<CaseId> candidates;
  for (const char* shape :
       {"m=1000,n=500,k=512", "m=9000,n=500,k=512", "m=64,n=40,k=8192", "m=13,n=1,k=1"})
    candidates.push_back(CaseId::parse(std::string("cublasLtMatmul/types=bf16_bf16_f32,") + shape));
  const ChosenCases chosen = search_for_kernels(candidates, ask_a_made_up_heuristic);
  EXPECT_EQ(chosen.kernels, 2);
  Words shapes;
  for (const std::string& id : chosen.ids) shapes.push_back(id.substr(15, id.find(",types") - 15));
  EXPECT_THAT(shapes, testing::UnorderedElementsAre("m=1000,n=500,k=512", "m=1024,n=504,k=512",
                                                    "m=1000,n=500,k=504", "m=64,n=40,k=8192",
                                                    "m=64,n=64,k=8448", "m=56,n=40,k=8184",
                                                    "m=64,n=40,k=8072", "m=13,n=1,k=1"));
}

TEST(KernelSearch, TakesNoNeighbourThatIsTooLargeToHoldOrToConfirm) {
  const auto fit = [](const std::string& shape) {
    const CaseId id = CaseId::parse("cublasLtMatmul/" + shape);
    return heuristic_of(id.symbol())->fit(id, {.tile_rows = 64, .tile_cols = 64, .splits = 4});
  };
  EXPECT_EQ(fit("m=376,n=1112,k=120,batch=16"), Fit::ragged);
  EXPECT_EQ(fit("m=376,n=1112,k=120,batch=1792"), Fit::other);
  EXPECT_EQ(fit("m=64,n=64,k=65544"), Fit::split_remainder);
  EXPECT_EQ(fit("m=640,n=64,k=65544"), Fit::other);
}

TEST_F(ProductionRows, StoreTheChosenCasesAndRunThoseOfTheBaselineToo) {
  std::filesystem::copy(STANDIN_TOOLKIT, scratch / "toolkit");
  std::filesystem::copy_file(STANDIN_CUBLAS_LT, scratch / "toolkit/libcublasLt.so.13");
  const auto with_tile = [&](const char* tile, const Words& more) {
    const Finished finished =
        program(Words{"run", "--toolkit", scratch / "toolkit", "--out", scratch / "out", "--tier",
                      "production", "--retry-seconds", "0"} +
                    more + table(R"({"symbols": "cublasLtMatmul", "production": [
                {"each_kernel": true, "m,n": [72, 200], "k": 128, "types": "bf16_bf16_f32"}]})"),
                {{"STANDIN_LT_TILE", tile}});
    EXPECT_THAT(finished.err, HasSubstr("It chooses 1 kernel,"));
    return std::filesystem::path(lines_of(finished.out).at(0));
  };
  const std::string whole_64 = "cublasLtMatmul/m=128,n=128,k=128,types=bf16_bf16_f32,offer=1";
  const auto first = with_tile("15", {});  // 64x64
  EXPECT_THAT(lines_of(read_file(first / "chosen-cases.txt")), testing::Contains(whole_64));
  EXPECT_EQ(cases_in(first).size(), 3);

  const auto second = with_tile("11", {"--baseline", first});  // 32x32
  EXPECT_THAT(lines_of(read_file(second / "chosen-cases.txt")),
              testing::Not(testing::Contains(whole_64)));
  EXPECT_EQ(std::ranges::count(cases_in(second), whole_64,
                               [](const auto& row) { return std::string(row["id"]); }),
            1);
  EXPECT_NE(run_json_in(first)["tables_hash"], run_json_in(second)["tables_hash"]);
}

}  // namespace
}  // namespace cuconform::test

#include "harness/results/store/chosen_cases.hpp"

#include <fmt/format.h>

#include <fstream>
#include <iterator>

#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

constexpr auto chosen_cases_file = "chosen-cases.txt";

}  // namespace

void save_chosen_cases(const std::filesystem::path& run_folder,
                       const std::vector<std::string>& ids) {
  if (!ids.empty())
    replace_file(run_folder / chosen_cases_file, fmt::format("{}\n", fmt::join(ids, "\n")));
}

std::vector<std::string> load_chosen_cases(const std::filesystem::path& run_folder) {
  std::ifstream file(run_folder / chosen_cases_file);
  return {std::istream_iterator<std::string>(file), {}};
}

}  // namespace cuconform

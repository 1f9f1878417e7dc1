// Writes, into the folder that it is given, the lists from which libcuconform-audit.so is built.
#include <fmt/format.h>

#include <filesystem>
#include <fstream>
#include <iostream>

#include "harness/commands/audit/live_calls.hpp"

namespace cuconform {
namespace {

bool write_lists(const std::filesystem::path& folder) {
  constexpr std::array roles{"computes", "creates", "initialises", "sets", "destroys"};
  std::ofstream functions(folder / "wrapped_functions.inc");
  for (const auto& [name, wrapped] : wrapped_functions())
    functions << fmt::format("WRAPPED({}, {}, \"{}\")\n", name,
                             roles.at(static_cast<std::size_t>(wrapped.role)), wrapped.letters);
  std::ofstream libraries(folder / "wrapped_libraries.inc");
  for (const Library library : tested_libraries())
    libraries << fmt::format("\"{}\",\n", library->name);
  return functions.flush() && libraries.flush();
}

}  // namespace
}  // namespace cuconform

int main(int argc, char** argv) try {
  return argc == 2 && cuconform::write_lists(argv[1]) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}

// The names that cuBLAS and cuSOLVER take from BLAS and LAPACK.
#include <algorithm>

#include "harness/model/cases/catalog.hpp"
#include "suites/descriptions.hpp"

namespace cuconform {

namespace {

using Renaming = std::pair<std::string_view, std::string_view>;

// Mg, Rf and Lt have routines of their own under familiar names, so they stay in the name.
constexpr std::array<std::string_view, 6> interface_prefixes{
    "cusolverDnIRS", "cusolverDn", "cusolverSp", "cusolver", "cublasXt", "cublas"};

// BLAS gives some routines a second type letter, in lower case.
constexpr std::array<Renaming, 13> second_type_letters{{{"iam", "am"},
                                                        {"sam", "am"},
                                                        {"dam", "am"},
                                                        {"cam", "am"},
                                                        {"zam", "am"},
                                                        {"cnrm2", "nrm2"},
                                                        {"znrm2", "nrm2"},
                                                        {"casum", "asum"},
                                                        {"zasum", "asum"},
                                                        {"srot", "rot"},
                                                        {"drot", "rot"},
                                                        {"sscal", "scal"},
                                                        {"dscal", "scal"}}};

// LAPACK renames these for complex types. Its hetrf and sytrf, though, are two routines.
constexpr std::array<Renaming, 5> complex_names{
    {{"heev", "syev"}, {"hegv", "sygv"}, {"hetrd", "sytrd"}, {"ung", "org"}, {"unm", "orm"}}};

void rename_start(std::string& name, std::span<const Renaming> renamings) {
  for (const auto& [from, to] : renamings)
    if (name.starts_with(from)) name.replace(0, from.size(), to);
}

}  // namespace

std::string lapack_style_name(const Symbol& symbol) {
  std::string name = symbol.name();
  const auto* const prefix = std::ranges::find_if(
      interface_prefixes, [&](std::string_view each) { return name.starts_with(each); });
  name.erase(0, prefix == interface_prefixes.end() ? symbol.function.library()->prefix.size()
                                                   : prefix->size());
  for (const std::string_view suffix : {"_64", "_v2"})
    if (name.ends_with(suffix)) name.resize(name.size() - suffix.size());

  const bool own_interface = name.starts_with("Mg") || name.starts_with("Rf") ||
                             name.starts_with("Lt") || name.starts_with("Uint8");
  // "Dgemm" and "DSgesv" start with types, and "Syevd" and "DotEx" with a word.
  if (name.starts_with('X') || (symbol.function.type && !own_interface))
    name.erase(0, name.find_first_not_of("BCDEHIKSTXYZ"));
  name[0] = static_cast<char>(std::tolower(name[0]));
  rename_start(name, second_type_letters);
  rename_start(name, complex_names);
  return name;
}

}  // namespace cuconform

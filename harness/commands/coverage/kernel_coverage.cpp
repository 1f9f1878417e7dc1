#include "harness/commands/coverage/kernel_coverage.hpp"

#include <cxxabi.h>
#include <fmt/format.h>

#include "harness/results/run_summary.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

// A kernel of one release says nothing about the kernel of the same name in another.
void require_same_kernels(const RunSummary& first, const RunSummary& other) {
  const Platform& theirs = other.environment.platform();
  const auto is_another_build = [&](const auto& ours) {
    return theirs.versions.contains(ours.first) && theirs.versions.at(ours.first) != ours.second;
  };
  if (first.environment.gpu() != theirs.gpu ||
      std::ranges::any_of(first.environment.platform().versions, is_another_build))
    throw UsageError(fmt::format(
        "{} and {} differ in their GPU model or their libraries, so their kernels cannot be "
        "counted together; name the runs of one toolkit",
        first.folder.string(), other.folder.string()));
}

std::string demangled_kernel(const std::string& name) {
  const std::unique_ptr<char, void (*)(void*)> text(
      abi::__cxa_demangle(name.c_str(), nullptr, nullptr, nullptr), std::free);
  return text ? text.get() : name;
}

}  // namespace

std::string tested_library_in(const std::string& owner) {
  // A wheel that carries its own copy puts a hash after the name, as in libx-1a2b3c4d.so.12.
  const std::string file = std::filesystem::path(owner).filename();
  const std::string stem = file.substr(0, file.find_first_of(".-"));
  for (const Library library : tested_libraries())
    if (stem == fmt::format("lib{}", library->name)) return std::string(library->name);
  return "";
}

OwnedKernels::OwnedKernels(const std::set<Kernel>& kernels) {
  for (const auto& [name, owner] : kernels)
    if (!is_harness_kernel(name) && (owner.empty() || !tested_library_in(owner).empty()))
      of_libraries[name] = owner;
  for (const auto& [name, owner] : kernels)
    if (!of_libraries.contains(name)) of_others[name] = owner;
}

LaunchedKernels::LaunchedKernels(const std::vector<std::string>& runs_or_roots) {
  std::optional<RunSummary> first;
  for (const auto& [folder, named] : find_runs(runs_or_roots)) {
    if (!named && !has_kernel_log(folder)) continue;
    const RunSummary run = RunSummary::read(folder, RunSummary::Detail::without_single_cases);
    const std::string& name = runs.emplace_back(folder);
    if (!has_kernel_log(folder)) {
      gaps.push_back(name + (run.environment.control()
                                 ? " is a run of the host control, which launches no kernels."
                                 : " has no record of its kernels. Run it again with --kernels."));
      continue;
    }
    if (!first) first = run;
    require_same_kernels(*first, run);
    KernelRecord record = read_kernel_log(folder);
    for (const std::string& reason : record.gaps)
      gaps.push_back(fmt::format("{} did not record {} kernels: {}.", name,
                                 record.kernels.empty() ? "its" : "all its", reason));
    if (!run.complete) gaps.push_back(name + " is incomplete.");
    kernels.merge(record.kernels);
  }
  if (runs.empty())
    throw CannotRun("none of these runs has recorded its kernels; use run --kernels");
  if (!first || (kernels.empty() && !gaps.empty()))
    throw CannotRun(fmt::format("{}", fmt::join(gaps, "\n")));
  label = first->label();
}

std::set<std::string> LaunchedKernels::missed(const OwnedKernels& workload) const {
  std::set<std::string> names;
  for (const auto& [name, owner] : workload.of_libraries) names.insert(name);
  for (const Kernel& kernel : kernels) {
    names.erase(kernel.name);
    names.erase(demangled_kernel(kernel.name));
  }
  return names;
}

}  // namespace cuconform

// How `audit` reads a program's calls of cuSOLVER.
#include "harness/commands/audit/live_calls.hpp"

#include <bit>

#include "harness/model/errors.hpp"
#include "suites/cusolver/given_factors.hpp"
#include "suites/cusolver/jacobi.hpp"

namespace cuconform {
namespace {

const char* refusal_by_cusolver(const Symbol& symbol) {
  if (symbol.function.signature->handle != &dense_handle)
    return "a case cannot have their sparsity pattern";
  if (symbol.name().find("IRS") != std::string::npos)
    return "a case cannot have their options for refinement";
  if (symbol.family == "laswp") return "their arguments do not tell how many rows there are";
  return nullptr;
}

std::optional<Index> take_setting(const Facts& live, std::string_view ending) {
  const auto found =
      std::ranges::find_if(live, [&](const auto& fact) { return fact.first.ends_with(ending); });
  return found == live.end() ? std::nullopt : std::optional(found->second);
}

void take_jacobi_options(Facts& live, CaseId& id) {
  // The next coarser power of two. The library takes no finer one than the type's precision.
  if (const auto bits = take_setting(live, "SetTolerance")) {
    const auto tolerance = std::bit_cast<double>(*bits);
    if (tolerance > ulp_of(id.type()))
      id = id.with(axis::jacobi_tolerance,
                   std::max<Index>(std::lround(std::floor(-std::log2(tolerance))), 1));
  }
  if (const auto sweeps = take_setting(live, "SetMaxSweeps"))
    id = id.with(axis::sweeps, std::clamp<Index>(*sweeps, 0, axis::sweeps.highest));
  if (take_setting(live, "SetSortEig") == 0) id = id.with(axis::unsorted, 1);
}

void prepare_cusolver_call(Facts& live, CaseId& id) {
  id = id.with(axis::given_factors, 1);
  take_jacobi_options(live, id);
  if (live["handle.cusolverDnSetStream"] == static_cast<Index>(StreamKind::thread_default))
    id.set_axes("mode=thread_stream");
  if (live.contains("range") && live["range"] != CUSOLVER_EIG_RANGE_ALL)
    throw UsageError("a case cannot have their range of eigenvalues");
}

const LiveCallsRegistration live_cusolver{
    {.library = "cusolver",
     .state_functions = {STATE(cusolverDnCreate), STATE(cusolverDnDestroy),
                         STATE(cusolverDnSetStream), STATE(cusolverDnCreateParams),
                         STATE(cusolverDnDestroyParams), STATE(cusolverDnSetAdvOptions),
                         STATE(cusolverDnCreateSyevjInfo), STATE(cusolverDnDestroySyevjInfo),
                         STATE(cusolverDnXsyevjSetTolerance), STATE(cusolverDnXsyevjSetMaxSweeps),
                         STATE(cusolverDnXsyevjSetSortEig), STATE(cusolverDnCreateGesvdjInfo),
                         STATE(cusolverDnDestroyGesvdjInfo), STATE(cusolverDnXgesvdjSetTolerance),
                         STATE(cusolverDnXgesvdjSetMaxSweeps), STATE(cusolverDnXgesvdjSetSortEig)},
     .refusal = refusal_by_cusolver,
     .prepare = prepare_cusolver_call,
     .ignored = {"SetStream", "SetTolerance", "SetMaxSweeps", "SetSortEig", "dataTypeVL"},
     .untried_axes = {"range", "matrix_b", "factors", "sort"}}};

}  // namespace
}  // namespace cuconform

#include "harness/execute/bundle_workspaces.hpp"

#include "harness/execute/image.hpp"

namespace cuconform {

void BundleWorkspaces::start_bundle(Index cases, std::optional<Index> expected_bytes,
                                    double budget) {
  while (std::ssize(of_cases_) < cases) of_cases_.emplace_back(gpu_, stream_);
  budget_a_case_ = budget / static_cast<double>(cases);
  tail_bytes_ = pitch_ = 0;
  if (!expected_bytes) return;
  bytes_ = *expected_bytes;
  const Index guarded = Workspaces::guarded_bytes(bytes_);
  const Index aligned = round_up(guarded, allocation_alignment);
  if (guarded <= Workspaces::most_tail_bytes_copied()) {
    tail_bytes_ = aligned;
  } else if (static_cast<double>(aligned) <= budget_a_case_) {
    pitch_ = aligned;
    device_ = block_.reserve(cases * pitch_);
    front_guards_ = guards_.reserve(2 * cases * Workspaces::guard);
    back_guards_ = front_guards_ + cases * Workspaces::guard;
    gpu_.fill(device_, poison, cases * pitch_, stream_);
  }
}

Workspaces& BundleWorkspaces::start_case(Index nth, std::byte* tail,
                                         const std::byte* tail_on_host) {
  Workspaces::Tail place{tail, tail_bytes_, tail_bytes_, tail_on_host};
  if (pitch_ > 0)
    place = {device_ + nth * pitch_, pitch_, pitch_, front_guards_ + nth * Workspaces::guard,
             Workspaces::BackGuard{bytes_, back_guards_ + nth * Workspaces::guard}};
  of_cases_[nth].start_case(budget_a_case_, place);
  return of_cases_[nth];
}

void BundleWorkspaces::download_guards(Index cases) {
  constexpr Index guard = Workspaces::guard;
  if (pitch_ > 0) {
    gpu_.download_rows(front_guards_, device_, guard, pitch_, cases, stream_);
    gpu_.download_rows(back_guards_, device_ + guard + bytes_, guard, pitch_, cases, stream_);
  }
  for (Index nth = 0; nth < cases; ++nth) of_cases_[nth].download_guards();
}

void BundleWorkspaces::release_above(Index bytes) {
  block_.release_above(bytes);
  for (Workspaces& workspaces : of_cases_) workspaces.release_above(bytes);
}

}  // namespace cuconform

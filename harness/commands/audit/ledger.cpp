#include "harness/commands/audit/ledger.hpp"

#include <fmt/format.h>

#include <atomic>

#include "harness/model/cases/stored_input.hpp"

namespace cuconform {

Index DistinctCall::count_of(Judgement::Kind kind) const {
  Index count = 0;
  for (const auto& [what, times] : judged) count += what.first == kind ? times : 0;
  return count;
}

Index Ledger::add(DistinctCall call) {
  const std::scoped_lock lock(mutex_);
  // The counters that are left serve a row for each function.
  constexpr Index most_ids = exchange::most_signatures - (1 << 16);
  if (std::ssize(calls_) >= most_ids)
    call = {call.function, "", std::nullopt, "the program has too many distinct calls"};
  const auto [entry, is_new] = numbers_.try_emplace(
      fmt::format("{} {} {}", call.name(), call.library_file, call.refusal), std::ssize(calls_));
  if (is_new) calls_.push_back(std::move(call));
  return entry->second;
}

void Ledger::add(Index number, Judgement judgement, CopiedCall* call) {
  const std::scoped_lock lock(mutex_);
  DistinctCall& entry = calls_.at(number);
  ++entry.judged[{judgement.kind, judgement.reason}];
  Outcome& outcome = judgement.outcome;
  if (judgement.kind <= Judgement::Kind::inexact) {
    const auto& closest = entry.closest_pass;
    if (!closest || outcome.ratio / outcome.limit > closest->ratio / closest->limit)
      entry.closest_pass = std::move(outcome);
  } else if (judgement.kind == Judgement::Kind::wrong && !entry.wrong) {
    entry.wrong = {call->id(), std::move(outcome)};
    if (bytes_of_inputs_ + call->bytes_of_the_inputs() > most_bytes_of_inputs) return;
    bytes_of_inputs_ += call->bytes_of_the_inputs();
    StoredInput input = call->inputs();
    if (input.empty()) return;
    entry.wrong->id.set_data(content_name(input));
    inputs_.try_emplace(entry.wrong->id.data(), std::move(input));
  }
}

Ledger::Closed Ledger::close(exchange::Counter* counters) {
  const std::scoped_lock lock(mutex_);
  Closed closed{.inputs = std::exchange(inputs_, {})};
  for (Index number = no_work + 1; number < std::ssize(calls_); ++number) {
    DistinctCall& call = closed.calls.emplace_back(calls_[number]);
    call.direct = static_cast<Index>(std::atomic_ref(counters[number].direct).load());
    call.captured = static_cast<Index>(std::atomic_ref(counters[number].captured).load());
  }
  std::ranges::stable_sort(closed.calls, std::greater(), &DistinctCall::calls);
  return closed;
}

}  // namespace cuconform

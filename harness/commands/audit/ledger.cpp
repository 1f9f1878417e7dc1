#include "harness/commands/audit/ledger.hpp"

#include <fmt/format.h>

#include <atomic>

#include "harness/model/cases/stored_input.hpp"
#include "harness/model/stable_sort.hpp"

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

void Ledger::add(Index number, Judgement judgement) {
  const std::scoped_lock lock(mutex_);
  DistinctCall& entry = calls_.at(number);
  ++entry.judged[{judgement.kind, judgement.reason}];
  if (judgement.kind > Judgement::Kind::lost_to_rounding) return;
  if (judgement.of_a_grid && judgement.kind <= Judgement::Kind::inexact) ++entry.right_in_a_grid;
  const auto rank = [](const Outcome& each) {
    return std::pair(!each.failures.empty(), each.ratio / each.limit);
  };
  if (!entry.worst_allowed || rank(judgement.outcome) > rank(*entry.worst_allowed))
    entry.worst_allowed = std::move(judgement.outcome);
}

bool Ledger::makes_room_for_inputs(Index number, const Record& record) {
  const std::scoped_lock lock(mutex_);
  const double bytes = bytes_of_inputs_ + bytes_of_the_inputs(record);
  if (bytes > most_bytes_of_inputs || !with_inputs_.insert(number).second) return false;
  bytes_of_inputs_ = bytes;
  return true;
}

void Ledger::add(Index number, WrongCall wrong, StoredInput input) {
  const bool has_input = !input.empty();
  if (has_input) wrong.id.set_data(content_name(input));
  const std::scoped_lock lock(mutex_);
  DistinctCall& entry = calls_.at(number);
  ++entry.judged[{Judgement::Kind::wrong, ""}];
  if (has_input) inputs_[wrong.id.data()] = std::move(input);
  if (has_input || !entry.wrong) entry.wrong = std::move(wrong);
}

Ledger::Closed Ledger::close(exchange::Counter* counters) {
  const std::scoped_lock lock(mutex_);
  Closed closed{.inputs = std::exchange(inputs_, {})};
  for (Index number = no_work + 1; number < std::ssize(calls_); ++number) {
    DistinctCall& call = closed.calls.emplace_back(calls_[number]);
    call.direct = static_cast<Index>(std::atomic_ref(counters[number].direct).load());
    call.captured = static_cast<Index>(std::atomic_ref(counters[number].captured).load());
  }
  sort_stably(closed.calls, std::greater(), &DistinctCall::calls);
  return closed;
}

}  // namespace cuconform

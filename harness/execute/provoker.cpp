#include "harness/execute/provoker.hpp"

#include <fmt/format.h>

#include <atomic>
#include <chrono>
#include <future>

namespace cuconform {
namespace {

constexpr std::chrono::milliseconds provoking_time{500};

}  // namespace

CaseId case_like(const CaseId& id, Index thread, Index round) {
  if (thread == 0 || !id.data().empty()) return id;
  const Index number = thread + round * provoking_threads;
  CaseId like = id.with(axis::seed, (id[axis::seed] + number) % axis::seed.highest);
  for (const Axis* size : id.symbol().sizes())
    like = like.with(*size, id.value(*size) - 7 * number % (id.value(*size) / 2 + 1));
  Index digits = number;
  for (const Axis* option : id.symbol().axes) {
    if (!option->is_option) continue;
    like = like.with(*option, digits % std::ssize(option->choices));
    digits /= std::ssize(option->choices);
  }
  if (thread % 2 == 1) like = like.with(axis::type, thread / 2 % 4).with(axis::matrix, 0);
  return like.objection() ? id : like;
}

Provoker::Provoker(LaneSetup setup) : setup_(std::move(setup)) { setup_.races.clear(); }

Outcome Provoker::run(const CaseId& id, const StoredInput* stored, Budget budget) {
  const auto start = std::chrono::steady_clock::now();
  const std::scoped_lock lock(in_use_, turn_of_racing_calls(id.symbol()));
  while (std::ssize(lanes_) < provoking_threads) lanes_.emplace_back(setup_);
  budget = {budget.host / provoking_threads, budget.device / provoking_threads};
  Outcome outcome = lanes_[0].run(id, stored, budget);
  if (!outcome.passed()) return outcome;

  using Suspect = std::optional<std::pair<CaseId, Outcome>>;
  std::atomic<bool> found = false;
  const auto provoke = [&](Index thread) -> Suspect {
    setup_.gpu.use_in_this_thread();
    const auto end = std::chrono::steady_clock::now() + provoking_time;
    for (Index round = 0; !found && std::chrono::steady_clock::now() < end; ++round) {
      const CaseId like = case_like(id, thread, round);
      if (Outcome seen = lanes_[thread].run(like, stored, budget); !seen.failures.empty()) {
        found = true;
        return std::pair(like, std::move(seen));
      }
    }
    return std::nullopt;
  };
  std::vector<std::future<Suspect>> threads;
  threads.reserve(provoking_threads);
  for (Index thread = 0; thread < provoking_threads; ++thread)
    threads.push_back(std::async(std::launch::async, provoke, thread));
  for (const auto& thread : threads) thread.wait();

  for (auto& thread : threads) {
    Suspect suspect = thread.get();
    if (!suspect || !outcome.failures.empty() ||
        !lanes_[0].run(suspect->first, stored, budget).failures.empty())
      continue;
    outcome.failures = std::move(suspect->second.failures);
    for (Failure& failure : outcome.failures) {
      failure.symptoms.emplace_back(passes_alone);
      failure.message =
          fmt::format("in the thread with {}: {}", suspect->first.text(), failure.message);
    }
  }
  outcome.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return outcome;
}

}  // namespace cuconform

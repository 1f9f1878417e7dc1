// Which calls of a process are checked, unless all are.
#pragma once

#include <chrono>

#include "harness/commands/audit/preload/exchange.hpp"

namespace cuconform::preload {

class Sampler {
 public:
  using Clock = std::chrono::steady_clock;

  // Of a signature that has had so many calls and checks.
  exchange::Wish wish(exchange::Word calls, exchange::Word checks, Clock::time_point now) const {
    const Clock::duration left = (now - start_) / share_of_the_time - spent_;
    if (checks == 0 && left + for_first_calls > Clock::duration()) return exchange::Wish::check;
    if (checks == 1 && left + for_second_calls > Clock::duration()) return exchange::Wish::check;
    // Otherwise the call that follows the longest pause would get every turn.
    const bool has_a_turn = calls % (checks + 1) == 0;
    return left > Clock::duration() && has_a_turn ? exchange::Wish::check_if_idle
                                                  : exchange::Wish::count;
  }
  void spend(Clock::duration time) { spent_ += time; }

 private:
  static constexpr int share_of_the_time = 50;
  // Beyond that share. Without a limit, a program whose shapes never repeat would crawl.
  static constexpr std::chrono::seconds for_first_calls{30};
  static constexpr std::chrono::seconds for_second_calls{1};

  Clock::time_point start_ = Clock::now();
  Clock::duration spent_{};
};

}  // namespace cuconform::preload

#include "harness/commands/audit/visit.hpp"

#include <fmt/format.h>

#include "harness/commands/coverage/not_compute.hpp"

namespace cuconform {
namespace {

using exchange::Message;
using exchange::Order;
using exchange::Reply;
using exchange::Word;

struct Unreadable : CannotCheck {
  Unreadable() : CannotCheck("their operands could not be read") {}
};

class CallVisit {
 public:
  CallVisit(int socket, Ledger& ledger, Judges& judges)
      : connection_(socket), ledger_(ledger), judges_(judges) {}

  void attend() {
    Message opening = connection_.receive();
    const auto wish = opening.take<exchange::Wish>();
    number_ = opening.take<Index>();
    DistinctCall entry{opening.take_text(), opening.take_text()};
    const bool is_a_sample = wish == exchange::Wish::check_if_idle;
    const bool is_wanted = wish != exchange::Wish::count && (!is_a_sample || judges_.are_idle());
    const bool is_new = number_ == exchange::most_signatures;

    std::optional<LiveCall> call;
    std::optional<MatchedCall> matched;
    try {
      if (is_new || is_wanted) call = take_call(entry.function, opening);
      if (call) matched = match_call(*call, reader(false));
    } catch (const CannotCheck& reason) {
      entry.refusal = reason.what();
    }
    if (is_new) count_as(std::move(entry), matched);
    if (call && matched && is_wanted) check(*call, *std::move(matched), wish);
    connection_.send(Message(Order::end, Word{is_wanted}));
  }

 private:
  // Nothing if it computes nothing.
  static std::optional<LiveCall> take_call(const std::string& name, Message& opening) {
    static const auto not_compute = not_compute_globs();
    const Symbol* symbol = find_symbol(name);
    if (!symbol && !is_compute_symbol(name, not_compute)) return std::nullopt;
    if (!symbol) throw CannotCheck("cuconform does not know the routine");
    LiveCall call{{&wrapped_functions().at(name), opening.take_list<Index>()}};
    if (call.function->letters.empty())
      throw CannotCheck(live_calls_of(symbol->function).refusal(*symbol));
    for (Word objects = opening.take(); objects > 0; --objects) {
      auto& settings = call.settings[opening.take()];
      for (Word left = opening.take(); left > 0; --left)
        settings.push_back(
            {&wrapped_functions().at(opening.take_text()), opening.take_list<Index>()});
    }
    return call;
  }

  void count_as(DistinctCall entry, const std::optional<MatchedCall>& matched) {
    std::vector<std::array<Index, 2>> scalars;
    if (matched) {
      entry.id = matched->id;
      for (const auto& [position, bytes] : matched->host_scalars)
        scalars.push_back({position, bytes});
    }
    number_ = entry.id || !entry.refusal.empty() ? ledger_.add(std::move(entry)) : Ledger::no_work;
    connection_.send(Message(Order::count_as, number_, Word{matched.has_value()}, scalars));
  }

  Message ask(const Message& order) {
    connection_.send(order);
    Message answer = connection_.receive();
    const auto reply = answer.take<Reply>();
    if (reply == Reply::unreadable) throw Unreadable();
    if (reply == Reply::stream_is_blocked)
      throw CannotCheck("their stream was busy for more than 10 seconds");
    if (reply == Reply::gpu_error) throw CannotCheck("the GPU had reported an error");
    return answer;
  }

  // A call under capture must not wait for its stream.
  ReadBytes reader(bool from_the_gpu_too) {
    return [this, from_the_gpu_too](Index address, Index bytes, bool on_host) -> std::string {
      if (!on_host && !from_the_gpu_too) return "";
      const exchange::Region region{
          static_cast<Word>(address), static_cast<Word>(bytes), 0, 1, 0, Word{on_host}};
      return ask(Message(Order::read, region)).take_text();
    };
  }

  void copy(const Judges::Job& job, bool after_the_call) try {
    ask(Message(Order::copy, job.plan.regions(after_the_call, *job.room, true)));
  } catch (const Unreadable&) {
    ask(Message(Order::copy, job.plan.regions(after_the_call, *job.room, false)));
  }

  void check(const LiveCall& call, MatchedCall matched, exchange::Wish wish) try {
    if (matched.has_device_scalars) matched = match_call(call, reader(true));
    Judges::Job job{number_, matched,
                    wish == exchange::Wish::check_in_full ? std::nullopt : matched.grid(),
                    CopyPlan(matched, reader(true)), wish == exchange::Wish::check_if_idle};
    job.room = judges_.make_room(job);
    copy(job, false);
    connection_.send(Message(Order::call));
    if (const auto status = static_cast<int>(connection_.receive().take()); status != 0)
      throw CannotCheck(fmt::format("the library refused them with {}",
                                    call.function->function.library().status_name(status)));
    copy(job, true);
    judges_.add(std::move(job));
  } catch (const CannotCheck& reason) {
    ledger_.add(number_, {Judgement::Kind::not_checked, reason.what()});
  } catch (const exchange::Broken&) {
    ledger_.add(number_, {Judgement::Kind::not_checked, "the program ended during the call"});
    throw;
  }

  exchange::Connection connection_;
  Ledger& ledger_;
  Judges& judges_;
  Index number_ = Ledger::no_work;
};

}  // namespace

void attend_to_a_call(int socket, Ledger& ledger, Judges& judges) try {
  CallVisit(socket, ledger, judges).attend();
} catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): closing the socket says it
}

}  // namespace cuconform

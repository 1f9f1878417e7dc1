// Counts each call of the program, and lets the auditor look at some. Whatever goes wrong here, the
// call is made exactly once.
#include <fcntl.h>
#include <sys/mman.h>

#include <atomic>
#include <bit>
#include <cstdlib>
#include <unordered_map>

#include "harness/commands/audit/preload/gpu_reader.hpp"
#include "harness/commands/audit/preload/objects.hpp"
#include "harness/commands/audit/preload/sampler.hpp"
#include "harness/commands/audit/preload/shared_state.hpp"

namespace cuconform::preload {
namespace {

using exchange::Message;
using exchange::Order;
using exchange::Region;
using exchange::Wish;

// An optimiser may pass another alpha at every step.
constexpr std::size_t most_scalar_values = 8;

struct Auditor {
  Auditor() {
    const char* text = std::getenv(exchange::variable);
    const std::string_view words = text ? text : "";
    const std::size_t first = words.find(' ');
    const std::size_t last = words.rfind(' ');
    if (first == last) return;
    socket = words.substr(0, first);
    memory_file = words.substr(first + 1, last - first - 1);
    checks_every_call = words.substr(last + 1) == "every";
  }

  // Once the auditor has answered, since only then is the path known to be its own.
  std::byte* memory() {
    const std::scoped_lock lock(state_lock());
    if (mapped) return mapped;
    const int file = open(memory_file.c_str(), O_RDWR | O_CLOEXEC);
    const off_t size = lseek(file, 0, SEEK_END);
    void* const block = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    close(file);
    if (block == MAP_FAILED) throw exchange::Broken();
    madvise(block, size, MADV_DONTDUMP);
    return mapped = static_cast<std::byte*>(block);
  }

  std::string socket;
  std::string memory_file;
  bool checks_every_call = false;
  std::byte* mapped = nullptr;
  Sampler sampler;
};

// Read when the library is loaded, since the program may change its environment.
[[gnu::constructor]] void find_the_auditor() { lasting<Auditor>(); }

struct HostScalar {
  Word parameter;
  Word bytes;
};

struct Tally {
  exchange::Counter* counter = nullptr;
  bool can_be_checked = true;
  Word calls = 0;
  Word checks = 0;
};

// The calls that differ only in the scalars that they point to.
struct Signature {
  Tally& tally_of(const Call& call) {
    std::string values;
    std::string zeros;
    for (const auto [parameter, bytes] : scalars) {
      const std::string_view value(std::bit_cast<const char*>(call.arguments[parameter]), bytes);
      values += value;
      zeros += value.find_first_not_of('\0') == std::string_view::npos ? '0' : '1';
    }
    const bool has_its_own = tallies.size() < most_scalar_values || tallies.contains(values);
    return tallies[has_its_own ? values : zeros];
  }

  std::vector<HostScalar> scalars;
  std::unordered_map<std::string, Tally> tallies;
};
using Signatures = std::unordered_map<std::string, Signature>;

class Interception {
 public:
  Interception(const Binding& function, Frame& frame)
      : frame_(frame),
        call_(function, frame),
        key_(call_.signature()),
        captured_(!call_.arguments.empty() && is_capturing(call_.stream)) {}

  void count_and_check() {
    const auto start = Sampler::Clock::now();
    Wish wish = Wish::count;
    {
      const std::scoped_lock lock(state_lock());
      const auto known = lasting<Signatures>().find(key_);
      Tally unseen;
      Tally& tally = known == lasting<Signatures>().end() ? unseen : known->second.tally_of(call_);
      if (tally.can_be_checked && !captured_)
        wish = auditor_.checks_every_call ? Wish::check_in_full
                                          : auditor_.sampler.wish(tally.calls, tally.checks, start);
      if (tally.counter) count(tally);
      if (tally.counter && wish == Wish::count) return;
    }
    follow_orders(wish);
    const std::scoped_lock lock(state_lock());
    auditor_.sampler.spend(Sampler::Clock::now() - start);
  }

  bool has_called() const { return has_called_; }

 private:
  void count(Tally& tally) {
    tally_ = &tally;
    ++tally.calls;
    ++std::atomic_ref(captured_ ? tally.counter->captured : tally.counter->direct);
  }

  void count_as(Message& order) {
    auto* const counter = reinterpret_cast<exchange::Counter*>(auditor_.memory()) + order.take();
    const bool can_be_checked = order.take() != 0;
    auto scalars = order.take_list<HostScalar>();
    const std::scoped_lock lock(state_lock());
    Signature& signature = lasting<Signatures>()[key_];
    signature.scalars = std::move(scalars);
    Tally& tally = signature.tally_of(call_);
    tally.counter = counter;
    tally.can_be_checked = can_be_checked;
    count(tally);
  }

  void follow_orders(Wish wish) {
    const exchange::Connection connection(auditor_.socket);
    Message opening(wish, tally_ ? Word(tally_->counter - counters()) : exchange::most_signatures);
    call_.describe(opening);
    connection.send(opening);
    const GpuReader reader(call_.stream, call_.context);
    for (;;) {
      Message order = connection.receive();
      switch (order.take<Order>()) {
        case Order::count_as:
          count_as(order);
          break;
        case Order::read: {
          const auto region = order.take<Region>();
          std::string bytes(region.width, '\0');
          const auto reply = reader.read({region}, reinterpret_cast<std::byte*>(bytes.data()));
          connection.send(Message(reply, bytes));
          break;
        }
        case Order::copy:
          connection.send(Message(reader.read(order.take_list<Region>(), auditor_.memory())));
          break;
        case Order::call:
          make_the_call();
          connection.send(Message(frame_.status));
          break;
        case Order::end:
          // A call that cannot be checked after all must not be tried at every turn.
          if (const std::scoped_lock lock(state_lock()); order.take() != 0) ++tally_->checks;
          return;
      }
    }
  }

  void make_the_call() {
    const auto start = Sampler::Clock::now();
    has_called_ = true;
    frame_.forward(call_.function.real, call_.function.wrapped.letters);
    const std::scoped_lock lock(state_lock());
    auditor_.sampler.spend(start - Sampler::Clock::now());
  }

  exchange::Counter* counters() { return reinterpret_cast<exchange::Counter*>(auditor_.memory()); }

  Auditor& auditor_ = lasting<Auditor>();
  Frame& frame_;
  Call call_;
  std::string key_;
  bool captured_;
  Tally* tally_ = nullptr;
  bool has_called_ = false;
};

}  // namespace
}  // namespace cuconform::preload

// Gives the function to jump to, or null if the call has been made.
extern "C" void* cuconform_intercept(cuconform::preload::Frame& frame, unsigned wrapper) {
  using namespace cuconform;
  using namespace cuconform::preload;
  const auto [function, is_inner] = callee_of(wrapper, frame.caller);
  if (is_inner || lasting<Auditor>().socket.empty()) return function->real;
  if (function->wrapped.role != exchange::Role::computes) {
    call_and_follow(*function, frame);
    return nullptr;
  }
  Interception interception(*function, frame);
  try {
    interception.count_and_check();
  } catch (const exchange::Broken&) {  // NOLINT(bugprone-empty-catch): the program goes on alone
  }
  if (*function->wrapped.letters == '\0') return function->real;
  // From here, so that a tail call within the library is not taken for the program's.
  if (!interception.has_called()) frame.forward(function->real, function->wrapped.letters);
  return nullptr;
}

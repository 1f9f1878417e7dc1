#include "harness/commands/audit/options_search.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <mutex>
#include <set>

#include "harness/model/cases/case.hpp"
#include "harness/model/cases/operand_layout.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// How a case's call differs from the program's.
struct Difference {
  // Nothing can be judged unless this is empty.
  std::vector<std::string> grave;
  // A null pointer for memory or the reverse, and operands that are apart in only one of the calls.
  std::vector<std::string> slight;
  const char* objection = nullptr;

  auto weight() const { return std::tuple(objection != nullptr, grave.size(), slight.size()); }
  bool is_none() const { return objection == nullptr && grave.empty() && slight.empty(); }
};

class OptionsSearch {
 public:
  OptionsSearch(const Facts& live, const Symbol& symbol)
      : live_(live), symbol_(symbol), library_(live_calls_of(symbol.function)) {
    for (const auto& [address, keys] : layout_keys_of(symbol))
      layout_keys_.insert({keys.ld, keys.stride});
  }

  Difference difference_of(const CaseId& id) const try {
    if (const char* objection = id.objection()) return {.objection = objection};
    const Record record = Case::plain_record(id, nullptr, std::nullopt);
    const auto call = tested_call_of(record, symbol_);
    if (!call) return {.objection = "its cases first call another routine"};
    const Expectations expected = expectations_of(*call);
    Difference difference;
    for (const auto& [key, value] : live_)
      if (!expected.contains(key) && value != default_of(key) && counts(key))
        difference.grave.push_back(key);
    std::map<Index, Index> addresses;
    for (const auto& [key, argument] : expected)
      if (counts(key)) compare(key, argument, addresses, difference);
    for (const auto& [operand, address] : addresses)
      for (const auto& [other, its_address] : addresses)
        if (other != operand && its_address == address &&
            record.operands[operand].written != Part::none)
          difference.slight.push_back(fmt::format("{}={}", operand, other));
    return difference;
  } catch (const std::exception&) {
    return {.objection = "no case has these options"};
  }

  // Each axis in turn gets its best value, until none can be bettered.
  void descend(CaseId& id, Difference& least) const {
    for (bool has_moved = true; has_moved && !least.is_none();) {
      has_moved = false;
      for (std::size_t position = 0; position < symbol_.axes.size(); ++position) {
        const Axis& axis = *symbol_.axes[position];
        if (!is_tried(axis)) continue;
        for (Index value = 0; value <= axis.highest && !least.is_none(); ++value) {
          if (value == id.at(position)) continue;
          CaseId other = id.with(axis, value);
          Difference difference = difference_of(other);
          if (difference.weight() >= least.weight()) continue;
          id = std::move(other);
          least = std::move(difference);
          has_moved = true;
        }
      }
    }
  }

  // Calls that differ from their start in the same way need the same changes, whatever their sizes.
  std::string kind_of(const CaseId& start, const Difference& difference) const {
    std::string kind = fmt::format("{} {}", symbol_.name(), fmt::join(difference.slight, " "));
    for (std::size_t position = 0; position < symbol_.axes.size(); ++position)
      if (is_tried(*symbol_.axes[position])) kind += fmt::format(" {}", start.at(position));
    for (const std::string& key : difference.grave)
      kind += fmt::format(" {}={}", key, std::min<Index>(live_value(key), 1 << 20));
    return kind;
  }

  CaseId with_options_from(const CaseId& other, CaseId id) const {
    for (std::size_t position = 0; position < symbol_.axes.size(); ++position)
      if (is_tried(*symbol_.axes[position])) id.set(position, other.at(position));
    return id;
  }

  Index live_value(const std::string& key) const {
    const auto found = live_.find(key);
    return found == live_.end() ? default_of(key) : found->second;
  }

 private:
  bool is_tried(const Axis& axis) const {
    static const std::set<const Axis*> of_the_harness{
        &axis::matrix, &axis::scale,   &axis::thin, &axis::interleaved, &axis::plant,
        &axis::mode,   &axis::illegal, &axis::run,  &axis::promise,     &axis::condition};
    return !axis.choices.empty() && !axis.takes_any_number && !of_the_harness.contains(&axis) &&
           std::ranges::count(library_.untried_axes, axis.name) == 0 &&
           std::ranges::count(library_.sharing_axes, axis.name) == 0;
  }

  bool counts(const std::string& key) const {
    return !layout_keys_.contains(key) &&
           std::ranges::none_of(library_.ignored,
                                [&](std::string_view ending) { return key.ends_with(ending); });
  }

  Index default_of(const std::string& key) const {
    const auto found = library_.defaults.find(key);
    return found == library_.defaults.end() ? 0 : found->second;
  }

  void compare(const std::string& key, const Argument& argument, std::map<Index, Index>& addresses,
               Difference& difference) const {
    using Kind = Argument::Kind;
    const Index value = live_value(key);
    bool differs = false;
    if (argument.kind == Kind::null) {
      if (value != 0) difference.slight.push_back(key);
    } else if (argument.kind == Kind::operand || argument.kind == Kind::operand_address) {
      if (value == 0) difference.slight.push_back(key);
      differs = value != 0 && addresses.emplace(argument.value, value).first->second != value;
    } else if (argument.kind == Kind::number) {
      differs = value != std::bit_cast<Index>(argument.number.real());
    } else if (argument.kind < Kind::null) {
      differs = value != argument.value;
    }
    if (differs) difference.grave.push_back(key);
  }

  const Facts& live_;
  const Symbol& symbol_;
  const LiveCalls& library_;
  std::set<std::string> layout_keys_;
};

}  // namespace

CaseId with_the_options_of(const Facts& live, CaseId start) {
  static std::mutex lock;
  static std::map<std::string, CaseId> found_before;

  const OptionsSearch search(live, start.symbol());
  Difference least = search.difference_of(start);
  if (least.is_none()) return start;
  // An objection hides the differences, which tell the kinds apart.
  const std::string kind = least.objection ? "" : search.kind_of(start, least);
  if (const std::scoped_lock held(lock); found_before.contains(kind)) {
    CaseId id = search.with_options_from(found_before.at(kind), start);
    if (const Difference left = search.difference_of(id); !left.objection && left.grave.empty())
      return id;
  }
  search.descend(start, least);
  if (least.objection) throw CannotCheck(least.objection);
  if (!least.grave.empty())
    throw CannotCheck(fmt::format("no case has their value of {}", least.grave[0]));
  if (const std::scoped_lock held(lock); !kind.empty()) found_before.insert_or_assign(kind, start);
  return start;
}

}  // namespace cuconform

#include "harness/execute/handle_state.hpp"

#include <fmt/format.h>

#include <bit>

namespace cuconform {

HandleState::HandleState(const HandleKind& kind, void* handle, AddressOf address_of)
    : settings_(kind.settings), handle_(handle), address_of_(std::move(address_of)) {
  for (std::size_t i = 0; i < settings_.size(); ++i) values_.at(i) = value_of(settings_[i]);
}

// Wide enough for a pointer. An enumerator fills its low half.
Index HandleState::value_of(const HandleSetting& setting) const {
  Index value = 0;
  const std::array arguments{Word{.pointer = handle_}, Word{.pointer = &value}};
  if (void* const get = address_of_(setting.get))
    setting.get.signature->invoke(get, arguments.data());
  return value;
}

void HandleState::check_and_restore(std::string_view routine,
                                    std::vector<Failure>& failures) const {
  for (std::size_t i = 0; i < settings_.size(); ++i) {
    const HandleSetting& setting = settings_[i];
    const Index before = values_.at(i);
    const Index after = value_of(setting);
    if (after == before) continue;
    // A stream's address would make every message another.
    const bool is_a_number = std::max(before, after) < 65536;
    failures.push_back(
        {.check = std::string(handle_state_check),
         .symptoms = {fmt::format("{}{}", symptom::changes, setting.name)},
         .message = fmt::format("{} changed the handle's {}{}", routine, setting.name,
                                is_a_number ? fmt::format(" from {} to {}", before, after) : "")});
    const std::array arguments{Word{.pointer = handle_},
                               Word{before, std::bit_cast<void*>(before)}};
    setting.set.signature->invoke(address_of_(setting.set), arguments.data());
  }
}

}  // namespace cuconform

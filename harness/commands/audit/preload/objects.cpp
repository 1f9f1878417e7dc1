#include "harness/commands/audit/preload/objects.hpp"

#include <algorithm>
#include <bit>
#include <unordered_map>

#include "harness/commands/audit/preload/gpu_reader.hpp"
#include "harness/commands/audit/preload/shared_state.hpp"

namespace cuconform::preload {
namespace {

struct Object {
  std::vector<Setting> settings;
  void* context;
  // Of one in the program's own memory, which the program may overwrite or reuse unseen.
  std::string bytes;

  bool is_still_at(Word address) const {
    return std::memcmp(bytes.data(), std::bit_cast<const void*>(address), bytes.size()) == 0;
  }
};
using Objects = std::unordered_map<Word, Object>;

Word value_at(Word address, Word bytes) {
  Word value = 0;
  std::memcpy(&value, std::bit_cast<const void*>(address), std::min(bytes, Word{sizeof value}));
  return bytes == 4 ? static_cast<std::int32_t>(value) : value;
}

// A setter with three parameters or more names the property by an integer after the object.
bool sets_the_same(const Setting& a, const Setting& b) {
  return a.function == b.function &&
         (a.arguments.size() < 3 || a.function->wrapped.letters[1] != exchange::int32 ||
          a.arguments[1] == b.arguments[1]);
}

class SignatureWriter {
 public:
  void add(const Binding& function, const std::vector<Word>& arguments) {
    put(std::bit_cast<Word>(&function));
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const char letter = function.wrapped.letters[i];
      const Word word = arguments[i];
      // Nothing else tells whether an attribute is an address.
      if (letter == exchange::pointer || (letter == exchange::attribute && word >> 32 != 0))
        put_address(word);
      else if (letter == exchange::stream)
        put(std::min<Word>(word, 3));  // the default streams have the numbers below
      else if (letter != exchange::object && letter != exchange::new_object)
        put(word);
    }
  }
  std::string text() && { return std::move(text_); }

 private:
  void put(Word word) { text_.append(reinterpret_cast<const char*>(&word), sizeof word); }
  void put_address(Word address) {
    addresses_.push_back(address);
    const Word first_alike = std::ranges::find(addresses_, address) - addresses_.begin();
    put(address == 0 ? 0 : first_alike << 8 | (1 + std::countr_zero(address | 16)));
  }

  std::string text_;
  std::vector<Word> addresses_;
};

}  // namespace

Call::Call(const Binding& of, const Frame& frame)
    : function(of), arguments(frame.arguments(of.wrapped.letters)) {
  const auto take_stream = [&](const Binding& from, const std::vector<Word>& words) {
    const std::size_t at = std::string_view(from.wrapped.letters).find(exchange::stream);
    if (at != std::string_view::npos) stream = words[at];
  };
  const auto& objects = lasting<Objects>();
  const std::scoped_lock lock(state_lock());
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    if (function.wrapped.letters[i] != exchange::object) continue;
    const auto found = objects.find(arguments[i]);
    if (found == objects.end() || !found->second.is_still_at(arguments[i])) continue;
    settings[i] = found->second.settings;
    if (i == 0) context = found->second.context;
    for (const Setting& each : settings[i]) take_stream(*each.function, each.arguments);
  }
  take_stream(function, arguments);
}

std::string Call::signature() const {
  SignatureWriter writer;
  writer.add(function, arguments);
  for (const auto& [parameter, list] : settings)
    for (const Setting& each : list) writer.add(*each.function, each.arguments);
  return std::move(writer).text();
}

void Call::describe(exchange::Message& message) const {
  message.put(function.name);
  message.put(function.file);
  message.put(arguments);
  message.put(Word{settings.size()});
  for (const auto& [parameter, list] : settings) {
    message.put(Word{parameter});
    message.put(Word{list.size()});
    for (const Setting& each : list) {
      message.put(each.function->name);
      message.put(each.arguments);
    }
  }
}

void call_and_follow(const Binding& function, Frame& frame) {
  const std::string_view letters = function.wrapped.letters;
  Setting setting{&function, frame.arguments(letters)};
  auto& objects = lasting<Objects>();
  // First, since another thread may get the same address as soon as it is free.
  const Word first = setting.arguments[0];
  if (const std::scoped_lock lock(state_lock());
      function.wrapped.role == exchange::Role::destroys ||
      (objects.contains(first) && !objects.at(first).is_still_at(first)))
    objects.erase(first);
  frame.forward(function.real, letters);
  if (frame.status != 0 || function.wrapped.role == exchange::Role::destroys) return;

  if (function.wrapped.role != exchange::Role::sets) {
    const bool is_new = function.wrapped.role == exchange::Role::creates;
    std::string bytes(std::bit_cast<const char*>(first), is_new ? 0 : setting.arguments[1]);
    Object made{{std::move(setting)}, current_context(), std::move(bytes)};
    const std::scoped_lock lock(state_lock());
    objects[is_new ? value_at(first, sizeof(void*)) : first] = std::move(made);
    return;
  }
  if (const std::size_t at = letters.find(exchange::attribute); at != std::string_view::npos)
    setting.arguments[at] = value_at(setting.arguments[at], setting.arguments[at + 1]);
  const std::scoped_lock lock(state_lock());
  const auto found = objects.find(first);
  if (found == objects.end()) return;
  std::string& bytes = found->second.bytes;
  bytes.assign(std::bit_cast<const char*>(first), bytes.size());
  auto& settings = found->second.settings;
  const auto earlier = std::ranges::find_if(
      settings, [&](const Setting& each) { return sets_the_same(each, setting); });
  (earlier == settings.end() ? settings.emplace_back() : *earlier) = std::move(setting);
}

}  // namespace cuconform::preload

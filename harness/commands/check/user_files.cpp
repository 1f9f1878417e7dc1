#include "harness/commands/check/user_files.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/model/text/names.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

bool is_optional_operand(std::string_view operand) { return operand.ends_with('?'); }

std::vector<std::string_view> spellings_of(std::string_view operand) {
  return split(operand.substr(0, operand.find('?')), '|');
}

// The number of operands if there is none.
std::size_t operand_spelled(std::string_view name, const OperandNames& operands) {
  const auto found = std::ranges::find_if(operands, [&](std::string_view operand) {
    return std::ranges::any_of(spellings_of(operand),
                               [&](std::string_view each) { return same_name(each, name); });
  });
  return found - operands.begin();
}

// A path may have colons too, so the file ends where one exists.
std::optional<UserFile> existing_file_in(const std::string& text) {
  std::error_code no_such_file;
  if (std::filesystem::exists(text, no_such_file)) return UserFile{.path = text};
  for (auto colon = text.find(':'); colon != std::string::npos; colon = text.find(':', colon + 1))
    if (std::filesystem::is_regular_file(text.substr(0, colon), no_such_file))
      return UserFile{.path = text.substr(0, colon), .key = text.substr(colon + 1)};
  return std::nullopt;
}

UserFile file_named_by(const std::string& argument) {
  if (const auto unnamed = existing_file_in(argument)) return *unnamed;
  const std::size_t equals = argument.find('=');
  if (equals == std::string::npos || argument.find('/') < equals) return {.path = argument};
  const std::string rest = argument.substr(equals + 1);
  UserFile file = existing_file_in(rest).value_or(UserFile{.path = rest});
  file.name = trimmed(std::string_view(argument).substr(0, equals));
  return file;
}

// numpy.savez gives these keys to arrays without a name.
bool are_numbered(const std::vector<std::string>& keys) {
  for (std::size_t i = 0; i < keys.size(); ++i)
    if (keys[i] != fmt::format("arr_{}", i)) return false;
  return true;
}

// By the last part of each key, as in "layers.0.up.weight". Nothing if two keys name one operand.
UserFiles operands_among(const UserFile& file, const std::vector<std::string>& keys,
                         const OperandNames& names) {
  std::map<std::size_t, UserFile> by_operand;
  UserFiles found;
  for (const std::string& key : keys) {
    const std::string last = key.substr(key.find_last_of("./") + 1);
    const std::size_t operand = operand_spelled(last, names);
    if (operand == names.size()) {
      if (file.name.empty()) found.passed_over.push_back({"", file.path, key});
    } else if (file.name.empty() || operand == operand_spelled(file.name, names)) {
      if (!by_operand.emplace(operand, UserFile{last, file.path, key}).second) return {};
    }
  }
  for (const auto& [operand, each] : by_operand) found.chosen.push_back(each);
  return found;
}

UserFiles arrays_meant_by(const UserFile& file, const OperandNames& names) {
  std::vector<std::string> keys = keys_in(file.path);
  if (file.key ? std::ranges::count(keys, *file.key) > 0 : keys.size() <= 1) return {{file}};
  if (file.key)
    std::erase_if(keys, [&](const std::string& key) { return !key.starts_with(*file.key + '.'); });
  if (keys.empty()) return {{file}};  // reading it says what is wrong

  UserFiles found;
  if (file.name.empty() && are_numbered(keys))
    for (const std::string& key : keys) found.chosen.push_back({"", file.path, key});
  else
    found = operands_among(file, keys, names);
  if (found.chosen.empty())
    refuse("{}: its keys do not say which array is meant; choose one with FILE:KEY. They are {}",
           file.path, list_of_keys(keys));
  return found;
}

std::optional<std::vector<UserFile>> in_the_form(std::vector<UserFile> files,
                                                 const OperandNames& form) {
  std::vector<int> taken(form.size());
  for (const bool named : {true, false})
    for (UserFile& file : files) {
      if (file.name.empty() == named) continue;
      const std::size_t operand =
          named ? operand_spelled(file.name, form)
                : static_cast<std::size_t>(std::ranges::find(taken, 0) - taken.begin());
      if (operand == form.size() || taken[operand] != 0) return std::nullopt;
      taken[operand] = 1;
      file.name = spellings_of(form[operand])[0];
    }
  for (std::size_t operand = 0; operand < form.size(); ++operand)
    if (taken[operand] == 0 && !is_optional_operand(form[operand])) return std::nullopt;
  return files;
}

}  // namespace

std::string UserFile::text() const { return key ? path + ':' + quoted_key(*key) : path; }

UserFiles find_user_files(const std::vector<std::string>& arguments, const OperandNames& names) {
  UserFiles all;
  for (const std::string& argument : arguments) {
    const UserFiles found = arrays_meant_by(file_named_by(argument), names);
    std::ranges::copy(found.chosen, std::back_inserter(all.chosen));
    std::ranges::copy(found.passed_over, std::back_inserter(all.passed_over));
  }
  return all;
}

std::vector<UserFile> with_names(std::vector<UserFile> files,
                                 const std::vector<OperandNames>& forms, std::string_view what) {
  std::vector<std::string> wanted;
  for (const OperandNames& form : forms) {
    if (auto named = in_the_form(files, form)) return std::move(*named);
    std::vector<std::string> names;
    for (const std::string_view operand : form)
      names.push_back(is_optional_operand(operand) ? fmt::format("[{}]", spellings_of(operand)[0])
                                                   : std::string(spellings_of(operand)[0]));
    wanted.push_back(fmt::format("{}", fmt::join(names, ", ")));
  }
  std::vector<std::string> given(files.size());
  std::ranges::transform(files, given.begin(), [](const UserFile& file) {
    return file.name.empty() ? file.text() : quoted_key(file.name);
  });
  refuse("the {}s must be {}, each once; but they are {}", what, fmt::join(wanted, " or else "),
         fmt::join(given, ", "));
}

}  // namespace cuconform

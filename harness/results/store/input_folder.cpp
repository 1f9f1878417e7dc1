#include "harness/results/store/input_folder.hpp"

#include <fmt/format.h>

#include "harness/platform/toolkit/folders.hpp"
#include "harness/results/files/matrix_file.hpp"

namespace cuconform {
namespace {

constexpr auto inputs_subfolder = "inputs";

// A packed operand's file has the shape (members, cols, rows).
constexpr auto packed_key = "transposed";

StoredOperand load_packed(const std::filesystem::path& file) {
  const Array stack = read_array_file(file, packed_key).values.with_two_axes().transposed();
  if (stack.entries() == 0) throw UsageError(fmt::format("{}: is empty", file.string()));
  const auto packed = std::make_shared<PackedStack>(
      PackedStack::Shape{stack.type, stack.members(), stack.rows(), stack.cols()});
  for (Index member = 0; member < stack.members(); ++member)
    stack.member(member).copy_to(packed->view(member));
  return StoredOperand(packed);
}

void save_packed(const std::filesystem::path& file,
                 const std::shared_ptr<const PackedStack>& stack) {
  const auto [type, members, rows, cols] = stack->shape();
  write_safetensors(
      file, packed_key,
      Array::contiguous(type, {members, cols, rows}, false, {stack, stack->bytes().data()}));
}

Type narrowest_npy_type(const std::vector<Matrix>& members) {
  const bool single = std::ranges::all_of(members, [](const Matrix& a) {
    return std::ranges::all_of(a.parts(), [](double x) { return static_cast<float>(x) == x; });
  });
  const Type real = single ? Type::f32 : Type::f64;
  return members[0].complex() ? complex_of(real) : real;
}

StoredInput load_input(const std::filesystem::path& folder) {
  StoredInput input;
  for (const auto& file : matching(folder, {"*.npy"}))
    input[file.stem()] = read_matrix_file(file).members;
  for (const auto& file : matching(folder, {"*.safetensors"}))
    input[file.stem()] = load_packed(file);
  if (content_name(input) != folder.filename())
    throw UsageError(
        fmt::format("{} no longer holds the input that it is named for; give the "
                    "files to `cuconform check`",
                    folder.string()));
  return input;
}

std::filesystem::path find_input(const std::string& name, const std::vector<std::string>& folders) {
  const std::string place = fmt::format("{}/{}", inputs_subfolder, name);
  // In a run, or in the root or any folder between: ROOT/<gpu>/<driver>/<toolkit>/<time>.
  for (std::string pattern = place; std::ranges::count(pattern, '*') <= 4; pattern.insert(0, "*/"))
    for (const std::string& folder : folders)
      if (const auto found = matching(folder, {pattern}); !found.empty()) return found.front();
  throw UsageError(fmt::format("no run in {} has the input {}; name its run with --inputs RUN",
                               fmt::join(folders, " or "), name));
}

std::string data_named_in(std::string_view id) {
  try {
    return CaseId::parse(id).data();
  } catch (const UsageError&) {
    return "";  // whoever runs the case says what is wrong with it
  }
}

}  // namespace

bool holds_inputs(const std::filesystem::path& folder) { return exists(folder / inputs_subfolder); }

void save_inputs(const std::filesystem::path& folder, const NamedInputs& inputs) {
  for (const auto& [name, input] : inputs) {
    std::error_code reported_by_the_write;
    create_directories(folder / inputs_subfolder / name, reported_by_the_write);
    for (const auto& [operand, members] : input) {
      const std::string file = folder / inputs_subfolder / name / operand;
      if (members.packed)
        save_packed(file + ".safetensors", members.packed);
      else
        write_npy(file + ".npy", narrowest_npy_type(members.plain), members.plain);
    }
  }
}

NamedInputs load_inputs(const std::filesystem::path& folder) {
  NamedInputs inputs;
  for (const auto& each : matching(folder / inputs_subfolder, {"*"}))
    inputs[each.filename()] = load_input(each);
  return inputs;
}

NamedInputs look_up_inputs(const std::vector<std::string>& cases,
                           const std::vector<std::string>& folders, StoredInputs& stored) {
  NamedInputs found;
  for (const std::string& id : cases)
    if (const std::string name = data_named_in(id);
        is_content_name(name) && !stored.contains(name) && !found.contains(name))
      found[name] = load_input(
          find_input(name, folders.empty() ? std::vector<std::string>{"results"} : folders));
  stored.add(found);
  return found;
}

}  // namespace cuconform

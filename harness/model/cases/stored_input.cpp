#include "harness/model/cases/stored_input.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>

#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

constexpr std::string_view content_prefix = "input-";

Matrix read_stored_matrix(const JsonNode& node) {
  const auto rows = node.items();
  if (rows.empty()) node.fail("a matrix must have at least one row");
  Matrix matrix(std::ssize(rows), std::ssize(rows[0].items()), true);
  for (Index i = 0; i < matrix.rows(); ++i) {
    const auto entries = rows[i].items();
    if (std::ssize(entries) != matrix.cols()) rows[i].fail("the rows differ in length");
    for (Index j = 0; j < matrix.cols(); ++j) {
      const auto parts = entries[j].items();
      if (parts.empty() || parts.size() > 2) entries[j].fail("expected a number or [re, im]");
      matrix.set(i, j, {parts[0].number(), parts.size() == 2 ? parts[1].number() : 0});
    }
  }
  return matrix;
}

std::vector<Matrix> read_stored_members(const JsonNode& node) {
  std::vector<Matrix> members;
  for (const JsonNode& member : node.items()) {
    const Matrix& added = members.emplace_back(read_stored_matrix(member));
    if (added.rows() != members[0].rows() || added.cols() != members[0].cols())
      member.fail("the members differ in shape");
  }
  if (members.empty()) node.fail("the list is empty");
  return members;
}

}  // namespace

std::string content_name(const StoredInput& input) {
  std::uint64_t hash = 0;
  const auto add = [&](auto values) {
    hash = XXH3_64bits_withSeed(values.data(), values.size_bytes(), hash);
  };
  for (const auto& [operand, members] : input) {
    if (members.packed) {
      const auto [type, count, rows, cols] = members.packed->shape();
      const std::string head =
          fmt::format("{} {} {} {} {}", operand, name_of(type), count, rows, cols);
      add(std::span(head));
      add(members.packed->bytes());
    }
    for (const Matrix& member : members.plain) {
      const std::string head = fmt::format("{} {} {}", operand, member.rows(), member.cols());
      const Matrix values = as_complex(member);
      add(std::span(head));
      add(std::span(values.parts()));
    }
  }
  return fmt::format("{}{:012x}", content_prefix, hash >> 16);
}

bool is_content_name(std::string_view name) {
  return name.starts_with(content_prefix) && is_plain_name(name);
}

void StoredInputs::add(const JsonNode& data) {
  for (const auto& [name, operands] : data.members()) {
    if (!is_plain_name(name)) operands.fail(plain_name_rule);
    StoredInput input;
    for (const auto& [operand, members] : operands.members())
      input[operand] = read_stored_members(members);
    if (!inputs_.emplace(name, std::move(input)).second)
      operands.fail("another known bug has data of this name");
  }
}

const StoredInput* StoredInputs::find(const CaseId& id) const {
  if (id.data().empty()) return nullptr;
  std::vector<std::string_view> names;
  for (const auto& [name, input] : inputs_) {
    if (name == id.data()) return &input;
    names.emplace_back(name);
  }
  throw UsageError(unknown_name("data", id.data(), names));
}

CaseId StoredInputs::parse_case(std::string_view text) const {
  CaseId id = CaseId::parse(text);
  if (const StoredInput* input = find(id)) {
    const Record record = Case::record(id, input, std::nullopt);
    std::vector<std::string_view> names;
    names.reserve(record.inputs.size());
    for (const InputShape& shape : record.inputs) names.push_back(shape.name);
    for (const auto& [name, members] : *input)
      if (std::ranges::find(names, name) == names.end())
        throw UsageError(unknown_name("operand", name, names));
  }
  return id;
}

}  // namespace cuconform

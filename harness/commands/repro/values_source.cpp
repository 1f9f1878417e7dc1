#include "harness/commands/repro/values_source.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "harness/execute/image.hpp"
#include "harness/results/files/matrix_file.hpp"

namespace cuconform {
namespace {

constexpr Index most_listed_entries = 600;
constexpr Index most_listed_lines = 25;
// Beyond this, the reproducer makes an input itself, if it can.
constexpr Index most_saved_entries = 1 << 17;
constexpr Index most_entries_in_a_report = 36;

Index entries_in(const OperandRecord& operand) {
  return operand.rows * operand.cols * operand.members;
}

bool is_drawn_again(const OperandRecord& operand) {
  return operand.read != Part::none && operand.recipe() && entries_in(operand) > most_saved_entries;
}

bool is_constant(const std::vector<Matrix>& members) {
  const Scalar first = members[0](0);
  const auto same = [](double a, double b) { return a == b && std::signbit(a) == std::signbit(b); };
  return std::ranges::all_of(members, [&](const Matrix& a) {
    for (Index at = 0; at < a.rows() * a.cols(); ++at)
      if (!same(a(at).real(), first.real()) || !same(a(at).imag(), first.imag())) return false;
    return true;
  });
}

// A matrix has a line for each row, and a vector one line.
std::string listed_rows(const std::vector<Matrix>& members, Type type) {
  std::string text;
  for (const Matrix& member : members) {
    const Matrix a = member.cols() == 1 ? apply(Op::transpose, member) : member;
    if (!text.empty() && a.rows() > 1) text += '\n';
    for (Index i = 0; i < a.rows(); ++i) {
      std::vector<std::string> row(a.cols());
      for (Index j = 0; j < a.cols(); ++j) row[j] = literal(a(i, j), type);
      text += wrapped("    ", row, ",");
    }
  }
  return text;
}

std::vector<std::string> layout_fields(const OperandRecord& operand, Index stride) {
  std::vector<std::string> fields;
  const auto field = [&](std::string_view name, const auto& value, const auto& usual) {
    if (value != usual) fields.push_back(fmt::format(".{} = {}", name, value));
  };
  field("rows", operand.rows, operand.is_matrix ? -1 : 1);
  field("cols", operand.cols, operand.is_matrix ? -1 : 1);
  field("ld", operand.ld, operand.is_matrix ? -1 : operand.rows);
  field("members", operand.members, 1);
  if (operand.members > 1) field("stride", stride, operand.ld * operand.cols);
  field("misalignment", operand.misalignment, 0);
  field("reads", name_of(operand.read), "none");
  field("writes", name_of(operand.written), "none");
  field("on_host", operand.on_host, false);
  field("reversed", operand.scattered && operand.members > 1, false);
  if (fields.empty()) fields.emplace_back(".rows = 1");
  return fields;
}

std::string span_source(const OperandRecord& operand) {
  const Span span = operand.span.value_or(Span());
  return fmt::format("{{/*rows=*/{}, /*cols=*/{}, /*ld=*/{}, /*stride=*/{}, /*thin=*/{}{}}}",
                     span.rows, span.cols, span.ld, operand.members > 1 ? span.stride : 0,
                     span.thin, span.triangle == 0 ? "" : fmt::format(", '{}'", span.triangle));
}

std::string addresses_source(const Record& record, const OperandRecord& array) {
  std::vector<std::string_view> names(array.points_to.size());
  std::ranges::transform(array.points_to, names.begin(),
                         [&](std::size_t i) { return record.operands[i].name; });
  return fmt::format("addresses_of({})", fmt::join(names, ", "));
}

std::string recipe_source(const Recipe& recipe, Index members) {
  constexpr std::array draws{"random", "normal",        "integers",
                             "binary", "ones_and_twos", "telescoping"};
  constexpr std::array structures{"general", "hermitian", "definite"};
  return fmt::format(
      "drawn({{.draw = Draw::{}, .rows = {}, .cols = {}, .complex = {},\n"
      "           .structure = Structure::{}, .sums_run_down = {}, .cancels = {},\n"
      "           .seed = {}, .stream = {}U, .first_member = {}}}, /*members=*/{})",
      draws.at(static_cast<std::size_t>(recipe.draw)), recipe.rows, recipe.cols, recipe.complex,
      structures.at(static_cast<std::size_t>(recipe.structure)), recipe.sums_run_down,
      recipe.cancels, recipe.seed, recipe.stream, recipe.first_member, members);
}

// As the routine gets them, and whole where it is given one triangle of a Hermitian matrix.
std::vector<Matrix> rounded_members(const OperandRecord& operand) {
  std::vector<Matrix> members(operand.members);
  for (Index i = 0; i < operand.members; ++i) {
    members[i] = rounded_to(operand.type, operand.values(operand.type, i));
    if (operand.hermitian && operand.read != Part::all)
      members[i] = mirrored(members[i], operand.read);
  }
  return members;
}

}  // namespace

Type saved_type(Type type) {
  return size_of(type) <= 2 && type != Type::f16 ? blas_type_of(type) : type;
}

std::optional<Scalar> only_value_of(const OperandRecord& operand) {
  if (entries_in(operand) == 0 || is_drawn_again(operand)) return std::nullopt;
  const auto members = rounded_members(operand);
  return is_constant(members) ? std::optional(members[0](0)) : std::nullopt;
}

std::string listing_of(const OperandRecord& operand) {
  return entries_in(operand) > most_entries_in_a_report
             ? ""
             : listed_rows(rounded_members(operand), operand.type);
}

std::string values_source(std::string_view name, Type type, const std::vector<Matrix>& members,
                          const std::filesystem::path& folder, bool always_save) {
  const Index entries = std::ssize(members) * members[0].rows() * members[0].cols();
  std::string source;
  if (entries == 0) {
    source = "{}";
  } else if (is_constant(members)) {
    source = fmt::format("every_entry({})", literal(members[0](0), type));
  } else if (entries <= most_listed_entries) {
    const std::string rows = listed_rows(members, type);
    if (std::ranges::count(rows, '\n') <= most_listed_lines) source = "{\n" + rows + "}";
  }
  type = saved_type(type);
  if (source.empty() || always_save) write_npy(folder / fmt::format("{}.npy", name), type, members);
  return source.empty() ? fmt::format("npy<{}>(\"{}.npy\")", cpp_type(type), name) : source;
}

std::string operands_source(const Record& record, const std::filesystem::path& folder) {
  const Image image(record);
  std::string source;
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    const OperandRecord& operand = record.operands[i];
    auto arguments = layout_fields(operand, image.member_stride(i));
    arguments.front().insert(0, "{");
    arguments.back() += '}';
    if (const auto recipe = operand.recipe(); recipe && is_drawn_again(operand))
      arguments.push_back(recipe_source(*recipe, operand.members));
    else if (operand.read != Part::none)
      arguments.push_back(
          values_source(operand.name, operand.type, rounded_members(operand), folder, true));
    if (!operand.points_to.empty()) {
      arguments.back().insert(arguments.back().size() - 1, ", .reads = all");
      arguments.push_back(addresses_source(record, operand));
    }
    if (operand.span) arguments.insert(arguments.begin(), span_source(operand));
    source += wrapped(fmt::format("{0}<{1}> {2}(\"{2}\", ", operand.span ? "Spread" : "Buffer",
                                  cpp_type(operand.type), operand.name),
                      arguments, ");");
  }
  return source;
}

}  // namespace cuconform

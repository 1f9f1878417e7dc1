#include "harness/commands/repro/check_source.hpp"

#include <fmt/format.h>

#include <map>

#include "harness/commands/repro/values_source.hpp"

namespace cuconform {
namespace {

using Node = Expression::Node;

bool is_operator(const Node& node) { return node.name == "product" || node.name == "sum"; }

bool needs_lapack(const Node& node) {
  return node.function != nullptr && node.portable == Portable::no;
}

bool is_relative_to_want(const Check& check) {
  return check.norms.size() == 1 && &check.norms[0].node() == &check.want.node();
}

std::string power_of_two(double value) {
  return value > 0 ? fmt::format("0x1p{}", std::ilogb(value)) : fmt::format("{}", value);
}

std::string limit_source(const Check& check, Type type) {
  return fmt::format(
      "{{.threshold = {}, .unit = {}{}{}}}", check.limit.threshold,
      check.growth == 1 ? "" : fmt::format("{} * ", check.growth),
      power_of_two(check.limit.unit(type)),
      check.least_norm == 0 ? "" : fmt::format(", .least_norm = {}", check.least_norm));
}

// The text of an expression. `shortcut` may give a node's text itself, and must for an operand.
using Shortcut = std::function<std::optional<std::string>(const Expression&)>;
std::string expression_text(const Expression& expression, const Shortcut& shortcut) {
  if (auto text = shortcut(expression)) return *std::move(text);
  const Node& node = expression.node();
  if (!node.function) return node.name.empty() ? literal(node.constant(0)) : std::string(node.name);

  std::vector<std::string> arguments;
  for (const Expression& argument : node.arguments) {
    const std::string text = expression_text(argument, shortcut);
    const bool binds_less = argument.node().name == "sum" || !arguments.empty();
    const bool brackets = node.name == "product" && is_operator(argument.node()) && binds_less;
    arguments.push_back(brackets ? '(' + text + ')' : text);
  }
  if (is_operator(node))
    return fmt::format("{}", fmt::join(arguments, node.name == "sum" ? " + " : " * "));
  return fmt::format("{}({})", node.name, fmt::join(arguments, ", "));
}

class CheckWriter {
 public:
  CheckWriter(const Record& record, std::filesystem::path folder, VariableNames& names)
      : record_(record),
        folder_(std::move(folder)),
        names_(names),
        member_(record.members > 1 ? "i" : "") {
    for (const NamedCheck& each : record.contract.checks) count_uses(each.check);
  }

  std::string write() {
    for (const auto& [name, check] : record_.contract.checks) {
      const auto arguments = arguments_of(check);
      const std::string start =
          fmt::format("expect(\"{}\", {}", name, member_.empty() ? "" : "i, ");
      std::vector<std::string> conditions;
      conditions.reserve(check.only_if_zero.size());
      for (const Expression& condition : check.only_if_zero)
        conditions.push_back(
            (is_operator(condition.node()) ? '(' + source(condition) + ')' : source(condition)) +
            ".integer() == 0");
      if (!conditions.empty()) body_ += fmt::format("if ({})\n", fmt::join(conditions, " && "));
      const std::string statement = wrapped(start, arguments, ");");
      body_ += conditions.empty() ? statement : indented(statement);
    }
    if (member_.empty()) return references_ + body_;
    return fmt::format("{}for (long i = 0; i < {}; ++i) {{\n{}}}\n", references_, record_.members,
                       indented(body_));
  }

 private:
  void count_uses(const Expression& expression) {
    const Node& node = expression.node();
    if (++uses_[&node] > 1 || needs_lapack(node)) return;
    for (const Expression& argument : node.arguments) count_uses(argument);
  }

  void count_uses(const Check& check) {
    count_uses(check.got);
    if (check.kind != Check::Kind::orthogonal) count_uses(check.want);
    if (!is_relative_to_want(check))
      for (const Expression& factor : check.norms) count_uses(factor);
    if (check.alternative) count_uses(*check.alternative);
  }

  std::string operand_source(OperandState state) const {
    const OperandRecord& operand = record_.operands[state.operand];
    return fmt::format("{}.{}({})", operand.name, state.before_the_call ? "before" : "after",
                       operand.members > 1 ? member_ : "");
  }

  // Of its first operand, to name a variable by.
  std::string_view subject_of(const Node& node) const {
    if (node.leaf) return record_.operands[node.leaf->operand].name;
    return node.arguments.empty() ? "" : subject_of(node.arguments[0].node());
  }

  std::string from_lapack(const Expression& expression) {
    std::vector<Matrix> members;
    for (Index member = 0; member < record_.members; ++member) {
      Evaluator evaluate([&](OperandState state) {
        if (!state.before_the_call)
          throw std::logic_error(
              fmt::format("reference/portable lacks {}", expression.node().name));
        const OperandRecord& operand = record_.operands[state.operand];
        return rounded_to(operand.type, operand.values(operand.type, member % operand.members),
                          operand.read);
      });
      members.push_back(evaluate(expression));
    }
    const std::string name = names_.claim(fmt::format("lapack_{}", expression.node().name));
    const Type type = members[0].complex() ? Type::c64 : Type::f64;
    references_ +=
        fmt::format("const Stack {}{{/*rows=*/{}, /*cols=*/{}, {}}};\n", name, members[0].rows(),
                    members[0].cols(), values_source(name, type, members, folder_, false));
    return fmt::format("{}[{}]", name, member_.empty() ? "0" : member_);
  }

  // A part that is used twice becomes a variable.
  std::string source(const Expression& expression) {
    const Node& node = expression.node();
    if (node.leaf) return operand_source(*node.leaf);
    if (known_.contains(&node)) return known_[&node];
    if (needs_lapack(node)) return known_[&node] = from_lapack(expression);
    std::string text = expression_text(expression, [&](const Expression& part) {
      return &part.node() == &node ? std::nullopt : std::optional(source(part));
    });
    if (node.function == nullptr || uses_[&node] < 2) return text;
    known_[&node] = names_.claim(fmt::format("{}_{}", node.name, subject_of(node)));
    body_ += fmt::format("const Matrix {} ={}{};\n", known_[&node],
                         text.size() > 50 ? "\n    " : " ", text);
    return known_[&node];
  }

  // As a function of a map over its operands, so that it can be taken over magnitudes too.
  std::string sum_source(const Expression& sum) {
    const std::string name = names_.claim("sum");
    const auto through_the_map = [&](const Expression& part) -> std::optional<std::string> {
      const auto leaf = part.node().leaf;
      return leaf ? std::optional(fmt::format("of({})", operand_source(*leaf))) : std::nullopt;
    };
    std::string text = expression_text(sum, through_the_map);
    if (const std::size_t plus = text.find(" + "); plus != std::string::npos)
      text.replace(plus, 3, " +\n         ");
    body_ += fmt::format("const auto {} = [&](auto of) {{\n  return {};\n}};\n", name, text);
    return name;
  }

  // The function's name first.
  std::vector<std::string> call_of(const Check& check) {
    const Type type = check.precision.value_or(record_.type);
    const std::string got = source(check.got);
    switch (check.kind) {
      case Check::Kind::equal:
        return {"equal", got, source(check.want)};
      case Check::Kind::one_of:
        return {"one_of", got, source(check.want)};
      case Check::Kind::at_most:
        return {"at_most", got, source(check.want)};
      case Check::Kind::at_least:
        return {"at_least", got, source(check.want)};
      case Check::Kind::positive:
        return {"positive", got};
      case Check::Kind::ordered:
        return {check.want.node().constant.integer() > 0 ? "ascending" : "descending", got};
      case Check::Kind::orthogonal:
        return {"orthogonal", got, limit_source(check, type)};
      case Check::Kind::near_each:
        return {"near_each",
                got,
                sum_source(check.want),
                limit_source(check, type),
                "/*smallest=*/" + power_of_two(check.underflow_level(type)),
                "/*exact_up_to=*/" + power_of_two(check.largest_exact(type)) +
                    (check.rounding == 0 ? "" : ", /*rounding=*/" + power_of_two(check.rounding))};
      case Check::Kind::near:
        break;
    }
    std::vector<std::string> call{"near", got, source(check.want), limit_source(check, type)};
    if (is_relative_to_want(check)) return call;
    std::vector<std::string> factors(check.norms.size());
    std::ranges::transform(check.norms, factors.begin(),
                           [&](const Expression& x) { return source(x); });
    call.push_back(fmt::format("/*factors=*/{{{}}}", fmt::join(factors, ", ")));
    return call;
  }

  // The call in pieces, between which a line may break.
  std::vector<std::string> arguments_of(const Check& check) {
    std::vector<std::string> pieces = call_of(check);
    pieces[1].insert(0, pieces[0] + '(');
    pieces.erase(pieces.begin());
    pieces.back() += ')';
    if (!check.alternative) return pieces;
    std::ranges::copy(arguments_of(*check.alternative), std::back_inserter(pieces));
    pieces.front().insert(0, "either(");
    pieces.back() += ')';
    return pieces;
  }

  const Record& record_;
  std::filesystem::path folder_;
  VariableNames& names_;
  std::string member_;  // the loop's variable, if there is a loop
  std::map<const Node*, int> uses_;
  std::map<const Node*, std::string> known_;
  std::string references_;
  std::string body_;
};

}  // namespace

std::string checks_source(const Record& record, const std::filesystem::path& folder,
                          VariableNames& names) {
  return CheckWriter(record, folder, names).write();
}

}  // namespace cuconform

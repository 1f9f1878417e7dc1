#include "reference/expression.hpp"

#include <algorithm>

namespace cuconform {

Expression::Expression(std::string_view name, std::vector<Expression> arguments, Function function,
                       Portable portable)
    : node_(std::make_shared<Node>(Node{name, std::move(arguments), function, portable})) {}

Expression::Expression(OperandState leaf)
    : node_(std::make_shared<Node>(Node{.name = "operand", .leaf = leaf})) {}

Expression::Expression(Matrix constant, std::string_view name)
    : node_(std::make_shared<Node>(Node{.name = name, .constant = std::move(constant)})) {}

bool Expression::reads(OperandState state) const {
  return node_->leaf == state || std::ranges::any_of(node_->arguments, [&](const Expression& each) {
           return each.reads(state);
         });
}

const Matrix& Evaluator::operator()(const Expression& expression) {
  const Expression::Node& node = expression.node();
  if (!node.leaf && !node.function) return node.constant;
  for (const auto& [known, value] : known_)
    if (known == &node || (node.leaf && known->leaf == node.leaf)) return value;

  std::vector<std::reference_wrapper<const Matrix>> values;
  values.reserve(node.arguments.size());
  for (const Expression& argument : node.arguments) values.emplace_back((*this)(argument));
  return known_.emplace_back(&node, node.leaf ? load_(*node.leaf) : node.function(values)).second;
}

}  // namespace cuconform

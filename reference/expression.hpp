// What a check compares, kept as data: a tree of named functions over the operands of a call.
#pragma once

#include <concepts>
#include <deque>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include "reference/matrix.hpp"

namespace cuconform {

struct OperandState {
  std::size_t operand;
  bool before_the_call;

  bool operator==(const OperandState&) const = default;
};

// Whether reference/portable or matrix.hpp has a function of the node's name, for a reproducer to
// call. If not, the reproducer lists its values, so it must depend on the inputs alone.
enum class Portable { no, yes };

class Expression {
 public:
  using Values = std::span<const std::reference_wrapper<const Matrix>>;
  using Function = Matrix (*)(Values);
  struct Node;

  Expression(std::string_view name, std::vector<Expression> arguments, Function function,
             Portable portable = Portable::no);
  explicit Expression(OperandState leaf);
  template <std::integral Integer>
  Expression(Integer constant) : Expression(Matrix::scalar(static_cast<double>(constant))) {}
  // An option is a constant with a name, which a reproducer shows in place of the number.
  explicit Expression(Matrix constant, std::string_view name = "");

  const Node& node() const { return *node_; }
  bool reads(OperandState state) const;

 private:
  std::shared_ptr<const Node> node_;
};

struct Expression::Node {
  std::string_view name;
  std::vector<Expression> arguments;
  Function function = nullptr;
  Portable portable = Portable::no;
  std::optional<OperandState> leaf;
  Matrix constant;
};

// Evaluates expressions for one member of a batch, each shared part once.
class Evaluator {
 public:
  using Loader = std::function<Matrix(OperandState)>;
  explicit Evaluator(Loader load) : load_(std::move(load)) {}

  const Matrix& operator()(const Expression& expression);
  const Matrix& load(OperandState state) { return (*this)(leaves_.emplace_back(state)); }

 private:
  Loader load_;
  std::vector<Expression> leaves_;
  std::deque<std::pair<const Expression::Node*, Matrix>> known_;
};

}  // namespace cuconform

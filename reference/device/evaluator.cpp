#include "reference/device/evaluator.hpp"

#include "reference/portable/entrywise.hpp"

namespace cuconform {
namespace {

using kernels::Formula;
using kernels::Pattern;
using kernels::Total;

class DeviceCall {
 public:
  DeviceCall(DeviceAlgebra& its_algebra, std::vector<DeviceMatrix> values)
      : algebra(its_algebra), values_(std::move(values)) {}

  const DeviceMatrix& operator[](std::size_t position) const { return values_.at(position); }
  // Of an argument that decides a shape or a formula, and so must be known beforehand.
  double number(std::size_t position) const {
    if (values_.at(position).data) throw NeedsTheHost("an argument that depends on an operand");
    return values_.at(position).constant;
  }
  Index integer(std::size_t position) const { return static_cast<Index>(number(position)); }

  DeviceMatrix each(Formula formula, double x = 0, double y = 0) const {
    return algebra.entrywise(formula, values_[0], x, y);
  }
  DeviceMatrix triangle(Part uplo) const {
    const DeviceMatrix& a = values_[0];
    return (a.part == Part::all || a.part == uplo ? a : each(Formula::copy)).only(uplo);
  }
  DeviceMatrix inside(Index row, Index col, Index rows, Index cols) const {
    const DeviceMatrix& a = values_[0];
    if (std::min({row, col, rows, cols}) < 0 || row + rows > a.rows || col + cols > a.cols)
      throw NeedsTheHost("a submatrix that reaches outside");
    return algebra.submatrix(a, row, col, rows, cols);
  }
  DeviceMatrix mirrored(Pattern pattern) const {
    const DeviceMatrix& a = values_[0];
    const DeviceMatrix turned = pattern == Pattern::hermitian_from ? a.adjoint() : a.transposed();
    const bool is_lower = static_cast<Part>(integer(1)) == Part::lower;
    return algebra.arranged(pattern, is_lower ? a : turned, a.rows, a.cols);
  }
  // For the factors of LU.
  void require_full_elimination() const {
    if (integer(1) != 0) throw NeedsTheHost("an elimination that stopped early");
  }
  DeviceMatrix zero_if_all_are(const DeviceMatrix& a) const {
    return algebra.entrywise(Formula::nan_unless_zero, algebra.largest_modulus(a));
  }

  DeviceAlgebra& algebra;

 private:
  std::vector<DeviceMatrix> values_;
};

// A matrix whose diagonal dominates its columns is definite (Gershgorin).
DeviceMatrix infos_if_dominant(const DeviceCall& f) {
  DeviceAlgebra& algebra = f.algebra;
  const double shrunk = 1 - f.number(1) * static_cast<double>(f[0].rows);
  const DeviceMatrix room = algebra.entrywise(
      Formula::difference,
      algebra.entrywise(Formula::product, f[0].diagonal(), DeviceMatrix::filled(1 + shrunk)),
      algebra.column_totals(Total::sum_of_moduli, f[0]).transposed());
  return f.zero_if_all_are(algebra.entrywise(Formula::is_not_positive, room));
}

DeviceMatrix info_if_regular(const DeviceCall& f) {
  DeviceAlgebra& algebra = f.algebra;
  const auto has_no_zero = [&](const DeviceMatrix& a) {
    return f.zero_if_all_are(algebra.entrywise(Formula::is_zero, a));
  };
  const DeviceMatrix columns = algebra.column_totals(Total::largest_modulus, f[0]);
  return algebra.entrywise(Formula::sum, has_no_zero(columns), has_no_zero(f[1].diagonal()));
}

// By the names of their namesakes on the host.
const std::map<std::string_view, DeviceMatrix (*)(const DeviceCall&)>& device_functions() {
  using F = const DeviceCall&;
  using portable::gelu_cubic;
  using portable::gelu_factor;
  static const std::map<std::string_view, DeviceMatrix (*)(F)> functions{
      {"product", [](F f) { return f.algebra.product(f[0], f[1]); }},
      {"sum", [](F f) { return f.algebra.entrywise(Formula::sum, f[0], f[1]); }},
      {"times", [](F f) { return f.algebra.entrywise(Formula::product, f[1], f[0]); }},
      {"each_times", [](F f) { return f.algebra.entrywise(Formula::product, f[0], f[1]); }},
      {"scale_columns",
       [](F f) {
         return f.algebra.entrywise(Formula::product, f.inside(0, 0, f[0].rows, f[1].rows),
                                    f[1].transposed());
       }},
      {"over_column_norms",
       [](F f) {
         return f.algebra.entrywise(Formula::quotient, f[0],
                                    f.algebra.column_totals(Total::sum_of_moduli, f[1]));
       }},
      {"real_part", [](F f) { return f.each(Formula::real_part); }},
      {"relu", [](F f) { return f.each(Formula::at_least, 0); }},
      {"gelu", [](F f) { return f.each(Formula::gelu, gelu_factor, gelu_cubic); }},
      {"gelu_slope", [](F f) { return f.each(Formula::gelu_slope, gelu_factor, gelu_cubic); }},
      {"saturated", [](F f) { return f.each(Formula::saturated, f.number(1), f.number(2)); }},
      {"largest_of", [](F f) { return f.algebra.largest_modulus(f[0]); }},

      {"ones", [](F f) { return DeviceMatrix::filled(1, f.integer(0), f.integer(1)); }},
      {"identity", [](F f) { return f.algebra.identity(f.integer(0), f.integer(0)); }},
      {"transpose", [](F f) { return f[0].transposed(); }},
      {"adjoint", [](F f) { return f[0].adjoint(); }},
      {"diagonal_of", [](F f) { return f[0].diagonal(); }},
      {"triangle", [](F f) { return f.triangle(static_cast<Part>(f.integer(1))); }},
      {"first_columns", [](F f) { return f.inside(0, 0, f[0].rows, f.integer(1)); }},
      {"first_rows", [](F f) { return f.inside(0, 0, f.integer(1), f[0].cols); }},
      {"submatrix",
       [](F f) { return f.inside(f.integer(1), f.integer(2), f.integer(3), f.integer(4)); }},
      {"hermitian_from", [](F f) { return f.mirrored(Pattern::hermitian_from); }},
      {"symmetric_from", [](F f) { return f.mirrored(Pattern::symmetric_from); }},
      {"with_unit_diagonal",
       [](F f) {
         return f.algebra.arranged(Pattern::with_unit_diagonal, f[0], f[0].rows, f[0].cols);
       }},
      {"in_blocks",
       [](F f) {
         return f.algebra.arranged(Pattern::in_blocks, f[0], f.integer(1), f.integer(2),
                                   f.integer(3), f.integer(4));
       }},
      {"dealt_to_columns",
       [](F f) {
         return f.algebra.arranged(Pattern::dealt_to_columns, f[0], f[0].rows, f.integer(1));
       }},
      {"from_bits",
       [](F f) { return f.algebra.arranged(Pattern::from_bits, f[0], f.integer(1), f[0].cols); }},

      {"unit_lower_factor",
       [](F f) {
         f.require_full_elimination();
         return f.algebra.unit_lower_factor(f[0]);
       }},
      {"upper_factor",
       [](F f) {
         f.require_full_elimination();
         return f.algebra.submatrix(f.triangle(Part::upper), 0, 0, std::min(f[0].rows, f[0].cols),
                                    f[0].cols);
       }},
      {"swap_rows", [](F f) { return f.algebra.swap_rows(f[0], f[1]); }},
      {"q_factor", [](F f) { return f.algebra.q_factor(f[0], f[1]); }},
      {"cholesky_infos", infos_if_dominant},
      {"lu_info", info_if_regular},
  };
  return functions;
}

}  // namespace

DeviceMatrix DeviceEvaluator::operator()(const Expression& expression) {
  const Expression::Node& node = expression.node();
  if (node.leaf) return load_(*node.leaf);
  if (!node.function) {
    if (node.constant.parts().size() != 1) throw NeedsTheHost("a constant matrix");
    return DeviceMatrix::filled(node.constant(0).real());
  }
  if (const auto& [grid, memory] = known_[&node]; !memory.expired()) return {grid, memory.lock()};

  const auto function = device_functions().find(node.name);
  if (function == device_functions().end()) throw NeedsTheHost(std::string(node.name));
  std::vector<DeviceMatrix> values;
  values.reserve(node.arguments.size());
  for (const Expression& argument : node.arguments) values.push_back((*this)(argument));
  DeviceMatrix value = function->second({algebra_, std::move(values)});
  known_[&node] = {value, value.memory};
  return value;
}

}  // namespace cuconform

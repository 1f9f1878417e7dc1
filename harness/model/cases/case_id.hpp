#pragma once

#include "harness/model/cases/catalog.hpp"

namespace cuconform {

// A symbol and a value for each of its axes: `symbol/n=17,matrix=ones`.
class CaseId {
 public:
  // Every axis at its default; the sizes are still to be set.
  explicit CaseId(const Symbol& symbol);
  // Takes axes in any order and letter case. Throws UsageError.
  static CaseId parse(std::string_view text);

  const Symbol& symbol() const { return *symbol_; }
  // The name of stored input that replaces the generated one, or empty.
  const std::string& data() const { return data_; }
  void set_data(std::string name) { data_ = std::move(name); }
  Index at(std::size_t position) const { return values_[position]; }
  void set(std::size_t position, Index value) { values_[position] = value; }
  bool has(const Axis& axis) const;
  // The same case but for this axis, which the symbol need not have.
  CaseId with(const Axis& axis, Index value) const;
  // Sets the axes of a list such as "n=17,uplo=U", and says which those were. Throws UsageError.
  std::vector<const Axis*> set_axes(std::string_view list);

  // An axis that the symbol lacks reads as its default.
  Index value(const Axis& axis) const;
  template <class Value>
  Value operator[](const AxisOf<Value>& axis) const {
    return static_cast<Value>(value(axis));
  }

  Type type() const;

  // Why this is no valid case; nullptr if it is one.
  const char* objection() const;
  std::string text() const;
  // Orders cases from small to large, so that a finding can show its smallest.
  double size() const;
  // The largest of its sizes, without the batch. It is 0 for a symbol that has none.
  Index longest_size() const;

 private:
  const Symbol* symbol_;
  std::vector<Index> values_;
  std::string data_;
};

}  // namespace cuconform

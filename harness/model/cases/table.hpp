#pragma once

#include <functional>

#include "harness/model/cases/case_id.hpp"
#include "harness/model/cases/value_list.hpp"
#include "harness/model/cases/variety.hpp"

namespace cuconform {

enum class Tier { quick, nightly, large, timing, production };
inline const std::vector<std::string_view> tier_names{"quick", "nightly", "large", "timing",
                                                      "production"};

// The nightly tier includes the quick one; the others stand alone.
inline bool tier_includes(Tier run, Tier row) {
  return run == row || (run == Tier::nightly && row == Tier::quick);
}

inline constexpr Index most_cases_in_a_table = 50'000'000;

// A row of a table, for one symbol: the product of its axes, or a sample of it.
class Row {
 public:
  Row(Tier tier, const Symbol& symbol, const JsonNode& node, const NamedLists& lists);

  Tier tier() const { return tier_; }
  const Symbol& symbol() const { return *symbol_; }
  Index size() const { return size_; }
  bool follows_the_seed() const { return follows_the_seed_; }
  // Its cases are not run, but shown to the library's heuristic, to find some for each kernel.
  bool has_candidates() const { return has_candidates_; }
  // Its cases are the timing points of its tier.
  bool is_timed() const { return is_timed_; }
  // It takes the axes that it does not name from the ordinary calls of other rows.
  bool borrows() const { return borrows_; }
  // Keeps those of these rows that are in its tier and have cases of their own.
  void borrow_from(const std::vector<const Row*>& rows);
  // Combinations that are outside the symbol's contract are left out.
  void for_each_case(Index seed_shift, const std::function<void(const CaseId&)>& visit,
                     Index most = most_cases_in_a_table) const;

 private:
  struct Column {
    std::vector<std::size_t> axes;  // several for a key such as "m,n"
    ValueList values;
  };
  struct Bounds {
    double from = 0;
    double to = HUGE_VAL;
  };
  void read_bounds(const JsonNode& node);
  void read_options(const JsonNode& node);
  std::uint64_t key_for(Index seed_shift) const;
  void set_columns(CaseId& id, Index combination) const;
  CaseId case_at(Index position, std::uint64_t key) const;
  std::optional<CaseId> borrowed_case(Index position, Index seed_shift, Variety& so_far) const;
  bool is_within_bounds(const CaseId& id) const;
  void add_column(std::string_view key, const JsonNode& values, const NamedLists& lists);

  Tier tier_;
  const Symbol* symbol_;
  std::vector<Column> columns_;
  Index combinations_ = 1;
  Index size_ = 0;
  Bounds volume_;
  Bounds area_;
  Bounds length_;
  bool follows_the_seed_ = false;
  bool has_candidates_ = false;
  bool is_timed_ = false;
  bool borrows_ = false;
  bool lends_ = true;
  std::vector<const Row*> lenders_;  // each as many times as its weight
};

// Gives each row that borrows its lenders. The rows must then stay where they are.
void lend_among(std::vector<Row>& rows);

// The symbols that a glob, or a list of them, names.
std::vector<const Symbol*> symbols_in(const JsonNode& globs);

// Only the rows that are wanted are read to the end. Throws UsageError.
using RowIsWanted = std::function<bool(Tier, const Symbol&)>;
std::vector<Row> read_table(const JsonNode& table, const NamedLists& shared_lists,
                            const RowIsWanted& wanted);

}  // namespace cuconform

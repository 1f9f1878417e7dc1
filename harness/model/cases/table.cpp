#include "harness/model/cases/table.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <algorithm>
#include <bit>
#include <map>
#include <set>

#include "harness/model/cases/heuristic.hpp"
#include "harness/model/cases/routine_name.hpp"
#include "harness/model/text/names.hpp"
#include "harness/model/variations/variations.hpp"

namespace cuconform {
namespace {

// A fixed permutation of 0 to count - 1 that needs no memory: a Feistel network over the next
// power of four, applied again until the value is in range.
Index shuffled(Index position, Index count, std::uint64_t key) {
  const auto half = (std::bit_width(static_cast<std::uint64_t>(count)) + 1) / 2;
  const std::uint64_t mask = (std::uint64_t{1} << half) - 1;
  auto value = static_cast<std::uint64_t>(position);
  do {
    for (std::uint64_t round = 0; round < 4; ++round) {
      const std::uint64_t low = value & mask;
      value = (low << half) | (((value >> half) ^ Random(key, round, low).bits()) & mask);
    }
  } while (value >= static_cast<std::uint64_t>(count));
  return static_cast<Index>(value);
}

// A row lends in proportion to its cases, but a long sweep must not crowd out the rare options.
constexpr Index most_weight_of_a_lender = 48;
constexpr Index tries_to_borrow = 64;
constexpr Index candidates_for_variety = 12;
// A row with no more combinations than this seeks variety for each of them by itself.
constexpr Index few_combinations = 4;

const std::vector<std::string_view> options_of_a_row{"symbols", "sample", "except",      "random",
                                                     "volume",  "area",   "each_kernel", "timed",
                                                     "count",   "borrow", "length",      "lend"};

bool names_axes(std::string_view key) {
  return std::ranges::none_of(options_of_a_row, [&](auto name) { return same_name(key, name); });
}

// An axis that only some of a row's symbols have is for those; one that none has is a mistake.
void require_known_axes(const JsonNode& row, const std::vector<const Symbol*>& symbols) {
  std::vector<const Axis*> axes;
  std::vector<std::string_view> names = options_of_a_row;
  for (const Symbol* symbol : symbols)
    for (const Axis* axis : symbol->axes) {
      if (std::ranges::find(axes, axis) != axes.end()) continue;
      axes.push_back(axis);
      if (std::ranges::find(names, axis->name) == names.end()) names.push_back(axis->name);
    }
  for (const auto& [key, values] : row.members()) {
    if (split(key, ',').empty()) row.fail("an axis has no name");
    for (const std::string_view name : split(key, ','))
      row.here([&] { position_of("axis", name, names); });
  }
}

// Every spelling of each; "@name" stands for a list of them.
std::set<const Symbol*> routines_in(const std::vector<JsonNode>& globs, const NamedLists& lists) {
  std::set<const Symbol*> symbols;
  for (const JsonNode& glob : globs) {
    const std::string text = glob.text();
    const auto list = std::ranges::find_if(
        lists, [&](const auto& each) { return same_name('@' + each.first, text); });
    if (list != lists.end())
      symbols.merge(routines_in(list->second.items(), {}));
    else
      std::ranges::copy(glob.here([&] { return spellings_of(text); }),
                        std::inserter(symbols, symbols.end()));
  }
  return symbols;
}

// As a table, a workload has its calls in the default tier.
std::vector<JsonNode> rows_of_tier(const JsonNode& table, Tier tier) {
  std::vector<JsonNode> rows = table.items_at(tier_names[static_cast<std::size_t>(tier)]);
  if (tier == Tier::quick) std::ranges::move(table.items_at("calls"), std::back_inserter(rows));
  return rows;
}

}  // namespace

std::vector<const Symbol*> symbols_in(const JsonNode& globs) {
  std::vector<const Symbol*> symbols;
  for (const JsonNode& glob : globs.items())
    for (const Symbol* symbol : glob.here([text = glob.text()] { return symbols_matching(text); }))
      if (std::ranges::find(symbols, symbol) == symbols.end()) symbols.push_back(symbol);
  if (symbols.empty()) globs.fail("the list is empty");
  return symbols;
}

Row::Row(Tier tier, const Symbol& symbol, const JsonNode& node, const NamedLists& lists)
    : tier_(tier), symbol_(&symbol) {
  for (const auto& [key, values] : node.members())
    if (names_axes(key)) add_column(key, values, lists);
  read_options(node);
  read_bounds(node);

  for (std::size_t position = 0; position < symbol.axes.size(); ++position) {
    const Axis& axis = *symbol.axes[position];
    const auto times = std::ranges::count_if(columns_, [&](const Column& column) {
      return std::ranges::count(column.axes, position) > 0;
    });
    if (times > 1) node.fail(fmt::format("{} is given twice", axis.name));
    if (times == 0 && !axis.default_value && !borrows_)
      node.fail(fmt::format("{} needs a value for {}", symbol.name(), axis.name));
  }
  // The same row gives the same sample however its keys are ordered.
  std::ranges::sort(columns_, {},
                    [](const Column& column) { return std::ranges::min(column.axes); });
}

void Row::read_bounds(const JsonNode& node) {
  for (const auto& [key, bounds] :
       {std::pair("volume", &volume_), {"area", &area_}, {"length", &length_}}) {
    const auto range = node.find(key);
    if (!range) continue;
    range->allow_keys({"from", "to"});
    if (const auto from = range->find("from")) bounds->from = from->number();
    if (const auto to = range->find("to")) bounds->to = to->number();
    if (bounds->to < bounds->from) range->fail("a range needs from <= to");
  }
}

void Row::read_options(const JsonNode& node) {
  const auto is_set = [&](std::string_view key) {
    const auto flag = node.find(key);
    return flag && flag->boolean();
  };
  borrows_ = is_set("borrow");
  lends_ = !borrows_ && (!node.find("lend") || is_set("lend"));
  size_ = combinations_;
  follows_the_seed_ = node.find("random").has_value();
  if (follows_the_seed_ && node.find("sample")) node.fail("give a row either sample or random");
  if (const auto sample = node.find(follows_the_seed_ ? "random" : "sample")) {
    if (sample->integer() < 1) sample->fail("a sample needs at least 1 case");
    size_ = borrows_ ? sample->integer() : std::min(size_, sample->integer());
  }
  has_candidates_ = is_set("each_kernel");
  is_timed_ = is_set("timed");
  if (borrows_ && (has_candidates_ || is_timed_))
    node.fail("a row that borrows cannot have each_kernel or timed");
  if (has_candidates_ && !heuristic_of(*symbol_))
    node.fail(fmt::format("each_kernel cannot be used with {}, which has no heuristic to ask",
                          symbol_->name()));
  if (is_timed_ && (has_candidates_ || follows_the_seed_))
    node.fail(
        "a timed row must have the same cases in every run, so it cannot have each_kernel or "
        "random");
}

bool Row::is_within_bounds(const CaseId& id) const {
  const auto is_open = [](Bounds bounds) { return bounds.from == 0 && std::isinf(bounds.to); };
  if (is_open(volume_) && is_open(area_) && is_open(length_)) return true;
  std::vector<double> sizes;
  for (const Axis* size : symbol_->sizes()) sizes.push_back(static_cast<double>(id.value(*size)));
  std::ranges::sort(sizes, std::greater());
  const double length =
      std::max(sizes.empty() ? length_.from : sizes[0], static_cast<double>(id[axis::batch]));
  if (length < length_.from || length > length_.to) return false;
  // A routine with one size takes a square matrix.
  if (sizes.size() == 1) sizes.push_back(sizes[0]);
  const auto holds = [&](Bounds bounds, std::size_t count) {
    auto product = static_cast<double>(id[axis::batch]);
    for (std::size_t i = 0; i < std::min(count, sizes.size()); ++i) product *= sizes[i];
    return bounds.from <= product && product <= bounds.to;
  };
  return holds(volume_, sizes.size()) && holds(area_, 2);
}

void Row::add_column(std::string_view key, const JsonNode& values, const NamedLists& lists) {
  std::vector<std::size_t> axes;
  std::optional<ValueList> list;
  for (const std::string_view name : split(key, ',')) {
    const auto position = symbol_->find_axis(name);
    if (!position) continue;
    const Axis& axis = *symbol_->axes[*position];
    if (!axes.empty() && axis.choices != symbol_->axes[axes[0]]->choices)
      values.fail("axes that share a key must take the same values");
    axes.push_back(*position);
    list.emplace(axis, values, lists);
  }
  if (!list) return;
  if (__builtin_mul_overflow(combinations_, list->size(), &combinations_))
    values.fail(
        fmt::format("the row has too many combinations even to sample; the limit is {} cases",
                    most_cases_in_a_table));
  columns_.push_back({std::move(axes), *std::move(list)});
}

std::uint64_t Row::key_for(Index seed_shift) const {
  const std::string_view name = symbol_->function.name;
  return XXH3_64bits_withSeed(name.data(), name.size(), follows_the_seed_ ? seed_shift : 0);
}

void Row::set_columns(CaseId& id, Index combination) const {
  for (const Column& column : columns_) {
    for (const std::size_t axis : column.axes)
      id.set(axis, column.values[combination % column.values.size()]);
    combination /= column.values.size();
  }
}

CaseId Row::case_at(Index position, std::uint64_t key) const {
  CaseId id(*symbol_);
  set_columns(id, size_ == combinations_ ? position : shuffled(position, combinations_, key));
  return id;
}

// Two cases in three are the most novel of several. That favours many options at once, which the
// third does not.
std::optional<CaseId> Row::borrowed_case(Index position, Index seed_shift, Variety& so_far) const {
  if (lenders_.empty()) return std::nullopt;
  CaseId own(*symbol_);
  const std::uint64_t key = key_for(seed_shift);
  const Index combination = shuffled(position % combinations_, combinations_, key);
  set_columns(own, combination);
  const std::string text = own.text();
  Random random(key, XXH3_64bits(text.data(), text.size()), position);
  const Index turn = combinations_ <= few_combinations ? position / combinations_ : position;
  const bool seeks_variety = turn % 3 != 1;
  Index candidates = seeks_variety ? candidates_for_variety : 1;
  std::optional<CaseId> best;
  Index best_gain = -1;
  for (Index tries = 0; tries < tries_to_borrow && candidates > 0; ++tries) {
    const Row& lender = *lenders_[random.below(std::ssize(lenders_))];
    CaseId id = lender.case_at(random.below(lender.size_), lender.key_for(seed_shift));
    const auto is_empty = [&](const Axis* size) { return id.value(*size) == 0; };
    if (!is_an_ordinary_call(id) || std::ranges::any_of(symbol_->sizes(), is_empty) ||
        !lender.is_within_bounds(id))
      continue;
    // Any value of these suits any input, and the lenders' larger cases often keep the defaults.
    for (const Axis* option : symbol_->axes)
      if (option->is_option && seeks_variety)
        id = id.with(*option, random.below(std::ssize(option->choices)));
    set_columns(id, combination);
    if (!is_within_bounds(id) || id.objection()) continue;
    --candidates;
    if (const Index gain = so_far.gain_from(id); gain > best_gain) {
      best = std::move(id);
      best_gain = gain;
    }
  }
  if (best) so_far.add(*best);
  return best;
}

void Row::borrow_from(const std::vector<const Row*>& rows) {
  for (const Row* row : rows)
    if (tier_includes(tier_, row->tier_) && row->lends_)
      lenders_.insert(lenders_.end(), std::min(row->size_, most_weight_of_a_lender), row);
}

void lend_among(std::vector<Row>& rows) {
  std::map<const Symbol*, std::vector<const Row*>> by_symbol;
  for (const Row& row : rows) by_symbol[&row.symbol()].push_back(&row);
  for (Row& row : rows)
    if (row.borrows()) row.borrow_from(by_symbol[&row.symbol()]);
}

void Row::for_each_case(Index seed_shift, const std::function<void(const CaseId&)>& visit,
                        Index most) const {
  const std::uint64_t key = key_for(seed_shift);
  const std::size_t seed = symbol_->find_axis(axis::seed.name).value_or(0);
  std::vector<Variety> so_far(borrows_ && combinations_ <= few_combinations ? combinations_ : 1);
  for (Index i = 0; i < size_ && most > 0; ++i) {
    std::optional<CaseId> id =
        borrows_ ? borrowed_case(i, seed_shift, so_far[i % std::ssize(so_far)]) : case_at(i, key);
    if (!id) continue;
    id->set(seed, (id->at(seed) + seed_shift) % (axis::seed.highest + 1));
    if (!is_within_bounds(*id) || id->objection()) continue;
    visit(*id);
    --most;
  }
}

std::vector<Row> read_table(const JsonNode& table, const NamedLists& shared_lists,
                            const RowIsWanted& wanted) {
  table.require_format(1);
  table.allow_keys({"symbols", "quick", "nightly", "large", "timing", "production", "lists",
                    "format", "calls", "left_out"});
  NamedLists lists = table.members_at("lists");
  lists.insert(lists.end(), shared_lists.begin(), shared_lists.end());
  // Each call of a workload names its own.
  const auto table_symbols = table.find("calls") && !table.find("symbols")
                                 ? std::vector<const Symbol*>()
                                 : symbols_in(table.at("symbols"));

  std::vector<Row> rows;
  Index cases = 0;
  for (std::size_t tier = 0; tier < tier_names.size(); ++tier)
    for (const JsonNode& row : rows_of_tier(table, static_cast<Tier>(tier))) {
      if (row.members().empty()) continue;
      auto symbols = row.find("symbols") || table_symbols.empty() ? symbols_in(row.at("symbols"))
                                                                  : table_symbols;
      const auto excepted = routines_in(row.items_at("except"), lists);
      const auto unwanted = [&](const Symbol* symbol) {
        return !wanted(static_cast<Tier>(tier), *symbol) || excepted.contains(symbol);
      };
      if (std::ranges::all_of(symbols, unwanted)) continue;
      require_known_axes(row, symbols);
      std::erase_if(symbols, unwanted);
      for (const Symbol* symbol : symbols) {
        const Index size = rows.emplace_back(static_cast<Tier>(tier), *symbol, row, lists).size();
        if (size > most_cases_in_a_table - cases)
          row.fail(
              fmt::format("the table expands past the limit of {} cases; give the row a \"sample\"",
                          most_cases_in_a_table));
        cases += size;
      }
    }
  return rows;
}

}  // namespace cuconform

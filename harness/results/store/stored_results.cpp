// The part of CaseStore that reads verdicts back.
#include <fmt/format.h>

#include "harness/model/parallel.hpp"
#include "harness/model/text/names.hpp"
#include "harness/results/store/case_store.hpp"

namespace cuconform {
namespace {

// From a row of the view `cases`. The result's strings keep their memory.
void read_result(const Statement& row, CaseResult& result) {
  const std::string_view id = row.text_view(1);
  result.id = id;
  result.symbol = id.substr(0, id.find('/'));
  result.family = row.text_view(2);
  result.verdict = verdict_named(row.text_view(3));
  result.check = row.text_view(4);
  result.ratio = row.real(5);
  result.limit = row.real(6);
  result.seconds = row.real(7);
  result.input_hash = row.text_view(8);
  result.bug = row.text_view(9);
  result.unconfirmed = row.integer(10) != 0;
  result.message = row.text_view(11);
  result.size = row.real(12);
  result.output_hash = row.columns() > 13 ? row.integer(13) : 0;  // format 1 has none
}

CaseResult result_in(const Statement& row) {
  CaseResult result;
  read_result(row, result);
  return result;
}

// A page at a time, holding no lock in between: a slow reader must not stall a run.
void for_each_row_of(Statement page_after, const CaseStore::Visit& visit) {
  std::vector<CaseResult> page;
  for (Index position = 0, rows = 1; rows > 0;) {
    for (page_after.with(position), rows = 0; page_after.next(); ++rows) {
      position = page_after.integer(0);
      read_result(page_after, rows < std::ssize(page) ? page[rows] : page.emplace_back());
    }
    std::for_each_n(page.begin(), rows, visit);
  }
}

}  // namespace

void CaseStore::for_each_result(const Visit& visit) const {
  for_each_row_of(
      database_.prepare("SELECT * FROM cases WHERE position > ? ORDER BY position LIMIT 1000"),
      visit);
}

void CaseStore::in_parts(
    const std::function<void(Index, const Database&, Index, Index)>& read) const {
  const Index length = last_position() / parts + 1;
  for_each_in_parallel(parts, parts, [&, file = database_.file()](std::size_t number) {
    const auto part = static_cast<Index>(number);
    const Database own(file, false);
    // It reads each page once, and the default cache would be 2 MB for each part.
    own.execute("PRAGMA cache_size = 10");
    read(part, own, part * length, (part + 1) * length);
  });
}

Counts CaseStore::count_verdicts() const {
  const auto count = [](Statement row) {
    Counts counts;
    while (row.next()) ++counts[verdict_named(row.text_view(0))];
    return counts;
  };
  constexpr Index most_for_one_reader = 100000;
  if (database_.single_row("SELECT max(position) FROM results").integer(0) <= most_for_one_reader)
    return count(database_.prepare("SELECT verdict FROM results"));

  std::vector<Counts> of_parts(parts);
  in_parts([&](Index part, const Database& own, Index first, Index last) {
    Statement row = own.prepare("SELECT verdict FROM results WHERE position > ? AND position <= ?");
    of_parts[part] = count(std::move(row.with(first, last)));
  });
  Counts counts;
  for (const Counts& each : of_parts) counts += each;
  return counts;
}

void CaseStore::for_each_result_in_parts(
    const std::function<void(Index, const CaseResult&)>& visit) const {
  if (counts_.total() == 0) return;
  in_parts([&](Index part, const Database& own, Index first, Index last) {
    const std::string sql = fmt::format(
        "SELECT * FROM cases WHERE position > max(?, {}) AND position <= {} ORDER BY position "
        "LIMIT 1000",
        first, last);
    for_each_row_of(own.prepare(sql.c_str()),
                    [&](const CaseResult& result) { visit(part, result); });
  });
}

void CaseStore::for_each_but_passes(const Visit& visit) const {
  if (counts_[Verdict::pass] == counts_.total()) return;
  for_each_row_of(database_.prepare("SELECT * FROM cases WHERE position > ? AND verdict != 'pass' "
                                    "ORDER BY position LIMIT 1000"),
                  visit);
}

void CaseStore::for_each_pass(const std::string& symbol,
                              const std::function<void(const CaseId&)>& visit) const {
  // '0' comes right after '/', and a symbol without axes is an id by itself.
  Statement row = database_.prepare(
      "SELECT id FROM cases WHERE id >= ?1 AND id < ?1 || '0' AND verdict = 'pass'");
  for (row.with(symbol); row.next();) visit(CaseId::parse(row.text(0)));
}

void CaseStore::for_each_failure(const Visit& visit) const {
  Statement failure = database_.prepare(
      "SELECT check_name, symptoms, max(error) FROM failures LEFT JOIN measures USING (position, "
      "check_name, symptoms) WHERE position = ? GROUP BY check_name, symptoms");
  for (Statement row = database_.prepare(
           "SELECT * FROM cases WHERE verdict IN ('fail', 'crash', 'timeout') ORDER BY position");
       row.next();) {
    CaseResult result = result_in(row);
    for (failure.with(row.integer(0)); failure.next();) {
      const std::string text = failure.text(1);
      const auto symptoms = split(text, ',');
      result.unexcused.push_back({.check = failure.text(0),
                                  .symptoms = {symptoms.begin(), symptoms.end()},
                                  .error = failure.text(2).empty() ? NAN : failure.real(2)});
    }
    if (result.unexcused.empty()) result.unexcused.push_back({result.check});
    for (Failure& each : result.unexcused)
      each.ratio = each.check == result.check ? result.ratio : NAN;
    visit(result);
  }
}

std::optional<CaseResult> CaseStore::result_of(const std::string& id) const {
  Statement row = database_.prepare("SELECT * FROM cases WHERE id = ?");
  if (!row.with(id).next()) return std::nullopt;
  return result_in(row);
}

}  // namespace cuconform

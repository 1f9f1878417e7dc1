#include "harness/results/store/case_store.hpp"

#include <fmt/format.h>

#include "harness/model/text/names.hpp"

namespace cuconform {
namespace {

// "rank=1,nullity=16"
std::string properties_text(const InputProperties& input) {
  std::string text;
  for (const auto& [name, value] : input)
    text += fmt::format("{}{}={}", text.empty() ? "" : ",", name, value);
  return text;
}

}  // namespace

Index CaseStore::planned() const {
  if (settings_.shard.number == 0) return settings_.shard.whole_cases;
  if (!planned_) planned_ = database_.single_row("SELECT count(*) FROM plan").integer(0);
  return *planned_;
}

Index CaseStore::last_position() const {
  return database_.single_row("SELECT max(position) FROM plan").integer(0);
}

double CaseStore::seconds() const {
  return database_.single_row("SELECT seconds FROM run").real(0);
}

std::vector<std::pair<Index, std::string>> CaseStore::next_pending(std::size_t most) {
  // A stretch here and a stretch there makes every part of a run a fair sample of the plan, so that
  // the time left can be told. The step is near the golden section.
  constexpr Index stretches = 4096;
  constexpr Index step = 1565;
  if (stretches_done_ == 0 && next_position_ == 0) had_results_ = counts_.total() > 0;
  const Index length = last_position() / stretches + 1;
  Statement row = database_.prepare(
      had_results_ ? "SELECT position, id FROM plan LEFT JOIN results USING (position) "
                     "WHERE position >= ? AND position < ? AND verdict IS NULL ORDER BY position"
                   : "SELECT position, id FROM plan WHERE position >= ? AND position < ? "
                     "ORDER BY position");
  std::vector<std::pair<Index, std::string>> pending;
  for (; stretches_done_ < stretches; ++stretches_done_, next_position_ = 0) {
    const Index first = stretches_done_ * step % stretches * length;
    for (row.with(std::max(first, next_position_), first + length); row.next();) {
      next_position_ = row.integer(0);
      if (pending.size() == most) return pending;
      pending.emplace_back(next_position_, row.text(1));
    }
  }
  return pending;
}

void CaseStore::begin() {
  if (!database_.in_transaction()) database_.execute("BEGIN IMMEDIATE");
}

std::optional<Index> CaseStore::plan_one_more(const std::string& id) {
  begin();
  if (!extend_plan_)
    extend_plan_ = database_.prepare(
        "INSERT OR IGNORE INTO plan VALUES (coalesce((SELECT max(position) FROM plan) + ?, ?), ?)");
  extend_plan_->run(settings_.shard.count, settings_.shard.number, id);
  const std::optional<Index> position = database_.inserted_row();
  if (position && planned_) ++*planned_;
  return position;
}

void CaseStore::add(Index position, const CaseResult& result) {
  begin();
  if (!insert_result_)
    insert_result_ =
        database_.prepare("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  insert_result_->run(position, result.family, name_of(result.verdict), result.check, result.ratio,
                      result.limit, result.seconds, result.input_hash, result.bug,
                      static_cast<Index>(result.unconfirmed), result.message, result.size,
                      static_cast<Index>(result.output_hash));
  for (const std::string& bug : result.bugs_seen)
    database_.prepare("INSERT OR IGNORE INTO bugs_seen VALUES (?)").run(bug);
  if (fails_the_run(result.verdict, false))
    for (const Failure& failure : result.unexcused)
      database_.prepare("INSERT INTO failures VALUES (?, ?, ?)")
          .run(position, failure.check, fmt::format("{}", fmt::join(failure.symptoms, ",")));
  for (const auto* failures : {&result.unexcused, &result.excused})
    for (const Failure& failure : *failures)
      insert_measure_.run(position, failure.check,
                          fmt::format("{}", fmt::join(failure.symptoms, ",")), failure.ratio,
                          failure.error, properties_text(failure.input));
  for (const auto& [limit, struck] : result.exposures)
    insert_exposure_.run(position, limit.bug, limit.most, static_cast<Index>(struck));
  ++counts_[result.verdict];
}

void CaseStore::add_node(const std::string& name, const std::vector<std::string>& gpus) {
  begin();
  for (const std::string& gpu : gpus.empty() ? std::vector{std::string()} : gpus)
    database_.prepare("INSERT OR IGNORE INTO nodes VALUES (?, ?)").run(name, gpu);
}

void CaseStore::add(const Death& death) {
  begin();
  database_.prepare("INSERT INTO deaths VALUES (?, ?, ?)")
      .run(death.check, death.message, fmt::format("{}", fmt::join(death.cases, " ")));
}

void CaseStore::add(const std::string& example, const Repeats& repeats) {
  begin();
  const auto& [alone, fresh, beside] = repeats;
  database_.prepare("INSERT OR REPLACE INTO repeats VALUES (?, ?, ?, ?, ?, ?, ?)")
      .run(example, alone.failed, alone.tries, fresh.failed, fresh.tries, beside.failed,
           beside.tries);
}

void CaseStore::commit() {
  if (!database_.in_transaction()) return;
  const auto now = std::chrono::steady_clock::now();
  database_.prepare("UPDATE run SET seconds = seconds + ?")
      .run(std::chrono::duration<double>(now - std::exchange(last_commit_, now)).count());
  database_.execute("COMMIT");
}

std::map<std::string, std::vector<std::string>> CaseStore::nodes() const {
  std::map<std::string, std::vector<std::string>> nodes;
  for (Statement row = database_.prepare("SELECT * FROM nodes ORDER BY gpu"); row.next();)
    if (auto& gpus = nodes[row.text(0)]; !row.text(1).empty()) gpus.push_back(row.text(1));
  return nodes;
}

std::vector<Death> CaseStore::deaths() const {
  std::vector<Death> deaths;
  for (Statement row = database_.prepare("SELECT * FROM deaths"); row.next();) {
    const std::string cases = row.text(2);
    const auto ids = split(cases, ' ');
    deaths.push_back({row.text(0), row.text(1), {ids.begin(), ids.end()}});
  }
  return deaths;
}

std::optional<Repeats> CaseStore::repeats_of(const std::string& example) const {
  Statement row = database_.prepare("SELECT * FROM repeats WHERE example = ?");
  if (!row.with(example).next()) return std::nullopt;
  const auto tally = [&](int column) {
    return Tally{row.integer(column), row.integer(column + 1)};
  };
  return Repeats{tally(1), tally(3), tally(5)};
}

std::set<std::string> CaseStore::bugs_seen() const {
  std::set<std::string> bugs;
  for (Statement row = database_.prepare("SELECT bug FROM bugs_seen"); row.next();)
    bugs.insert(row.text(0));
  return bugs;
}

}  // namespace cuconform

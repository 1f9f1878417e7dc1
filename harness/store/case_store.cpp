#include "harness/store/case_store.hpp"

#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>
#include <numeric>
#include <ranges>

#include "harness/cases/names.hpp"
#include "harness/store/input_folder.hpp"

namespace cuconform {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, number, count, whole_cases, whole_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, toolkit, symbols, site_bug_folders, junit, strict,
                                   timeout_seconds, harness, started, tier, seed, selection,
                                   tables_hash, pinned, allow_hangs, accepted, shard)

namespace {

constexpr Index store_format = 1;

// The default rollback journal works on NFS; write-ahead logging does not.
constexpr auto store_schema = R"(
  BEGIN;
  PRAGMA user_version = 1;
  CREATE TABLE run (settings TEXT NOT NULL, environment TEXT NOT NULL, seconds REAL NOT NULL);
  CREATE TABLE plan (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
  CREATE TABLE results (position INTEGER PRIMARY KEY, family TEXT, verdict TEXT, check_name TEXT,
                        ratio REAL, ratio_limit REAL, seconds REAL, input_hash TEXT, bug TEXT,
                        unconfirmed INTEGER, message TEXT, size REAL);
  CREATE TABLE deaths (check_name TEXT, message TEXT, cases TEXT);
  CREATE TABLE repeats (example TEXT PRIMARY KEY, alone_failed INTEGER, alone_tries INTEGER,
                        fresh_failed INTEGER, fresh_tries INTEGER, beside_failed INTEGER,
                        beside_tries INTEGER);
  CREATE TABLE bugs_seen (bug TEXT PRIMARY KEY);
  CREATE VIEW cases AS SELECT * FROM plan JOIN results USING (position);
)";

// An older store lacks these, and gets empty ones that leave its file as it is.
constexpr auto later_tables = R"(
  CREATE {0} TABLE failures (position INTEGER, check_name TEXT, symptoms TEXT);
  CREATE INDEX failures_by_case ON failures (position);
  CREATE {0} TABLE nodes (name TEXT, gpu TEXT, PRIMARY KEY (name, gpu));
  CREATE {0} TABLE timed (position INTEGER PRIMARY KEY);
  CREATE {0} TABLE samples (position INTEGER, round INTEGER, microseconds REAL, sm_mhz INTEGER,
                            memory_mhz INTEGER, busy INTEGER, throttled INTEGER,
                            PRIMARY KEY (position, round));
)";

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

RunSettings settings_from(const std::string& text) {
  nlohmann::json settings = RunSettings();  // an older run lacks some
  settings.update(nlohmann::json::parse(text));
  return settings;
}

Statement single_row(const Database& database, const char* sql) {
  Statement row = database.prepare(sql);
  if (!row.next()) throw StoreError("cases.db lacks its settings");
  return row;
}

Database open_store(const std::filesystem::path& run_folder) {
  if (!exists(run_folder / "cases.db")) throw StoreError("it has no cases.db");
  Database database(run_folder / "cases.db", false);
  const Index format = single_row(database, "PRAGMA user_version").integer(0);
  if (format == 0) throw StoreError("its cases.db holds no cases; start the run again");
  if (format > store_format)
    throw StoreError(fmt::format("it has format {}; use a newer release", format));
  if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = 'samples'").next())
    database.execute(fmt::format(later_tables, "TEMP").c_str());
  return database;
}

// It is left inside a transaction.
Database new_store(const std::filesystem::path& run_folder, const RunSettings& settings,
                   const Environment& environment) {
  Database database(run_folder / "cases.db", true);
  database.execute(store_schema);
  database.execute(fmt::format(later_tables, "").c_str());
  database.prepare("INSERT INTO run VALUES (?, ?, 0)")
      .run(json_text(nlohmann::json(settings)), environment.json());
  return database;
}

}  // namespace

Counts& Counts::operator+=(const Counts& more) {
  for (const Verdict verdict : all_verdicts) (*this)[verdict] += more[verdict];
  return *this;
}

std::string Counts::text() const {
  std::vector<std::string> parts;
  for (const Verdict verdict : all_verdicts)
    if ((*this)[verdict] > 0)
      parts.push_back(fmt::format("{} {}", (*this)[verdict], name_of(verdict)));
  return fmt::format("{}", fmt::join(parts, ", "));
}

Index Counts::total() const { return std::reduce(by_verdict.begin(), by_verdict.end()); }

Index Counts::executed() const {
  Index sum = 0;
  for (const Verdict verdict : all_verdicts) sum += was_executed(verdict) ? (*this)[verdict] : 0;
  return sum;
}

Index Counts::failing(bool strict) const {
  Index sum = 0;
  for (const Verdict verdict : all_verdicts)
    sum += fails_the_run(verdict, strict) ? (*this)[verdict] : 0;
  return sum;
}

void CaseStore::create(const std::filesystem::path& run_folder, const RunSettings& settings,
                       const Environment& environment, const Plan& plan) {
  const Database database = new_store(run_folder, settings, environment);
  Statement append = database.prepare("INSERT OR IGNORE INTO plan (id) VALUES (?)");
  Statement place = database.prepare("INSERT OR IGNORE INTO plan VALUES (?, ?)");
  Statement time =
      database.prepare("INSERT OR IGNORE INTO timed SELECT position FROM plan WHERE id = ?");
  constexpr std::size_t batch_size = 2048;
  const std::vector<std::string_view> rows(batch_size, "(?)");
  Statement append_all = database.prepare(
      fmt::format("INSERT OR IGNORE INTO plan (id) VALUES {}", fmt::join(rows, ",")).c_str());
  const auto is_plain = [](const PlannedCase& each) { return !each.position && !each.timed; };
  const auto insert = [&](const std::vector<PlannedCase>& cases) {
    if (cases.size() == batch_size && std::ranges::all_of(cases, is_plain))
      return append_all.run_with_each(cases | std::views::transform(&PlannedCase::id));
    for (const PlannedCase& each : cases) {
      if (each.position)
        place.run(*each.position, each.id);
      else
        append.run(each.id);
      if (each.timed) time.run(each.id);
    }
  };
  // Naming the cases takes as long as storing them, so the two go side by side.
  std::vector<PlannedCase> batch;
  std::future<void> inserting;
  plan([&](const PlannedCase& each) {
    batch.push_back(each);
    if (batch.size() < batch_size) return;
    if (inserting.valid()) inserting.get();
    inserting = std::async(insert, std::exchange(batch, {}));
  });
  if (inserting.valid()) inserting.get();
  insert(batch);
  database.execute("COMMIT");
}

void CaseStore::create(const std::filesystem::path& run_folder, const RunSettings& settings,
                       const Environment& environment,
                       const std::vector<std::filesystem::path>& shards) {
  const Database database = new_store(run_folder, settings, environment);
  database.execute("COMMIT");
  for (const auto& shard : shards) {
    database.prepare("ATTACH ? AS shard").run(absolute(shard / "cases.db").string());
    database.execute("BEGIN; UPDATE run SET seconds = seconds + (SELECT seconds FROM shard.run)");
    for (Statement table = database.prepare("SELECT name FROM shard.sqlite_master WHERE type = "
                                            "'table' AND name != 'run' AND name IN "
                                            "(SELECT name FROM main.sqlite_master)");
         table.next();)
      database.execute(
          fmt::format("INSERT OR IGNORE INTO main.{0} SELECT * FROM shard.{0}", table.text(0))
              .c_str());
    database.execute("COMMIT; DETACH shard");
  }
}

CaseStore::CaseStore(const std::filesystem::path& run_folder) try
    : CaseStore(open_store(run_folder)) {
  if (holds_inputs(run_folder)) settings_.inputs_folder = run_folder;
} catch (const std::exception& error) {
  throw UsageError(
      fmt::format("{} is not a run that can be read: {}", run_folder.string(), error.what()));
}

CaseStore::CaseStore(Database database)
    : database_(std::move(database)),
      settings_(settings_from(single_row(database_, "SELECT settings FROM run").text(0))),
      environment_(single_row(database_, "SELECT environment FROM run").text(0)),
      insert_result_(
          database_.prepare("INSERT INTO results VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)")) {
  for (Statement row = database_.prepare("SELECT verdict FROM results"); row.next();)
    ++counts_[verdict_named(row.text_view(0))];
}

Index CaseStore::planned() const {
  if (settings_.shard.number == 0) return settings_.shard.whole_cases;
  return single_row(database_, "SELECT count(*) FROM plan").integer(0);
}

Index CaseStore::last_position() const {
  return single_row(database_, "SELECT max(position) FROM plan").integer(0);
}

double CaseStore::seconds() const {
  return single_row(database_, "SELECT seconds FROM run").real(0);
}

std::vector<std::pair<Index, std::string>> CaseStore::next_pending(std::size_t most) {
  // A stretch here and a stretch there makes every part of a run a fair sample of the plan, so that
  // the time left can be told. The step is near the golden section.
  constexpr Index stretches = 4096;
  constexpr Index step = 1565;
  const Index length = last_position() / stretches + 1;
  Statement row = database_.prepare(
      "SELECT position, id FROM plan LEFT JOIN results USING (position) "
      "WHERE position >= ? AND position < ? AND verdict IS NULL ORDER BY position");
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

void CaseStore::add(Index position, const CaseResult& result) {
  begin();
  insert_result_.run(position, result.family, name_of(result.verdict), result.check, result.ratio,
                     result.limit, result.seconds, result.input_hash, result.bug,
                     static_cast<Index>(result.unconfirmed), result.message, result.size);
  for (const std::string& bug : result.bugs_seen)
    database_.prepare("INSERT OR IGNORE INTO bugs_seen VALUES (?)").run(bug);
  if (fails_the_run(result.verdict, false))
    for (const Failure& failure : result.unexcused)
      database_.prepare("INSERT INTO failures VALUES (?, ?, ?)")
          .run(position, failure.check, fmt::format("{}", fmt::join(failure.symptoms, ",")));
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

void CaseStore::for_each_result(const Visit& visit) const {
  for_each_row_of(
      database_.prepare("SELECT * FROM cases WHERE position > ? ORDER BY position LIMIT 1000"),
      visit);
}

void CaseStore::for_each_result(Index parts,
                                const std::function<void(Index, const CaseResult&)>& visit) const {
  const Index length = last_position() / parts + 1;
  std::vector<std::future<void>> readers;
  readers.reserve(parts);
  for (Index part = 0; part < parts; ++part)
    readers.push_back(std::async([&, part, file = database_.file()] {
      const Database own(file, false);
      const std::string sql = fmt::format(
          "SELECT * FROM cases WHERE position > max(?, {}) AND position <= {} ORDER BY position "
          "LIMIT 1000",
          part * length, (part + 1) * length);
      for_each_row_of(own.prepare(sql.c_str()),
                      [&](const CaseResult& result) { visit(part, result); });
    }));
  for (auto& reader : readers) reader.get();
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
  Statement failure =
      database_.prepare("SELECT DISTINCT check_name, symptoms FROM failures WHERE position = ?");
  for (Statement row = database_.prepare(
           "SELECT * FROM cases WHERE verdict IN ('fail', 'crash', 'timeout') ORDER BY position");
       row.next();) {
    CaseResult result = result_in(row);
    for (failure.with(row.integer(0)); failure.next();) {
      const std::string text = failure.text(1);
      const auto symptoms = split(text, ',');
      result.unexcused.push_back({failure.text(0), {symptoms.begin(), symptoms.end()}});
    }
    if (result.unexcused.empty()) result.unexcused.push_back({result.check});
    visit(result);
  }
}

std::map<std::string, std::vector<std::string>> CaseStore::nodes() const {
  std::map<std::string, std::vector<std::string>> nodes;
  for (Statement row = database_.prepare("SELECT * FROM nodes ORDER BY gpu"); row.next();)
    if (auto& gpus = nodes[row.text(0)]; !row.text(1).empty()) gpus.push_back(row.text(1));
  return nodes;
}

std::optional<CaseResult> CaseStore::result_of(const std::string& id) const {
  Statement row = database_.prepare("SELECT * FROM cases WHERE id = ?");
  if (!row.with(id).next()) return std::nullopt;
  return result_in(row);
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

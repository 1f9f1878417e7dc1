// The part of CaseStore that makes and opens the file.
#include <fmt/format.h>

#include <future>
#include <nlohmann/json.hpp>
#include <ranges>

#include "harness/results/store/case_store.hpp"
#include "harness/results/store/input_folder.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Shard, number, count, whole_cases, whole_hash)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlannedCall, id, count, cases)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(PlannedWorkload, name, left_out, unselected, calls)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RunSettings, toolkit, symbols, site_bug_folders, junit, strict,
                                   timeout_seconds, harness, started, tier, seed, selection,
                                   tables_hash, pinned, allow_hangs, accepted, intermittent, shard,
                                   explores, workload)

namespace {

constexpr Index store_format = 2;

// The default rollback journal works on NFS; write-ahead logging does not.
constexpr auto store_schema = R"(
  BEGIN;
  PRAGMA user_version = 2;
  CREATE TABLE run (settings TEXT NOT NULL, environment TEXT NOT NULL, seconds REAL NOT NULL);
  CREATE TABLE plan (position INTEGER PRIMARY KEY, id TEXT NOT NULL UNIQUE);
  CREATE TABLE results (position INTEGER PRIMARY KEY, family TEXT, verdict TEXT, check_name TEXT,
                        ratio REAL, ratio_limit REAL, seconds REAL, input_hash TEXT, bug TEXT,
                        unconfirmed INTEGER, message TEXT, size REAL, output_hash INTEGER);
  CREATE TABLE deaths (check_name TEXT, message TEXT, cases TEXT);
  CREATE TABLE repeats (example TEXT PRIMARY KEY, alone_failed INTEGER, alone_tries INTEGER,
                        fresh_failed INTEGER, fresh_tries INTEGER, beside_failed INTEGER,
                        beside_tries INTEGER);
  CREATE TABLE bugs_seen (bug TEXT PRIMARY KEY);
  CREATE VIEW cases AS SELECT * FROM plan JOIN results USING (position);
)";

constexpr auto migration_to_format_2 = R"(
  BEGIN;
  ALTER TABLE results ADD COLUMN output_hash INTEGER;
  PRAGMA user_version = 2;
  COMMIT;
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

// Each failed check of a case, excused or not, and the cases that count toward a bug's share.
constexpr auto measure_tables = R"(
  CREATE {0} TABLE measures (position INTEGER, check_name TEXT, symptoms TEXT, ratio REAL,
                             error REAL, input TEXT);
  CREATE INDEX measures_by_case ON measures (position);
  CREATE {0} TABLE exposures (position INTEGER, bug TEXT, most REAL, struck INTEGER);
)";

constexpr auto sample_conditions_table = R"(
  CREATE {0} TABLE sample_conditions (position INTEGER, round INTEGER, power_capped INTEGER,
                                      host_probe_us REAL, host_share REAL,
                                      PRIMARY KEY (position, round));
)";

// Each group of them, by its last table.
constexpr std::array<std::pair<std::string_view, std::string_view>, 3> added_tables{
    {{"samples", later_tables},
     {"exposures", measure_tables},
     {"sample_conditions", sample_conditions_table}}};

// Two shards of a hunt may have made up the same case. The graver verdict stands.
constexpr auto drop_cases_that_fared_worse_in_the_shard = R"(
  WITH gravest_first(verdicts) AS
    (VALUES ('fail crash timeout error known differs pass skipped unavailable'))
  DELETE FROM main.plan WHERE position IN (
    SELECT ours.position FROM main.plan AS ours
      LEFT JOIN main.results AS result USING (position)
      JOIN shard.cases AS theirs USING (id), gravest_first
    WHERE result.verdict IS NULL OR
          instr(verdicts, theirs.verdict) < instr(verdicts, result.verdict))
)";

RunSettings settings_from(const std::string& text) {
  nlohmann::json settings = RunSettings();  // an older run lacks some
  settings.update(nlohmann::json::parse(text));
  return settings;
}

Database open_store(const std::filesystem::path& run_folder) {
  if (!exists(run_folder / "cases.db")) throw StoreError("it has no cases.db");
  const bool writable = RunLock::is_held(run_folder);
  Database database(run_folder / "cases.db", writable);
  const Index format = database.single_row("PRAGMA user_version").integer(0);
  if (format == 0) throw StoreError("its cases.db holds no cases; start the run again");
  if (format > store_format)
    throw StoreError(fmt::format("it has format {}; use a newer release", format));
  if (format == 1 && writable) database.execute(migration_to_format_2);
  for (const auto& [name, schema] : added_tables)
    if (!database.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").with(name).next())
      database.execute(fmt::format(fmt::runtime(schema), "TEMP").c_str());
  return database;
}

// It is left inside a transaction.
Database new_store(const std::filesystem::path& run_folder, const RunSettings& settings,
                   const Environment& environment) {
  Database database(run_folder / "cases.db", true);
  database.execute(store_schema);
  for (const auto& [name, schema] : added_tables)
    database.execute(fmt::format(fmt::runtime(schema), "").c_str());
  database.prepare("INSERT INTO run VALUES (?, ?, 0)")
      .run(json_text(nlohmann::json(settings)), environment.json());
  return database;
}

}  // namespace

void CaseStore::create(const std::filesystem::path& run_folder, const RunSettings& settings,
                       const Environment& environment, const Plan& plan) {
  const Database database = new_store(run_folder, settings, environment);
  Statement append = database.prepare("INSERT OR IGNORE INTO plan (id) VALUES (?)");
  Statement place = database.prepare("INSERT OR IGNORE INTO plan VALUES (?, ?)");
  Statement time =
      database.prepare("INSERT OR IGNORE INTO timed SELECT position FROM plan WHERE id = ?");
  constexpr std::size_t in_a_statement = 2048;
  const std::vector<std::string_view> rows(in_a_statement, "(?)");
  Statement append_all = database.prepare(
      fmt::format("INSERT OR IGNORE INTO plan (id) VALUES {}", fmt::join(rows, ",")).c_str());
  const auto is_plain = [](const PlannedCase& each) { return !each.position && !each.timed; };
  const auto insert = [&](std::span<const PlannedCase> cases) {
    const bool all_plain = std::ranges::all_of(cases, is_plain);
    for (; all_plain && cases.size() >= in_a_statement; cases = cases.subspan(in_a_statement))
      append_all.run_with_each(cases.first(in_a_statement) |
                               std::views::transform(&PlannedCase::id));
    for (const PlannedCase& each : cases) {
      if (each.position)
        place.run(*each.position, each.id);
      else
        append.run(each.id);
      if (each.timed) time.run(each.id);
    }
  };
  // Naming the cases takes as long as storing them, so the two go side by side. The ids keep their
  // memory, since freeing it on the other thread would make each wait for the allocator's lock.
  std::vector<PlannedCase> batch(8 * in_a_statement);
  std::vector<PlannedCase> being_stored(batch.size());
  std::size_t named = 0;
  std::future<void> storing;
  plan([&](const PlannedCase& each) {
    batch[named++] = each;
    if (named < batch.size()) return;
    if (storing.valid()) storing.get();
    batch.swap(being_stored);
    named = 0;
    storing = std::async(std::launch::async, insert, std::span(being_stored));
  });
  if (storing.valid()) storing.get();
  insert(std::span(batch).first(named));
  database.execute("COMMIT");
}

void CaseStore::create(const std::filesystem::path& run_folder, const RunSettings& settings,
                       const Environment& environment,
                       const std::vector<std::filesystem::path>& shards) {
  const Database database = new_store(run_folder, settings, environment);
  database.execute("COMMIT");
  for (const auto& shard : shards) {
    const Database source(shard / "cases.db", false);
    database.attach_read_only(source, "shard");
    database.execute("BEGIN; UPDATE run SET seconds = seconds + (SELECT seconds FROM shard.run)");
    if (settings.is_a_hunt()) database.execute(drop_cases_that_fared_worse_in_the_shard);
    // By their columns' names, since an older shard has fewer.
    for (Statement table = database.prepare(
             "SELECT tables.name, group_concat(columns.name) FROM shard.sqlite_master AS tables, "
             "pragma_table_info(tables.name, 'shard') AS columns WHERE tables.type = 'table' AND "
             "tables.name != 'run' AND tables.name IN (SELECT name FROM main.sqlite_master) "
             "GROUP BY tables.name");
         table.next();)
      database.execute(fmt::format("INSERT OR IGNORE INTO main.{0} ({1}) SELECT {1} FROM shard.{0}",
                                   table.text(0), table.text(1))
                           .c_str());
    database.execute("COMMIT; DETACH shard");
  }
  if (!settings.is_a_hunt()) return;
  database.execute("DELETE FROM results WHERE position NOT IN (SELECT position FROM plan)");
  RunSettings whole = settings;
  // A missing shard is taken to be as large as the others.
  whole.shard.whole_cases = database.single_row("SELECT count(*) FROM plan").integer(0) *
                            settings.shard.count / std::ssize(shards);
  database.prepare("UPDATE run SET settings = ?").run(json_text(nlohmann::json(whole)));
}

CaseStore::CaseStore(const std::filesystem::path& run_folder) try
    : CaseStore(open_store(run_folder)) {
  folder_ = run_folder;
  if (holds_inputs(run_folder)) settings_.inputs_folder = run_folder;
} catch (const std::exception& error) {
  throw UsageError(
      fmt::format("{} is not a run that can be read: {}", run_folder.string(), error.what()));
}

CaseStore::CaseStore(Database database)
    : database_(std::move(database)),
      settings_(settings_from(database_.single_row("SELECT settings FROM run").text(0))),
      environment_(database_.single_row("SELECT environment FROM run").text(0)),
      insert_measure_(database_.prepare("INSERT INTO measures VALUES (?, ?, ?, ?, ?, ?)")),
      insert_exposure_(database_.prepare("INSERT INTO exposures VALUES (?, ?, ?, ?)")),
      counts_(count_verdicts()) {}

}  // namespace cuconform

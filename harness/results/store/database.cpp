#include "harness/results/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <cstring>
#include <fstream>
#include <limits>
#include <thread>

#include "harness/platform/temporary_folder.hpp"

namespace cuconform {
namespace {

constexpr std::chrono::seconds longest_commit{60};

void require_ok(sqlite3* database, int status) {
  if (status == SQLITE_OK || status == SQLITE_ROW || status == SQLITE_DONE) return;
  const int cause = sqlite3_extended_errcode(database);
  const char* message = sqlite3_errmsg(database);
  if (cause == SQLITE_READONLY_ROLLBACK) message = "it is being written; try again";
  if (cause == SQLITE_IOERR_LOCK || cause == SQLITE_IOERR_RDLOCK)
    message = "this file system gives no locks; mount it with them, or use another folder";
  throw StoreError(fmt::format("{}: {}", sqlite3_db_filename(database, "main"), message));
}

// A reader has met a journal whose writer holds no lock that it can see. That writer was killed, or
// else it is on another node of a file system whose locks are local to a node.
bool met_a_journal(sqlite3* database) {
  return sqlite3_extended_errcode(database) == SQLITE_READONLY_ROLLBACK;
}

// SQLite itself waits only for a writer whose lock it sees.
template <class Call>
int after_any_commit(sqlite3* database, const Call& call) {
  constexpr std::chrono::milliseconds pause{20};
  int status = call();
  for (auto left = longest_commit / pause;
       left > 0 && status == SQLITE_READONLY && met_a_journal(database) &&
       sqlite3_get_autocommit(database) != 0;
       --left) {
    std::this_thread::sleep_for(pause);
    status = call();
  }
  require_ok(database, status);
  return status;
}

// It holds a random number, and so tells one transaction from the next.
std::string journal_header(const std::string& journal) {
  std::string header(16, '\0');
  std::ifstream(journal, std::ios::binary).read(header.data(), std::ssize(header));
  return header;
}

}  // namespace

Statement::Statement(sqlite3* database, const char* sql) : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  after_any_commit(database,
                   [&] { return sqlite3_prepare_v2(database, sql, -1, &prepared, nullptr); });
  statement_.reset(prepared);
}

void Statement::reset() { sqlite3_reset(statement_.get()); }
void Statement::bind(int position, Index value) {
  sqlite3_bind_int64(statement_.get(), position, value);
}
void Statement::bind(int position, double value) {
  sqlite3_bind_double(statement_.get(), position, value);
}

void Statement::bind(int position, std::string_view value) {
  sqlite3_bind_text64(statement_.get(), position, value.empty() ? "" : value.data(), value.size(),
                      // NOLINTNEXTLINE(performance-no-int-to-ptr)
                      text_ == Text::copied ? SQLITE_TRANSIENT : SQLITE_STATIC, SQLITE_UTF8);
}

bool Statement::next() {
  sqlite3_stmt* statement = statement_.get();
  return after_any_commit(sqlite3_db_handle(statement), [&] { return sqlite3_step(statement); }) ==
         SQLITE_ROW;
}

int Statement::columns() const { return sqlite3_column_count(statement_.get()); }

Index Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}

double Statement::real(int column) const {
  if (sqlite3_column_type(statement_.get(), column) == SQLITE_NULL)
    return std::numeric_limits<double>::quiet_NaN();
  return sqlite3_column_double(statement_.get(), column);
}

std::string_view Statement::text_view(int column) const {
  // As a blob it needs no closing zero, and so no copy.
  const auto* text = static_cast<const char*>(sqlite3_column_blob(statement_.get(), column));
  return {text, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Database::Database(const std::filesystem::path& file, bool writable)
    : database_(nullptr, sqlite3_close) {
  // Counting takes a lock for each allocation.
  [[maybe_unused]] static const int uncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  if (writable) {
    open(file, SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE);
    execute("PRAGMA page_size = 16384");
    return;
  }
  // SQLite would delete the journal of an empty file, even for a reader.
  if (std::filesystem::is_empty(file)) throw StoreError(file.string() + " holds no cases");
  for (const auto start = std::chrono::steady_clock::now();;) {
    open(file, SQLITE_OPEN_READONLY);
    sqlite3_exec(database_.get(), "PRAGMA user_version", nullptr, nullptr, nullptr);
    if (!met_a_journal(database_.get()) || open_rolled_back_copy(file)) return;
    if (std::chrono::steady_clock::now() - start > longest_commit)
      require_ok(database_.get(), SQLITE_READONLY);
  }
}

void Database::open(const std::filesystem::path& file, int flags) {
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(absolute(file).c_str(), &opened,
                                     flags | SQLITE_OPEN_NOMUTEX | SQLITE_OPEN_URI, nullptr);
  database_.reset(opened);
  if (status != SQLITE_OK)
    throw StoreError(fmt::format("{}: {}", file.string(), sqlite3_errstr(status)));
  sqlite3_busy_timeout(opened, static_cast<int>(std::chrono::milliseconds(longest_commit).count()));
}

// False if the transaction ended meanwhile. A page is in the journal before it changes in the file,
// so a journal that is copied second undoes all that the first copy caught.
bool Database::open_rolled_back_copy(const std::filesystem::path& file) {
  const std::string journal = canonical(file).string() + "-journal";
  const std::string header = journal_header(journal);
  auto folder = temporary_folder();
  const auto copy = *folder / file.filename();
  const std::string journal_copy = copy.string() + "-journal";
  copy_file(file, copy);
  std::error_code error;
  std::filesystem::copy_file(journal, journal_copy, error);
  if (header.front() == '\0' || journal_header(journal) != header) return false;
  if (error) throw StoreError(fmt::format("cannot copy {}: {}", journal, error.message()));
  for (const auto& each : std::filesystem::directory_iterator(*folder))
    permissions(each, std::filesystem::perms::owner_read | std::filesystem::perms::owner_write);
  copy_folder_ = std::move(folder);
  open(copy, SQLITE_OPEN_READWRITE);
  execute("PRAGMA user_version");
  return true;
}

void Database::attach_read_only(const Database& other, const char* name) const {
  std::string uri = "file:";
  for (const unsigned char c : other.file().string()) uri += fmt::format("%{:02X}", c);
  prepare("ATTACH ? AS ?").run(uri + "?mode=ro", std::string_view(name));
}

void Database::execute(const char* sql) const {
  after_any_commit(database_.get(),
                   [&] { return sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr); });
}

Statement Database::single_row(const char* sql) const {
  Statement row = prepare(sql);
  if (!row.next()) throw StoreError("cases.db lacks its settings");
  return row;
}

std::filesystem::path Database::file() const {
  return sqlite3_db_filename(database_.get(), "main");
}

std::optional<Index> Database::inserted_row() const {
  if (sqlite3_changes(database_.get()) == 0) return std::nullopt;
  return sqlite3_last_insert_rowid(database_.get());
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

}  // namespace cuconform

#include "harness/store/database.hpp"

#include <fmt/format.h>
#include <sqlite3.h>

#include <limits>

namespace cuconform {
namespace {

void require_ok(sqlite3* database, int status) {
  if (status != SQLITE_OK && status != SQLITE_ROW && status != SQLITE_DONE)
    throw StoreError(
        fmt::format("{}: {}", sqlite3_db_filename(database, "main"), sqlite3_errmsg(database)));
}

}  // namespace

Statement::Statement(sqlite3* database, const char* sql) : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  require_ok(database, sqlite3_prepare_v2(database, sql, -1, &prepared, nullptr));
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
  const int status = sqlite3_step(statement_.get());
  require_ok(sqlite3_db_handle(statement_.get()), status);
  return status == SQLITE_ROW;
}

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

// Opened for writing where that is allowed, so that even a reader can undo a killed run's last,
// half-written transaction.
Database::Database(const std::filesystem::path& file, bool create)
    : database_(nullptr, sqlite3_close) {
  // Counting takes a lock for each allocation.
  [[maybe_unused]] static const int uncounted = sqlite3_config(SQLITE_CONFIG_MEMSTATUS, 0);
  sqlite3* opened = nullptr;
  const int status = sqlite3_open_v2(
      absolute(file).c_str(), &opened,
      SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0), nullptr);
  database_.reset(opened);
  if (status != SQLITE_OK)
    throw StoreError(fmt::format("{}: {}", file.string(), sqlite3_errstr(status)));
  sqlite3_busy_timeout(opened, 60'000);
  if (create) execute("PRAGMA page_size = 16384");
}

void Database::execute(const char* sql) const {
  require_ok(database_.get(), sqlite3_exec(database_.get(), sql, nullptr, nullptr, nullptr));
}

Statement Database::single_row(const char* sql) const {
  Statement row = prepare(sql);
  if (!row.next()) throw StoreError("cases.db lacks its settings");
  return row;
}

std::filesystem::path Database::file() const {
  return sqlite3_db_filename(database_.get(), "main");
}

bool Database::in_transaction() const { return sqlite3_get_autocommit(database_.get()) == 0; }

}  // namespace cuconform

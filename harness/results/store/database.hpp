// The little of SQLite that the store needs.
#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <string>

#include "harness/model/errors.hpp"
#include "reference/type.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace cuconform {

// Such as a full disk or a damaged file. The message names the file.
struct StoreError : CannotRun {
  using CannotRun::CannotRun;
};

class Statement {
 public:
  Statement(sqlite3* database, const char* sql);

  // Starts it afresh with these parameters.
  template <class... Values>
  Statement& with(const Values&... values) {
    return bound(Text::copied, values...);
  }
  // For one that gives no rows. It spares the copies of text, which is done with before it ends.
  template <class... Values>
  void run(const Values&... values) {
    bound(Text::borrowed, values...).next();
  }
  // The same, with one parameter for each item.
  template <class Items>
  void run_with_each(const Items& items) {
    bound(Text::borrowed);
    for (int position = 0; const auto& item : items) bind(++position, item);
    next();
  }
  // Runs it, and says whether there is a row to read.
  bool next();
  int columns() const;
  Index integer(int column) const;
  double real(int column) const;  // SQLite keeps NaN as NULL
  std::string text(int column) const { return std::string(text_view(column)); }
  // Until the next row.
  std::string_view text_view(int column) const;

 private:
  enum class Text { copied, borrowed };
  template <class... Values>
  Statement& bound(Text text, const Values&... values) {
    reset();
    text_ = text;
    [[maybe_unused]] int position = 0;
    (bind(++position, values), ...);
    return *this;
  }
  void reset();
  void bind(int position, Index value);
  void bind(int position, double value);
  void bind(int position, std::string_view value);

  Text text_ = Text::copied;
  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
 public:
  // If `writable`, the file is created, or a killed writer's last transaction is undone. If not,
  // neither the file nor its journal is ever changed.
  Database(const std::filesystem::path& file, bool writable);

  // `other` must outlive the attachment.
  void attach_read_only(const Database& other, const char* name) const;
  void execute(const char* sql) const;
  Statement prepare(const char* sql) const { return {database_.get(), sql}; }
  // At that row. Throws StoreError if there is none.
  Statement single_row(const char* sql) const;
  // The key that the last INSERT gave its row; nothing if it inserted none.
  std::optional<Index> inserted_row() const;
  bool in_transaction() const;
  std::filesystem::path file() const;

 private:
  void open(const std::filesystem::path& file, int flags);
  bool open_rolled_back_copy(const std::filesystem::path& file);

  std::shared_ptr<const std::filesystem::path> copy_folder_;  // removed once the database is closed
  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace cuconform

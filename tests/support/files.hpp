#pragma once

#include <filesystem>
#include <string>
#include <string_view>

namespace cuconform::test {

// An empty folder that is removed, with all in it, at the end of the scope.
class TempFolder {
 public:
  TempFolder();
  TempFolder(const TempFolder&) = delete;
  TempFolder& operator=(const TempFolder&) = delete;
  ~TempFolder();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

 private:
  std::filesystem::path path_;
};

std::string read_file(const std::filesystem::path& file);

// Makes the folders above the file too.
void write_file(const std::filesystem::path& file, std::string_view content);

}  // namespace cuconform::test

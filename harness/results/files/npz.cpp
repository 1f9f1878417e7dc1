// A zip archive of .npy files.
#include <minizip/unzip.h>

#include <cstring>

#include "harness/results/files/formats.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

constexpr std::string_view npy_ending = ".npy";
constexpr std::size_t most_npz_members = 100'000;
// Deflate can do no better than this.
constexpr std::uint64_t best_compression = 1032;

class ZipReader {
 public:
  explicit ZipReader(const std::filesystem::path& file) : zip_(unzOpen64(file.c_str()), unzClose) {
    if (!zip_) refuse("is a zip archive that is empty, truncated or damaged");
  }

  // Goes to the next member, or to the first. False after the last.
  bool next() {
    const int status = visited_++ == 0 ? unzGoToFirstFile(zip_.get()) : unzGoToNextFile(zip_.get());
    if (status == UNZ_END_OF_LIST_OF_FILE) return false;
    if (visited_ > most_npz_members)
      refuse("is a zip archive with more than {} members", most_npz_members);
    std::array<char, 4096> text{};
    if (status != UNZ_OK || unzGetCurrentFileInfo64(zip_.get(), &info, text.data(), text.size() - 1,
                                                    nullptr, 0, nullptr, 0) != UNZ_OK)
      refuse("is a zip archive whose list of members is damaged");
    name = text.data();
    return true;
  }

  void open() {
    if ((info.flag & 1) != 0) refuse("is encrypted; save it with numpy.savez");
    if ((info.compression_method != 0 && info.compression_method != Z_DEFLATED) ||
        unzOpenCurrentFile(zip_.get()) != UNZ_OK)
      refuse("is damaged, or not compressed with deflate; save it with numpy.savez");
  }

  void read(std::span<char> into) {
    while (!into.empty()) {
      const int count =
          unzReadCurrentFile(zip_.get(), into.data(),
                             static_cast<unsigned>(std::min<std::size_t>(into.size(), 32768)));
      if (count <= 0) refuse("is damaged: it has less data than the archive says");
      into = into.subspan(count);
    }
  }

  void close() {
    if (unzCloseCurrentFile(zip_.get()) != UNZ_OK) refuse("is damaged: its checksum is wrong");
  }

  std::string name;
  unz_file_info64 info{};

 private:
  std::unique_ptr<std::remove_pointer_t<unzFile>, int (*)(unzFile)> zip_;
  std::size_t visited_ = 0;
};

}  // namespace

std::vector<std::string> keys_in_npz(const std::filesystem::path& file) {
  std::vector<std::string> keys;
  for (ZipReader zip(file); zip.next();) {
    if (zip.name.ends_with("/data.pkl")) refuse_a_pickle();
    // macOS adds a twin of each file that it zips.
    if (zip.name.ends_with(npy_ending) && !zip.name.starts_with("__MACOSX/"))
      keys.push_back(zip.name.substr(0, zip.name.size() - npy_ending.size()));
  }
  if (keys.empty()) refuse("is a zip archive without a .npy file in it; save a spreadsheet as CSV");
  std::ranges::sort(keys);
  if (const auto twice = std::ranges::adjacent_find(keys); twice != keys.end())
    refuse("has two arrays with the key {}", quoted_key(*twice));
  return keys;
}

ArrayFile read_npz(const std::filesystem::path& file, const std::string& key, Index most_entries) {
  ZipReader zip(file);
  while (zip.name != key + std::string(npy_ending))
    if (!zip.next()) refuse("was changed while it was read");
  const std::uint64_t size = zip.info.uncompressed_size;
  if (size / best_compression > std::min<std::uint64_t>(zip.info.compressed_size, file_size(file)))
    refuse("is damaged: it is too short for the {} bytes that the archive says it has", size);

  // The header says whether the rest is worth unpacking.
  zip.open();
  std::string head(std::min<std::uint64_t>(size, 16384), '\0');
  zip.read(head);
  if (!head.starts_with(npy_magic)) refuse("is not a .npy file");
  std::string_view rest = head;
  const NpyHeader header = take_npy_header(rest);
  const std::size_t bytes = npy_data_bytes(header, most_entries);
  require_npy_data_bytes(header, size - (head.size() - rest.size()), bytes);

  // Its pages cost nothing until data really comes.
  const std::shared_ptr<char> data(static_cast<char*>(operator new(bytes)),
                                   [](char* start) { operator delete(start); });
  std::ranges::copy(rest, data.get());
  zip.read(std::span(data.get(), bytes).subspan(rest.size()));
  zip.close();
  return read_npy_data(header, {{data.get(), bytes}, data});
}

}  // namespace cuconform

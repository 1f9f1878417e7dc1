#include "harness/results/files/matrix_file.hpp"

#include <unistd.h>

#include <cstring>
#include <variant>

#include "harness/model/stable_sort.hpp"
#include "harness/platform/toolkit/mapped_file.hpp"
#include "harness/results/files/formats.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

// MappedFile would blame the machine, where the user has named the wrong thing.
void require_readable_file(const std::filesystem::path& file) {
  if (access(file.c_str(), R_OK) != 0) refuse("cannot be read: {}", std::strerror(errno));
  if (is_directory(file)) refuse("is a folder; name a file in it");
  if (!is_regular_file(file)) refuse("is a pipe or a device; save the matrix to a file");
  if (file_size(file) == 0) refuse("is empty");
}

void refuse_other_formats(std::string_view bytes) {
  const auto starts = [&](auto... magic) { return (bytes.starts_with(magic) || ...); };
  if (starts("\x80\2", "\x80\3", "\x80\4", "\x80\5")) refuse_a_pickle();
  if (starts("version https://git-lfs"))
    refuse("is a pointer of Git LFS, and not the file itself; get that with git lfs pull");
  if (starts("\x1f\x8b")) refuse("is compressed with gzip; unpack it with gunzip");
  if (starts("BZh", "\xfd\x37zXZ", "\x28\xb5\x2f\xfd"))
    refuse("is compressed with bzip2, xz or zstd; unpack it");
  if (starts("\xff\xfe", "\xfe\xff")) refuse("is text in UTF-16; save it as UTF-8");
  if (bytes.substr(0, 4096).find('\0') != std::string_view::npos)
    refuse(
        "is binary, and not .npy, .npz or .safetensors; save it with numpy.save(f, a), or as text "
        "in UTF-8");
}

MatrixFile read_text(std::string_view bytes) {
  refuse_other_formats(bytes);
  if (std::ssize(bytes) > 32 * most_entries_in_a_file)
    refuse("is too large: {} bytes of text is past the limit of 2 GiB", bytes.size());
  if (bytes.starts_with("\xef\xbb\xbf")) bytes.remove_prefix(3);
  if (has_matrix_market_banner(bytes)) return read_matrix_market(bytes);
  return has_octave_header(bytes) ? read_octave_text(bytes) : read_text_columns(bytes);
}

class OpenFile {
 public:
  explicit OpenFile(const std::filesystem::path& file) : path_(file) {
    require_readable_file(file);
    const auto mapped = std::make_shared<MappedFile>(file);
    content_ = {mapped->bytes(), mapped};
  }

  std::vector<std::string> keys() const {
    if (is_zip()) return keys_in_npz(path_);
    if (is_npy() || !has_safetensors_header(content_.bytes)) return {};
    auto found = keys_in_safetensors(content_.bytes);
    if (found.empty()) refuse("holds no array");
    return found;
  }

  std::variant<ArrayFile, MatrixFile> read(const std::optional<std::string>& key,
                                           Index most_entries) const {
    const std::vector<std::string> all = keys();
    if (all.empty()) {
      if (key)
        refuse("has no key {}; only .npz and .safetensors files have keys", quoted_key(*key));
      if (is_npy()) return read_npy(content_, most_entries);
      return read_text(content_.bytes);
    }
    if (!key && all.size() > 1)
      refuse("holds {} arrays; choose one with FILE:KEY. The keys are {}", all.size(),
             list_of_keys(all));
    const std::string& chosen = key ? *key : all[0];
    if (!std::ranges::binary_search(all, chosen)) refuse_the_key(chosen, all);
    try {
      return is_zip() ? read_npz(path_, chosen, most_entries)
                      : read_safetensors(content_, chosen, most_entries);
    } catch (const UsageError& cause) {
      refuse("{} {}", quoted_key(chosen), cause.what());
    }
  }

 private:
  bool is_npy() const { return npy_magic.starts_with(content_.bytes.substr(0, npy_magic.size())); }
  bool is_zip() const {
    return content_.bytes.starts_with("PK\3\4") || content_.bytes.starts_with("PK\5\6");
  }

  // A checkpoint has too many keys to show, so a part of one finds it.
  [[noreturn]] static void refuse_the_key(const std::string& key, std::vector<std::string> all) {
    sort_stably(all, std::less(),
                [&](const std::string& each) { return each.find(key) == std::string::npos; });
    refuse("has no key {}. The keys are {}", quoted_key(key), list_of_keys(all));
  }

  std::filesystem::path path_;
  SharedBytes content_;
};

template <class Read>
auto naming_the_file(const std::filesystem::path& file, const Read& read) {
  try {
    return read(OpenFile(file));
  } catch (const UsageError& cause) {
    refuse("{}: {}", file.string(), cause.what());
  }
}

}  // namespace

MatrixFile read_matrix_file(const std::filesystem::path& file,
                            const std::optional<std::string>& key) {
  auto content = naming_the_file(
      file, [&](const OpenFile& open) { return open.read(key, most_entries_in_a_file); });
  if (auto* text = std::get_if<MatrixFile>(&content)) return std::move(*text);
  const ArrayFile& array = std::get<ArrayFile>(content);
  const Array stack = array.values.with_two_axes();
  MatrixFile read{std::vector<Matrix>(stack.members()), array.type, array.rounded};
  for (Index member = 0; member < std::ssize(read.members); ++member)
    read.members[member] = stack.member(member).matrix();
  return read;
}

ArrayFile read_array_file(const std::filesystem::path& file,
                          const std::optional<std::string>& key) {
  auto content = naming_the_file(
      file, [&](const OpenFile& open) { return open.read(key, most_entries_in_an_array); });
  if (auto* array = std::get_if<ArrayFile>(&content)) return std::move(*array);
  // Text is written row by row, so it counts as an array in C order.
  const MatrixFile& text = std::get<MatrixFile>(content);
  const auto rows = std::make_shared<Matrix>(apply(Op::transpose, text.members[0]));
  return {Array::contiguous(view_of(*rows).type, {rows->cols(), rows->rows()}, false,
                            {rows, rows->parts().data()}),
          text.type, text.rounded};
}

std::vector<std::string> keys_in(const std::filesystem::path& file) {
  return naming_the_file(file, [](const OpenFile& open) { return open.keys(); });
}

}  // namespace cuconform

#include "harness/results/files/npy_header.hpp"

#include <fmt/ranges.h>

#include <regex>

#include "harness/model/text/names.hpp"
#include "harness/results/files/formats.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

constexpr std::size_t longest_npy_header = 10000;  // as in numpy.load

// What the dtype holds, if not numbers.
std::string_view unusable_dtype(std::string_view dictionary) {
  const auto has = [&](auto... text) {
    return ((dictionary.find(text) != std::string_view::npos) || ...);
  };
  if (has("[(")) return "a structured dtype";
  if (has("|O")) return "Python objects";
  if (has("|S", "<U", ">U")) return "strings";
  if (has("M8", "m8")) return "dates or times";
  return {};
}

// The header is a Python dictionary. `pattern` is that of the value, with one group.
std::string value_in(const std::string& dictionary, std::string_view key,
                     std::string_view pattern) {
  std::smatch found;
  if (!std::regex_search(dictionary, found,
                         std::regex(fmt::format(R"(['"]{}['"]\s*:\s*{})", key, pattern))))
    refuse("has a damaged .npy header: it has no valid '{}'", key);
  return found.str(1);
}

std::vector<std::size_t> shape_in(const std::string& dictionary) {
  const std::string tuple = value_in(dictionary, "shape", R"(\(([^)]{0,2000})\))");
  std::vector<std::size_t> shape;
  for (std::string_view text : split(tuple, ',')) {
    if (text.ends_with('L')) text.remove_suffix(1);  // Python 2 wrote that
    const auto length = whole_number(text);
    if (!length || *length < 0)
      refuse("has a damaged .npy header: {} is not a length", excerpt(text));
    shape.push_back(*length);
  }
  if (shape.size() > 64) refuse("has a damaged .npy header: it has more than 64 axes");
  return shape;
}

}  // namespace

NpyHeader take_npy_header(std::string_view& bytes) {
  const auto take = [&](std::size_t count) {
    if (bytes.size() < count) refuse("is truncated: it ends inside the .npy header");
    const auto taken = bytes.substr(0, count);
    bytes.remove_prefix(count);
    return taken;
  };
  const int version = static_cast<unsigned char>(take(npy_magic.size() + 2)[npy_magic.size()]);
  if (version < 1 || version > 3)
    refuse("is .npy of version {}; only versions 1 to 3 can be read", version);
  std::size_t length = 0;
  for (int shift = 0; const unsigned char byte : take(version == 1 ? 2 : 4))
    length |= std::size_t{byte} << (8 * shift++);
  const std::string_view dictionary = take(length);
  if (const auto held = unusable_dtype(dictionary.substr(0, longest_npy_header)); !held.empty())
    refuse("holds {}; save plain numbers, as with numpy.save(f, a.astype(float))", held);
  // ml_dtypes writes '<V2' for bfloat16 alone, but '<V1' for many types.
  if (const auto at = std::min(dictionary.find("|V"), dictionary.find("<V"));
      at != std::string_view::npos && dictionary.substr(at, 4) != "<V2'")
    refuse(
        "holds a dtype that NumPy lacks, such as bfloat16 or an 8-bit float, and does not say "
        "which; save it as .safetensors");
  if (length == 0 || length > longest_npy_header)
    refuse("has a damaged .npy header: its length is {}", length);

  const std::string text(dictionary);
  return {value_in(text, "descr", R"(['"]([<>|=][a-zA-Z]\d{1,3})['"])"),
          value_in(text, "fortran_order", "(True|False)") == "True", shape_in(text)};
}

std::string npy_header_bytes(const NpyHeader& header) {
  std::string dictionary =
      fmt::format("{{'descr': '{}', 'fortran_order': {}, 'shape': ({}{}), }}", header.dtype,
                  header.fortran_order ? "True" : "False", fmt::join(header.shape, ", "),
                  header.shape.size() == 1 ? "," : "");
  // Version 1.0 and the length take four bytes. Spaces and a line end align the data.
  constexpr std::size_t alignment = 64;
  dictionary.append(alignment - 1 - (npy_magic.size() + 4 + dictionary.size()) % alignment, ' ');
  dictionary += '\n';
  const std::string version_and_length{1, 0, static_cast<char>(dictionary.size() % 256),
                                       static_cast<char>(dictionary.size() / 256)};
  return std::string(npy_magic) + version_and_length + dictionary;
}

}  // namespace cuconform

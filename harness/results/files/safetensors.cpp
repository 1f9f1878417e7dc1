// The length of a JSON header, the header, and the arrays in C order.
#include <cstring>
#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/results/files/formats.hpp"
#include "harness/results/files/refusals.hpp"

namespace cuconform {
namespace {

using SafetensorsHeader = nlohmann::json;

// Enough for a hundred thousand arrays.
constexpr std::uint64_t longest_safetensors_header = 16 << 20;
constexpr std::size_t length_bytes = sizeof(std::uint64_t);

struct SafetensorsDtype {
  std::string_view name;
  std::string_view as_in_npy;
  std::optional<Type> written_for;
};

constexpr auto safetensors_dtypes = std::to_array<SafetensorsDtype>({{"BOOL", "<b1"},
                                                                     {"U8", "<u1", Type::u8},
                                                                     {"I8", "<i1", Type::i8},
                                                                     {"U16", "<u2"},
                                                                     {"I16", "<i2"},
                                                                     {"U32", "<u4"},
                                                                     {"I32", "<i4", Type::i32},
                                                                     {"U64", "<u8"},
                                                                     {"I64", "<i8"},
                                                                     {"F8_E4M3", "<V1", Type::e4m3},
                                                                     {"F8_E5M2", "<f1", Type::e5m2},
                                                                     {"BF16", "<V2", Type::bf16},
                                                                     {"F16", "<f2", Type::f16},
                                                                     {"F32", "<f4", Type::f32},
                                                                     {"F64", "<f8", Type::f64},
                                                                     {"C64", "<c8", Type::c32}});

// Removes it from the front of `bytes`.
SafetensorsHeader take_safetensors_header(std::string_view& bytes) {
  std::uint64_t length = 0;
  std::memcpy(&length, bytes.data(), length_bytes);
  bytes.remove_prefix(length_bytes);
  if (length > longest_safetensors_header)
    refuse("has a .safetensors header of {} bytes, which is past the limit of 16 MiB", length);
  if (length > bytes.size()) refuse("is truncated: it ends inside the .safetensors header");
  auto header = SafetensorsHeader::parse(bytes.substr(0, length), nullptr, false);
  if (!header.is_object()) refuse("has a damaged .safetensors header: it is not JSON");
  header.erase("__metadata__");
  bytes.remove_prefix(length);
  return header;
}

std::vector<std::size_t> lengths_in(const SafetensorsHeader& entry, const char* field) {
  const auto list = entry.find(field);
  if (list == entry.end() || !list->is_array() || list->size() > 64 ||
      !std::ranges::all_of(*list, &SafetensorsHeader::is_number_unsigned))
    refuse("has a damaged .safetensors header: it has no valid '{}'", field);
  return list->get<std::vector<std::size_t>>();
}

std::string npy_dtype_of(const SafetensorsHeader& entry) {
  const auto name = entry.find("dtype");
  if (name == entry.end() || !name->is_string())
    refuse("has a damaged .safetensors header: it has no valid 'dtype'");
  const auto text = name->get<std::string>();
  for (const SafetensorsDtype& dtype : safetensors_dtypes)
    if (dtype.name == text) return std::string(dtype.as_in_npy);
  refuse("has the dtype {}, which cannot be checked; convert it, as with t.float()", excerpt(text));
}

}  // namespace

bool has_safetensors_header(std::string_view bytes) {
  return bytes.size() > length_bytes && bytes[length_bytes - 1] == 0 && bytes[length_bytes] == '{';
}

std::vector<std::string> keys_in_safetensors(std::string_view bytes) {
  const SafetensorsHeader header = take_safetensors_header(bytes);
  std::vector<std::string> keys;
  for (const auto& entry : header.items()) keys.push_back(entry.key());
  return keys;
}

ArrayFile read_safetensors(SharedBytes file, const std::string& key, Index most_entries) {
  const SafetensorsHeader header = take_safetensors_header(file.bytes);
  const SafetensorsHeader& entry = header.at(key);
  const NpyHeader layout{npy_dtype_of(entry), false, lengths_in(entry, "shape")};
  const auto offsets = lengths_in(entry, "data_offsets");
  if (offsets.size() != 2 || offsets[0] > offsets[1] ||
      offsets[1] - offsets[0] != npy_data_bytes(layout, most_entries))
    refuse("has a damaged .safetensors header: 'data_offsets' does not fit the shape and dtype");
  if (offsets[1] > file.bytes.size())
    refuse("is truncated: it has {} of the {} bytes of data that its header names",
           file.bytes.size(), offsets[1]);
  file.bytes = file.bytes.substr(offsets[0], offsets[1] - offsets[0]);
  return read_npy_data(layout, file);
}

void write_safetensors(const std::filesystem::path& file, const std::string& key,
                       const Array& values) {
  const auto* const dtype =
      std::ranges::find(safetensors_dtypes, values.type, &SafetensorsDtype::written_for);
  if (dtype == safetensors_dtypes.end()) throw std::logic_error(".safetensors lacks this type");
  const Index bytes = values.entries() * size_of(values.type);
  SafetensorsHeader header;
  header[key] = {{"dtype", dtype->name}, {"shape", values.shape}, {"data_offsets", {0, bytes}}};
  std::string text = header.dump();
  text.append(-text.size() % length_bytes, ' ');  // aligns the data
  const std::uint64_t length = text.size();

  std::ofstream stream(file, std::ios::binary);
  stream.write(reinterpret_cast<const char*>(&length), length_bytes) << text;
  stream.write(reinterpret_cast<const char*>(values.data), bytes);
  close_written(stream, file);
}

}  // namespace cuconform

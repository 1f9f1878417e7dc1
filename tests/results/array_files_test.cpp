// .npz and .safetensors, which hold several arrays.
#include <minizip/zip.h>

#include "tests/results/matrix_files.hpp"

namespace cuconform {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

class ArrayFiles : public MatrixFiles {
 protected:
  static std::string safetensors(const std::string& header, const std::string& data) {
    return bytes_of<std::uint64_t>({header.size()}) + header + data;
  }
  static std::string tensor(std::string_view dtype, std::string_view shape,
                            const std::string& data) {
    return safetensors(
        fmt::format(R"({{"t": {{"dtype": "{}", "shape": [{}], "data_offsets": [0, {}]}}}})", dtype,
                    shape, data.size()),
        data);
  }

  std::string zipped(const std::vector<std::pair<std::string, std::string>>& members,
                     int method = 0, int zip64 = 0) const {
    zipFile zip = zipOpen64(file.c_str(), APPEND_STATUS_CREATE);
    for (const auto& [name, content] : members) {
      zipOpenNewFileInZip64(zip, name.c_str(), nullptr, nullptr, 0, nullptr, 0, nullptr, method,
                            Z_DEFAULT_COMPRESSION, zip64);
      zipWriteInFileInZip(zip, content.data(), content.size());
      zipCloseFileInZip(zip);
    }
    zipClose(zip, nullptr);
    return test::read_file(file);
  }

  std::string pair = npy("'<f4'", "1, 2", bytes_of({1.5F, -2.0F}));
};

TEST_F(ArrayFiles, ReadsTheNarrowFloatsInTheirOwnTypes) {
  const std::vector<std::tuple<std::string, Type, std::string>> examples{
      {tensor("BF16", "1, 2", bytes_of<std::uint16_t>({0x3FC0, 0xC000})), Type::bf16, "1.5 -2"},
      {npy("'<V2'", "1, 2", bytes_of<std::uint16_t>({0x3FC0, 0xC000})), Type::bf16, "1.5 -2"},
      {tensor("F16", "2", bytes_of<std::uint16_t>({0x3E00, 0xC000})), Type::f16, "1.5; -2"},
      {tensor("F8_E4M3", "2, 1, 2", "\x3c\xc0\x7e\x01"), Type::e4m3, "1.5 -2 | 448 0.001953125"},
      {tensor("F8_E5M2", "", "{"), Type::e5m2, "57344"}};
  for (const auto& [content, type, values] : examples) {
    EXPECT_EQ(values_of(read(content)), values);
    EXPECT_EQ(read(content).type, type);
    EXPECT_EQ(read_array_file(file).values.type, type);
  }
}

TEST_F(ArrayFiles, ReadsOneArrayAndNeedsNothingOfTheOthers) {
  test::write_file(file, safetensors(R"({"__metadata__": {"format": "pt"},
      "größe": {"dtype": "I64", "shape": [1], "data_offsets": [1, 9]},
      "odd": {"dtype": "F4", "shape": [9999999999], "data_offsets": [9, 5000000009]}})",
                                     "x" + bytes_of<std::int64_t>({-7})));
  EXPECT_THAT(keys_in(file), ElementsAre("größe", "odd"));
  EXPECT_EQ(values_of(read_matrix_file(file, "größe")), "-7");
  EXPECT_THAT(refusal_of(file), HasSubstr("choose one with FILE:KEY. The keys are 'größe', 'odd'"));
  EXPECT_THAT([&] { read_matrix_file(file, "o\x1b"); },
              testing::ThrowsMessage<UsageError>(HasSubstr("has no key 'o\\x1b'")));
}

TEST_F(ArrayFiles, RefusesASafetensorsHeaderThatLies) {
  const auto entry = [](const std::string& fields) {
    return safetensors(R"({"t": {)" + fields + "}}", "12345678");
  };
  expect_refusals(
      {{bytes_of<std::uint64_t>({1UL << 40}) + "{}", "past the limit of 16 MiB"},
       {bytes_of<std::uint64_t>({100}) + "{}", "ends inside the .safetensors header"},
       {safetensors("{\"t\"", ""), "it is not JSON"},
       {safetensors("{}", ""), "holds no array"},
       {safetensors(R"({"t": 3})", ""), "no valid 'dtype'"},
       {tensor("F8_E8M0", "1", "x"), "has the dtype 'F8_E8M0'"},
       {tensor("F32", "3", "12345678"), "does not fit the shape"},
       {tensor("F32", "-2", "12345678"), "no valid 'shape'"},
       {tensor("F32", "4294967296, 4294967296", ""), "is too large"},
       {entry(R"("dtype": "F64", "shape": [1], "data_offsets": [8, 16])"), "is truncated"},
       {entry(R"("dtype": "F64", "shape": [1], "data_offsets": [18446744073709551615, 7])"),
        "does not fit the shape"}});
}

TEST_F(ArrayFiles, ReadsNpzStoredOrDeflatedAndWithZip64) {
  for (const int method : {0, Z_DEFLATED})
    for (const int zip64 : {0, 1}) {
      zipped({{"b.npy", npy("'<i8'", "", bytes_of<std::int64_t>({3}))},
              {"__MACOSX/._b.npy", "?"},
              {"a.npy", pair}},
             method, zip64);
      EXPECT_THAT(keys_in(file), ElementsAre("a", "b"));
      EXPECT_EQ(values_of(read_matrix_file(file, "a")), "1.5 -2");
      EXPECT_EQ(values_of(read_matrix_file(file, "b")), "3");
    }
}

TEST_F(ArrayFiles, RefusesADamagedNpzAndUnpacksNoBomb) {
  const std::string whole = zipped({{"a.npy", pair}});
  std::string changed = whole;
  changed[whole.find(bytes_of({1.5F}))] = 1;
  std::string inflated = zipped({{"a.npy", npy("'<f4'", "8192, 8192", "")}}, Z_DEFLATED);
  inflated.replace(inflated.find("PK\1\2") + 24, 4, bytes_of<std::uint32_t>({(1U << 28) + 190}));
  const std::string zeros(1 << 20, '\0');
  expect_refusals(
      {{whole.substr(0, whole.size() - 30), "truncated or damaged"},
       {changed, "its checksum is wrong"},
       {inflated, "too short for the"},
       {zipped({{"a.npy", pair + zeros}}, Z_DEFLATED), "1048576 bytes after its array"},
       {zipped({{"a.npy", npy("'<f4'", "99999, 99999", zeros)}}, Z_DEFLATED), "is too large"},
       {zipped({{"a.npy", pair}, {"a.npy", pair}}), "two arrays with the key 'a'"},
       {zipped({{"a.npy", "1 2 3 4 5 6"}}), "'a' is not a .npy file"},
       {zipped({{"xl/workbook.xml", ""}}), "save a spreadsheet as CSV"}});
}

TEST_F(ArrayFiles, SaysHowToConvertAPickle) {
  EXPECT_THAT(refusal_of(SOURCE_FOLDER "/tests/fixtures/results/tensor.pt"),
              testing::AllOf(HasSubstr("is never loaded"), HasSubstr("save_file")));
}

}  // namespace
}  // namespace cuconform

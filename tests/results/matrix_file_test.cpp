#include <algorithm>

#include "tests/results/matrix_files.hpp"

namespace cuconform {
namespace {

TEST_F(MatrixFiles, NpyHasAnyShapeInEitherOrder) {
  const auto six = bytes_of<std::int8_t>({1, 2, 3, 4, 5, 6});
  const auto twelve = six + bytes_of<std::int8_t>({7, 8, 9, 10, 11, 12});
  expect_values(
      {{npy("'|i1'", "", "\7"), "7"},
       {npy("'|i1'", "6,", six), "1; 2; 3; 4; 5; 6"},
       {npy("'|i1'", "2, 3", six), "1 2 3; 4 5 6"},
       {npy("'|i1'", "2, 3", six, true, 2), "1 3 5; 2 4 6"},
       {npy("'|i1'", "3, 1, 2", six, false, 3), "1 2 | 3 4 | 5 6"},
       {npy("'|i1'", "2, 2, 3", twelve, true), "1 5 9; 3 7 11 | 2 6 10; 4 8 12"},
       {npy("'|i1'", "2, 3, 1, 2", twelve, true), "1 7 | 3 9 | 5 11 | 2 8 | 4 10 | 6 12"}});
  const MatrixFile empty = read(npy("'<f4'", "2, 0, 3", ""));
  ASSERT_EQ(empty.members.size(), 2);
  EXPECT_EQ(empty.members[1].rows(), 0);
  EXPECT_EQ(empty.members[1].cols(), 3);
}

TEST_F(MatrixFiles, NpyHasAnyNumericDtype) {
  const auto long_double = fmt::format("'<f{}'", sizeof(long double));
  const auto long_complex = fmt::format("'<c{}'", 2 * sizeof(long double));
  expect_values({{npy("'|b1'", "2,", bytes_of({true, false})), "1; 0"},
                 {npy("'|u1'", "", "\xff"), "255"},
                 {npy("'>i2'", "", "\xff\xfe"), "-2"},
                 {npy("'<u4'", "", "\xff\xff\xff\xff"), "4294967295"},
                 {npy("'<f2'", "", bytes_of<std::uint16_t>({0xBE00})), "-1.5"},
                 {npy("'<f4'", "2,", bytes_of({NAN, -INFINITY})), "nan; -inf"},
                 {npy("'>c8'", "", bytes_of({0x803F, 0xC0})), "1-2j"},
                 {npy(long_double, "", bytes_of({2.5L})), "2.5"},
                 {npy(long_complex, "", bytes_of({1.0L, 2.0L})), "1+2j"}});
  EXPECT_EQ(read(npy("'<i2'", "", "ab")).type, std::nullopt);
  EXPECT_EQ(read(npy("'|i1'", "", "a")).type, Type::i8);
  EXPECT_EQ(read(npy(long_complex, "", bytes_of({1.0L, 2.0L}))).type, Type::c64);
  EXPECT_TRUE(read(npy(long_double, "", bytes_of({0.1L}))).rounded);
}

TEST_F(MatrixFiles, SayWhenAnIntegerIsRounded) {
  EXPECT_FALSE(read(npy("'<i8'", "", bytes_of({Index{1} << 60}))).rounded);
  EXPECT_TRUE(read(npy("'<u8'", "", bytes_of({UINT64_MAX}))).rounded);
  EXPECT_FALSE(read("9007199254740992 0.1 1e23").rounded);
  EXPECT_TRUE(read("9007199254740993").rounded);
  EXPECT_TRUE(read(market("array integer general\n1 1\n-9007199254740993")).rounded);
}

TEST_F(MatrixFiles, BadNpyIsNamed) {
  expect_refusals({{npy("'<f8'", "2, 2", "12345678"), "truncated: it has 8 of the 32 bytes"},
                   {npy("'|i1'", "2,", "123"), "1 bytes after its array"},
                   {npy("'<f8'", "0, 2, 2", ""), "a stack of no matrices"},
                   {npy("'<f8'", "8192, 8193", ""), "too large: 8192 x 8193"},
                   {npy("'<f8'", "4294967296, 4294967296", ""), "too large"},
                   {npy("'<f8'", "100000000, 0, 0", ""), "too large"},
                   {npy("'|O'", "1,", ""), "Python objects"},
                   {npy("'<U3'", "1,", ""), "strings"},
                   {npy("[('a', '<f8')]", "1,", ""), "a structured dtype"},
                   {npy("'|V2'", "1,", ""), "bfloat16"},
                   {npy("'<V1'", "1,", "8"), "does not say which"},
                   {npy("'<f3'", "1,", ""), "unknown dtype '<f3'"},
                   {npy("f8", "1,", ""), "damaged .npy header"},
                   {npy("'<f8'", "1,", "", false, 4), "version 4"}});
  const std::string whole = npy("'<f8'", "1,", "12345678");
  for (std::size_t size = 1; size < whole.size(); ++size)
    expect_refusals({{whole.substr(0, size), "is truncated"}});
}

TEST_F(MatrixFiles, WrittenNpyComesBackBitForBit) {
  for (const Type type : {Type::f16, Type::f32, Type::f64, Type::c32, Type::c64, Type::i32}) {
    Matrix a = Matrix::of(2, 3, is_complex(type), [](Index i, Index j) {
      return Scalar(static_cast<double>(i - 3 * j), -0.0);
    });
    if (type != Type::i32) a.set(0, 0, {-0.0, HUGE_VAL});
    const std::vector members{Matrix(2, 3, is_complex(type)), a};
    write_npy(file, type, members);
    const MatrixFile back = read_matrix_file(file);
    EXPECT_EQ(back.type, type);
    ASSERT_EQ(back.members.size(), 2);
    EXPECT_TRUE(std::ranges::equal(as_bytes(std::span(back.members[1].parts())),
                                   as_bytes(std::span(a.parts()))));
  }
}

TEST_F(MatrixFiles, NpyIsWrittenAsNumPyWritesIt) {
  const std::vector column{Matrix::column({0.1, 2.0})};
  write_npy(file, Type::f32, column);
  std::string header = "{'descr': '<f4', 'fortran_order': False, 'shape': (2, 1), }";
  header.resize(117, ' ');
  EXPECT_EQ(test::read_file(file),
            "\x93NUMPY" + bytes_of<char>({1, 0, 118, 0}) + header + '\n' + bytes_of({0.1F, 2.0F}));
  EXPECT_THROW(write_npy(folder / "missing/a.npy", Type::f32, column), CannotRun);
}

TEST_F(MatrixFiles, MatrixMarketIsExpanded) {
  expect_values({{market("array real general\n2 3\n1\n2\n3\n4\n5\n-0\n"), "1 3 5; 2 4 -0"},
                 {market("array integer symmetric\n2 2\n1\n2\n3"), "1 2; 2 3"},
                 {market("array real skew-symmetric\n2 2\n5\n"), "0 -5; 5 0"},
                 {market("array complex hermitian\n2 2\n1 0\n2 3\n4 0\n"), "1+0j 2-3j; 2+3j 4+0j"},
                 {market("coordinate complex symmetric\n2 2 1\n2 1 2 3\n"), "0+0j 2+3j; 2+3j 0+0j"},
                 {market("coordinate pattern symmetric\n2 2 2\n1 1\n1 2\n"), "1 1; 1 0"},
                 {market("coordinate real general\n1 2 3\n1 1 1\n1 2 nan\n1 1 2\n"), "3 nan"},
                 {market("coordinate real general\n1 2 0\n"), "0 0"},
                 {"\xef\xbb\xbf\r\n%matrixmarket MATRIX Coordinate Real GENERAL\r\n% a\r\n\r\n "
                  "1\t2  1\r\n%\r\n"
                  "1 2 1.5D+01\r\n\r\n",
                  "0 15"}});
}

TEST_F(MatrixFiles, BadMatrixMarketIsNamed) {
  const auto sparse = [](const std::string& rest) {
    return market("coordinate real general\n" + rest);
  };
  expect_refusals({{sparse(""), "ends before the line with the size"},
                   {sparse("2 2\n"), "line 2: expected the size as 'rows columns entries'"},
                   {sparse("2 2 2\n1 1 1\n"), "truncated: it has 1 of 2 entries"},
                   {sparse("2 2 1\n1 1 1\n2 2 1\n"), "line 4: there are more entries than the 1"},
                   {sparse("2 2 1\n0 1 1\n"), "line 3: entry (0, 1) is outside"},
                   {sparse("2 2 1\n1 3 1\n"), "entry (1, 3) is outside the 2 x 2 matrix"},
                   {sparse("2 2 1\n1.5 1 1\n"), "'1.5' is not a non-negative integer"},
                   {sparse("2 2 1\n1 1 1,5\n"), "'1,5' is not a real number"},
                   {sparse("2 2 1\n1 1 1 2\n"), "has 4 values, where the banner calls for 3"},
                   {sparse("100000 100000 1\n1 1 1\n"), "too large: 100000 x 100000"},
                   {"1 2\n" + sparse("1 1 0\n"), "line 1: '1 2' is above the Matrix Market banner"},
                   {market("array real\n"), "expected a banner like"},
                   {market("array float general\n"), "'float' in place of real or integer"},
                   {market("array pattern general\n"), "cannot combine 'array' with 'pattern'"},
                   {market("array integer general\n1 1\n1.5\n"), "'1.5' is not an integer"},
                   {market("array real symmetric\n2 3\n"), "not square"},
                   {market("array real symmetric\n2 2\n1\n2\n2\n3\n"), "more entries than the 3"},
                   {market("array complex hermitian\n1 1\n1 1\n"), "must be real"},
                   {market("coordinate real skew-symmetric\n1 1 1\n1 1 1\n"), "must be zero"},
                   {market("coordinate real symmetric\n2 2 2\n1 2 1\n2 1 1\n"), "both triangles"}});
}

TEST_F(MatrixFiles, OrdinaryVariationsOfTextGiveOneResult) {
  for (const char* text :
       {"1.5 -2\n3 40\n", "  1.5 \t -2 \r\n\r\n\t3   40", "\xef\xbb\xbf+1.5,-2\r3,40\r",
        "1.5;-2;\n;;\n3;40;\n", "1.5\t-2\t\n3\t40\t\n", "1.5,\t-2;\n3,\t40;\n", "1,5;-2\n3;40\n",
        "1,500\t-2,0\n3\t40\n", "\"1,5\",-2\n3,40\n", "\"1.5\", \"-2\"\n\"\",\"\"\n\"3\",\"40\"\n",
        "# 1 2\n1.5 -2 # first\n% 3 4\n3 40 % last\n",
        "Stiffness of run 7\n\nx1 x2\n1.5 -2\n3 40\n", "Run 7,\n\"a, b\",c\n1.5,-2\n3,40\n",
        "1.5D+00 -2.d0\n0x1.8p1 .4E2\n", ",0,1\n0,1.5,-2.0\n1,3.0,40.0\n",
        "\"\",\"V1\",\"V2\"\n\"a\",1.5,-2\n\"b\",3,40\n", ",a,b\n,1.5,-2\n,3,40\n"})
    expect_values({{text, "1.5 -2; 3 40"}});
}

TEST_F(MatrixFiles, TextHasAnyNumbers) {
  expect_values({{"7", "7"},
                 {"x\n0\n0.5\n1\n", "0; 0.5; 1"},
                 {"0,1\n1,0\n", "0 1; 1 0"},
                 {"NaN -Inf\ninfinity -0.0\n", "nan -inf; inf -0"},
                 {"5e-324 1e-999", "5e-324 0"},
                 {" (1.0e+00+2.0e+00j)  (3.0e+00-4.0e-01j)\n", "1+2j 3-0.4j"},
                 {"1,2i\n1 - 2im,nan+infj\n", "1+0j 0+2j; 1-2j nan+infj"}});
  EXPECT_EQ(read("1 2").type, std::nullopt);
  EXPECT_TRUE(read("1 2+0i").members[0].complex());
}

TEST_F(MatrixFiles, BadOrAmbiguousTextIsNamed) {
  expect_refusals({{"1 2\r\n\r\n3\r\n", "line 3: the rows are ragged: this one has 1 values"},
                   {"1,2\n3,4,5\n", "has 3 values, and line 1 has 2"},
                   {"1,,2\n", "line 1: a cell is empty"},
                   {"1\t2\t3\n4\t\t6\n", "line 2: a cell is empty"},
                   {",2\n3,4\n", "line 1: a cell is empty"},
                   {"a,b,c\n1,2,\n", "2 values under 3 names"},
                   {"1 2\n3 four\n", "line 2: 'four' is not a number"},
                   {"l.5 2\n3 4\n", "line 1: 'l.5' is not a number"},
                   {"A = 1 2\n3 4\n", "line 1: 'A' is not a number"},
                   {",about 0,1\n0,1,2\n", "line 1: 'about 0' is not a number"},
                   {"NA\n3\n", "line 1: 'NA'"},
                   {"1,2\n#N/A,4\n", "line 2: '#N/A'"},
                   {"5 %\n6 %\n", "'%' is not a number"},
                   {"1\n(5)\n", "'(5)'"},
                   {"1\n1e999\n", "'1e999' is not a number in double precision"},
                   {"1,2\n3,\"4", "line 2: '3,\"4'"},
                   {"1;2\n1,234;5\n", "line 2: '1,234' is ambiguous; write decimal points"},
                   {"1,5;1.234\n", "'1,5' is ambiguous beside numbers with a point"},
                   {"1,5 2,5\n", "is not a number"},
                   {"1 234\t5\n", "'1 234' is not a number"},
                   {"1,25\n3,05\n", "line 2: '3,05' may be one number or two"},
                   {"1 +2i\n", "'1 +2i' may be one number or two"},
                   {"0,1\n1.5,2.0\n", "line 1: '0,1' may be a header or a row"},
                   {"0,1\n1,2\n3,4\n", "may be a header or a row"},
                   {"\"V1\" \"V2\"\n\"1\" 5 6\n\"2\" 7 8\n", "may only number the rows"},
                   {"id,x\n0,5\n1,6\n", "may only number the rows"},
                   {"a,b\n# none\n", "has no row of numbers"},
                   {"1\n\x1b" + std::string(99, 'x'), "'\\x1b" + std::string(39, 'x') + "...'"}});
}

TEST_F(MatrixFiles, OversizedTextIsRefusedBeforeItIsRead) {
  std::string row;
  std::string column;
  for (int i = 0; i < 8193; ++i) {
    row += "1 ";
    column += "\n1";
  }
  expect_refusals({{row + column, "too large: 8194 x 8193"}});
  std::filesystem::resize_file(file, 32 * most_entries_in_a_file + 1);
  EXPECT_THAT(refusal_of(file), testing::HasSubstr("past the limit of 2 GiB"));
}

TEST_F(MatrixFiles, OtherFilesAreNamedWithTheFix) {
  EXPECT_THAT(refusal_of(file), testing::HasSubstr("No such file"));
  EXPECT_THAT(refusal_of(folder.path()), testing::HasSubstr("is a folder"));
  expect_refusals({{"", "is empty"},
                   {"PK\3\4", "numpy.save(f, t.cpu().numpy())"},
                   {"\x80\2", "is a pickle"},
                   {"\x1f\x8b", "gunzip"},
                   {"\xff\xfe", "save it as UTF-8"},
                   {bytes_of({1.0, 2.0}), "is binary"}});
}

}  // namespace
}  // namespace cuconform

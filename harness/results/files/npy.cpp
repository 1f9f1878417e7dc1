#include <algorithm>
#include <bit>
#include <fstream>

#include "harness/results/files/formats.hpp"
#include "harness/results/files/npy_header.hpp"
#include "harness/results/files/refusals.hpp"
#include "reference/narrow_float.hpp"
#include "reference/view.hpp"

namespace cuconform {
namespace {

static_assert(std::endian::native == std::endian::little);

constexpr std::size_t most_bytes_in_an_array = std::size_t{8} << 30;

template <class Stored>
double decode_npy_number(const char* at, bool big_endian, bool& rounded) {
  std::array<char, sizeof(Stored)> bytes{};
  std::copy_n(at, bytes.size(), bytes.begin());
  if (big_endian) std::ranges::reverse(bytes);
  const auto stored = std::bit_cast<Stored>(bytes);
  const auto value = static_cast<double>(stored);
  if constexpr (std::numeric_limits<Stored>::digits > std::numeric_limits<double>::digits)
    rounded |= !std::isnan(value) && static_cast<long double>(stored) != value;
  return value;
}

struct NpyDtype {
  char kind;
  Index bytes;
  std::optional<Type> type;
  double (*decode)(const char* at, bool big_endian, bool& rounded);

  std::string name() const { return fmt::format("{}{}", kind, bytes); }
};

template <class Part>
constexpr NpyDtype npy_dtype(char kind, std::optional<Type> type = std::nullopt) {
  return {kind, Index{sizeof(Part)} * (kind == 'c' ? 2 : 1), type, decode_npy_number<Part>};
}

// As in NumPy, a long double is taken to be this processor's.
constexpr std::array npy_dtypes{
    npy_dtype<std::uint8_t>('b'),           npy_dtype<std::int8_t>('i', Type::i8),
    npy_dtype<std::int16_t>('i'),           npy_dtype<std::int32_t>('i', Type::i32),
    npy_dtype<std::int64_t>('i'),           npy_dtype<std::uint8_t>('u', Type::u8),
    npy_dtype<std::uint16_t>('u'),          npy_dtype<std::uint32_t>('u'),
    npy_dtype<std::uint64_t>('u'),          npy_dtype<Half>('f', Type::f16),
    npy_dtype<float>('f', Type::f32),       npy_dtype<double>('f', Type::f64),
    npy_dtype<long double>('f', Type::f64), npy_dtype<float>('c', Type::c32),
    npy_dtype<double>('c', Type::c64),      npy_dtype<long double>('c', Type::c64),
    npy_dtype<Bfloat16>('V', Type::bf16),   npy_dtype<Float8E5M2>('f', Type::e5m2),
    npy_dtype<Float8E4M3>('V', Type::e4m3)};

const NpyDtype& npy_dtype_named(std::string_view name) {
  for (const NpyDtype& dtype : npy_dtypes)
    if (dtype.name() == name.substr(1)) return dtype;
  refuse("has the unknown dtype {}; save it with numpy.save(f, a.astype(float))", excerpt(name));
}

// Otherwise it is read into double precision.
bool can_stay_as_it_is(const NpyHeader& header) {
  const NpyDtype& dtype = npy_dtype_named(header.dtype);
  return dtype.type && size_of(*dtype.type) == dtype.bytes && header.dtype[0] != '>';
}

}  // namespace

std::size_t npy_data_bytes(const NpyHeader& header, Index most_entries) {
  require_entries_within_limit(header.shape,
                               can_stay_as_it_is(header) ? most_entries : most_entries_in_a_file);
  std::size_t bytes = npy_dtype_named(header.dtype).bytes;
  for (const std::size_t length : header.shape) bytes *= length;
  if (bytes > most_bytes_in_an_array)
    refuse("is too large: {} bytes is past the limit of 8 GiB", bytes);
  return bytes;
}

void require_npy_data_bytes(const NpyHeader& header, std::size_t present, std::size_t needed) {
  if (present < needed) {
    const auto type = npy_dtype_named(header.dtype).type;
    refuse("is truncated: it has {} of the {} bytes of data that its shape needs{}", present,
           needed, type && can_stay_as_it_is(header) ? fmt::format(" in {}", name_of(*type)) : "");
  }
  if (present > needed)
    refuse("has {} bytes after its array; save one array a file, or one numpy.stack of them",
           present - needed);
}

ArrayFile read_npy_data(const NpyHeader& header, const SharedBytes& data) {
  const NpyDtype& dtype = npy_dtype_named(header.dtype);
  const auto array_at = [&](Type type, std::shared_ptr<const void> start) {
    Array values = Array::contiguous(type, {header.shape.begin(), header.shape.end()},
                                     header.fortran_order, std::move(start));
    if (values.with_two_axes().members() == 0) refuse("is a stack of no matrices");
    return values;
  };
  if (dtype.type && can_stay_as_it_is(header))
    return {array_at(*dtype.type, {data.owner, data.bytes.data()}), dtype.type};

  const bool complex = dtype.kind == 'c';
  const std::size_t part_bytes = dtype.bytes / (complex ? 2 : 1);
  const auto parts = std::make_shared<std::vector<double>>(data.bytes.size() / part_bytes);
  bool rounded = false;
  for (std::size_t at = 0; at < parts->size(); ++at)
    (*parts)[at] = dtype.decode(&data.bytes[at * part_bytes], header.dtype[0] == '>', rounded);
  return {array_at(complex ? Type::c64 : Type::f64, {parts, parts->data()}), dtype.type, rounded};
}

ArrayFile read_npy(SharedBytes file, Index most_entries) {
  const NpyHeader header = take_npy_header(file.bytes);
  require_npy_data_bytes(header, file.bytes.size(), npy_data_bytes(header, most_entries));
  return read_npy_data(header, file);
}

void write_npy(const std::filesystem::path& file, Type type, std::span<const Matrix> members) {
  if (members.empty()) throw std::logic_error("a .npy file needs a matrix");
  const Index rows = members[0].rows();
  const Index cols = members[0].cols();
  const char float_kind = is_complex(type) ? 'c' : 'f';
  NpyHeader header{fmt::format("<{}{}", is_integer(type) ? 'i' : float_kind, size_of(type))};
  if (members.size() > 1) header.shape.push_back(members.size());
  for (const Index length : {rows, cols}) header.shape.push_back(length);

  std::ofstream stream(file, std::ios::binary);
  stream << npy_header_bytes(header);
  std::vector<std::byte> data(rows * cols * size_of(type));
  // C order is the transpose in column-major order.
  const View transposed{type, data.data(), cols, rows, cols};
  for (const Matrix& member : members) {
    transposed.store(apply(Op::transpose, member));
    stream.write(reinterpret_cast<const char*>(data.data()), std::ssize(data));
  }
  close_written(stream, file);
}

}  // namespace cuconform

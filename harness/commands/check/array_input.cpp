#include "harness/commands/check/array_input.hpp"

#include <fmt/format.h>

#include <cstring>

#include "reference/portable/errors.hpp"

namespace cuconform {
namespace {

// Up to here an operand is kept in double precision, in which `repro` can simplify its values.
constexpr Index most_entries_kept_plain = 1 << 20;

// Whether `holds` is true of each piece of the array, as one column in the order of the file.
template <class Holds>
bool all_pieces(const Array& contiguous, const Holds& holds) {
  constexpr Index at_once = 1 << 16;
  const Index entries = contiguous.entries();
  const Array column{contiguous.type, {entries, 1}, {1, entries}, nullptr, contiguous.data};
  for (Index first = 0; first < entries; first += at_once)
    if (!holds(column.block(first, 0, std::min(at_once, entries - first), 1), first)) return false;
  return true;
}

template <class Bits>
bool has_all_bits_of(Bits mask, const Array& piece) {
  const Index count = piece.rows() * size_of(piece.type) / Index{sizeof mask};
  Bits found = 0;
  for (Index i = 0; i < count; ++i) {
    Bits bits = 0;
    std::memcpy(&bits, piece.data + i * sizeof bits, sizeof bits);
    found |= (bits & mask) == mask ? 1 : 0;
  }
  return found != 0;
}

// From the bits, since decoding a vocabulary's matrix would take seconds.
bool is_finite_piece(const Array& piece) {
  if (piece.type == Type::e4m3) return !has_all_bits_of<std::uint8_t>(0x7F, piece);
  if (piece.type == Type::e5m2) return !has_all_bits_of<std::uint8_t>(0x7C, piece);
  if (piece.type == Type::f16) return !has_all_bits_of<std::uint16_t>(0x7C00, piece);
  if (piece.type == Type::bf16) return !has_all_bits_of<std::uint16_t>(0x7F80, piece);
  if (piece.type == Type::f32) return !has_all_bits_of<std::uint32_t>(0x7F800000, piece);
  return is_finite(piece.matrix());
}

// "x[1,0,2]"
std::string entry_at_offset(std::string_view name, const Array& values, Index offset) {
  std::vector<Index> index(values.axes());
  for (Index axis = 0; axis < values.axes(); ++axis)
    index[axis] = offset / values.strides[axis] % values.shape[axis];
  return fmt::format("{}[{}]", name, fmt::join(index, ","));
}

}  // namespace

bool holds_exactly(Type type, const Array& values) {
  return type == values.type || all_pieces(values, [&](const Array& piece, Index) {
           const Matrix a = piece.matrix();
           return largest_modulus(difference(rounded_to(type, a), a)) == 0;
         });
}

bool holds_only_integers(const Array& values) {
  return all_pieces(values, [](const Array& piece, Index) {
    return portable::holds_only_integers(piece.matrix());
  });
}

void admit_array(std::string_view name, const ArrayFile& file, Type type, Remarks& remarks) {
  bool changed = file.rounded;
  all_pieces(file.values, [&](const Array& piece, Index first) {
    if (piece.type == type && is_finite_piece(piece)) return true;
    const Matrix given = piece.matrix();
    const Matrix rounded = rounded_to(type, given);
    for (Index i = 0; i < given.rows(); ++i) {
      if (rounded(i) == given(i) && is_finite(given(i))) continue;
      changed = true;
      require_a_value_of(type, given(i), rounded(i),
                         [&] { return entry_at_offset(name, file.values, first + i); });
    }
    return true;
  });
  warn_of_another_type(name, changed, file.type, type, remarks);
}

StoredOperand stored_operand(const Array& stack, Type type, Index members) {
  const Index entries = saturated_product(members, stack.rows() * stack.cols());
  // The families turn a vector round, for which they need its values.
  const bool is_vector = stack.cols() == 1 && members == 1;
  if (entries > most_entries_kept_plain && !is_complex(type) && !is_vector) {
    const auto packed = std::make_shared<PackedStack>(
        PackedStack::Shape{type, stack.members(), stack.rows(), stack.cols()});
    for (Index member = 0; member < stack.members(); ++member)
      stack.member(member).copy_to(packed->view(member));
    return StoredOperand(packed);
  }
  if (entries > most_entries_in_a_file)
    throw UsageError(fmt::format("a vector or a complex operand may have up to {} entries, not {}",
                                 most_entries_in_a_file, entries));
  StoredOperand plain;
  for (Index member = 0; member < members; ++member)
    plain.push_back(rounded_to(type, stack.member(member % stack.members()).matrix()));
  return plain;
}

}  // namespace cuconform

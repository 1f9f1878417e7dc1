// The kernels that make a case's inputs, watch its guards, and sum up a whole matrix.
#pragma once

#include "reference/kernels/grid.hpp"
#include "reference/kernels/recipe.hpp"

namespace cuconform::kernels {

// Work items that report anything do so to one of these many cells, which start as zero.
inline constexpr Index cells = 256;

// Neither depends on the order in which the items come, so a result has the same bits every time.
// The host runs one item at a time.
#ifdef __CUDA_ARCH__
inline void add_to(uint64_t* cell, uint64_t value) {
  __nvvm_atom_add_gen_ll(reinterpret_cast<long long*>(cell), static_cast<long long>(value));
}
inline void raise_to(uint64_t* cell, uint64_t value) {
  __nvvm_atom_max_gen_ull(reinterpret_cast<unsigned long long*>(cell), value);
}
#else
inline void add_to(uint64_t* cell, uint64_t value) { *cell += value; }
inline void raise_to(uint64_t* cell, uint64_t value) { *cell = *cell < value ? value : *cell; }
#endif

// An item takes 16 entries, and those of 32 neighbouring items lie side by side.
inline Index items_for(Index entries) { return (entries + 511) / 512 * 32; }

template <class Visit>
inline void for_each_entry_of(Index item, Index entries, Visit visit) {
  const Index first = item / 32 * 512 + item % 32;
  for (Index entry = first; entry < first + 512 && entry < entries; entry += 32) visit(entry);
}

// One element's bytes in one number, which changes with any of them.
inline uint64_t bits_at(const char* address, Index bytes) {
  if (bytes == 1) return *reinterpret_cast<const uint8_t*>(address);
  if (bytes == 2) return *reinterpret_cast<const uint16_t*>(address);
  if (bytes == 4) return *reinterpret_cast<const uint32_t*>(address);
  const auto* const words = reinterpret_cast<const uint64_t*>(address);
  return bytes == 8 ? words[0] : mixed(words[0]) + words[1];
}

struct Generate {
  Grid to;
  Recipe recipe;

  Index items() const { return to.entries(); }
  void operator()(Index item) const {
    const Place place = to.place_of(item);
    if (!is_in(to.part, place.i, place.j)) return;
    const Number value = entry_of(recipe, place.member, place.i, place.j);
    as_parts(to.type, to.at(place), [&]<class Real>(Real* parts, bool complex) {
      parts[0] = static_cast<Real>(value.re);
      if (complex) parts[1] = static_cast<Real>(value.im);
    });
  }
};

// Adds up a hash of the grid's part.
struct Fingerprint {
  Grid of;
  Index element;  // bytes
  uint64_t salt;
  uint64_t* sums;

  Index items() const { return items_for(of.entries()); }
  void operator()(Index item) const {
    uint64_t sum = 0;
    for_each_entry_of(item, of.entries(), [&](Index entry) {
      if (const Place place = of.place_of(entry); is_in(of.part, place.i, place.j))
        sum += mixed(bits_at(of.at(place), element) + (salt + entry) * 0x9E3779B97F4A7C15);
    });
    add_to(sums + item % cells, sum);
  }
};

// Counts the elements of an operand and its guards that changed, and are not for the call to write.
struct Guard {
  const char* before;
  const char* after;
  Index element;  // bytes; the rest counts elements
  Index length;
  Index first;  // where the operand begins
  Index rows;
  Index cols;
  Index members;
  Index ld;
  Index stride;
  Part written;
  uint64_t* counts;

  bool may_change(Index at) const {
    if (at < 0 || rows == 0 || cols == 0) return false;
    // Members may lie between one another's columns.
    const bool interleaved = stride < ld;
    const Index slot = (interleaved ? at % ld : at) / stride;
    const Index j = (at - slot * stride) / ld;
    const Index i = at - slot * stride - j * ld;
    return slot < members && i < rows && j < cols && is_in(written, i, j);
  }
  Index items() const { return items_for(length); }
  void operator()(Index item) const {
    for_each_entry_of(item, length, [&](Index at) {
      if (bits_at(before + at * element, element) != bits_at(after + at * element, element) &&
          !may_change(at - first))
        add_to(counts + item % cells, 1);
    });
  }
};

// The largest |a - b|, as bits, which are in the order of the numbers with NaN above all.
struct Distance {
  Grid a;
  Grid b;
  uint64_t* largest;

  Index items() const { return items_for(a.entries()); }
  void operator()(Index item) const {
    double most = 0;
    for_each_entry_of(item, a.entries(), [&](Index entry) {
      const Place place = a.place_of(entry);
      most = larger(most, length_of(read_entry(a, place) - read_entry(b, place)));
    });
    uint64_t bits = 0;
    __builtin_memcpy(&bits, &most, sizeof bits);
    if (bits != 0) raise_to(largest + item % cells, bits);
  }
};

}  // namespace cuconform::kernels

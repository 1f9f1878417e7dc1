// Inputs of which any entry can be made by itself, and so all of them at once on a GPU.
#pragma once

#include "reference/kernels/element.hpp"

namespace cuconform {

// The first four are the matrix classes of the same names, bit for bit.
enum class Draw { random, normal, integers, binary, ones_and_twos, telescoping };

struct Recipe {
  Draw draw = Draw::random;
  Index rows = 0;
  Index cols = 0;
  bool complex = false;
  Structure structure = Structure::general;
  // Of a factor of a telescoping sum.
  bool sums_run_down = false;
  bool cancels = false;
  uint64_t seed = 0;
  uint64_t stream = 0;
  Index first_member = 0;
};

// The number at this position of a member's stream: Philox4x64-10, of Salmon et al. (SC11).
inline uint64_t word_of(const Recipe& recipe, Index member, Index position) {
  __extension__ using Wide = unsigned __int128;
  uint64_t a = position / 4;
  uint64_t b = recipe.first_member + member;
  uint64_t c = 0;
  uint64_t d = 0;
  for (uint64_t round = 0; round < 10; ++round) {
    const Wide first = Wide{0xD2E7470EE14C6C93} * a;
    const Wide second = Wide{0xCA5A826395121157} * c;
    a = static_cast<uint64_t>(second >> 64) ^ b ^ (recipe.seed + round * 0x9E3779B97F4A7C15);
    b = static_cast<uint64_t>(second);
    c = static_cast<uint64_t>(first >> 64) ^ d ^ (recipe.stream + round * 0xBB67AE8584CAA73B);
    d = static_cast<uint64_t>(first);
  }
  if (position % 4 < 2) return position % 2 == 0 ? a : b;
  return position % 2 == 0 ? c : d;
}

// SplitMix64's finaliser, a bijection in which every bit moves every other.
inline uint64_t mixed(uint64_t bits) {
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return bits ^ bits >> 31;
}

// No term of a telescoping sum is zero, but all except the first few cancel in pairs. The pairs
// overlap, so that the terms lost by cutting the sum anywhere do not cancel, and yet no stretch of
// terms adds up to more than a few. It is therefore exact in every type, however it is split.
inline Index unpaired_terms(Index depth) { return depth < 4 ? depth : 2 + depth % 2; }

// The term that this one cancels, or else itself.
inline Index cancelled_term(Index term, Index depth) {
  const Index first = unpaired_terms(depth);
  if (term < first || (term - first) % 2 == 0) return term;
  return term - first == 1 ? depth - 2 : term - 3;
}

// One factor holds ±1. The other holds ±1 and ±2, and changes its sign within a pair.
inline Number telescoping_entry(const Recipe& recipe, Index member, Index i, Index j) {
  const Index depth = recipe.sums_run_down ? recipe.rows : recipe.cols;
  const Index term = recipe.sums_run_down ? i : j;
  const Index cancelled = cancelled_term(term, depth);
  const uint64_t key = mixed(mixed(recipe.seed) + recipe.stream) + recipe.first_member + member;
  const uint64_t bits = mixed(mixed(key) + (recipe.sums_run_down ? j : i) * depth + cancelled);
  const auto part = [&](uint64_t two_bits) {
    const double size = recipe.cancels && two_bits / 2 % 2 == 1 ? 2 : 1;
    return (two_bits % 2 == 1) == (recipe.cancels && cancelled != term) ? size : -size;
  };
  return {part(bits), recipe.complex ? part(bits >> 2) : 0};
}

// `at` counts real and imaginary parts, column by column.
inline double drawn_part(const Recipe& recipe, Index member, Index at) {
  const auto uniform = [&](Index position) {
    return static_cast<double>(word_of(recipe, member, position) >> 11) * 0x1p-52 - 1;
  };
  if (recipe.draw == Draw::random) return uniform(at);
  if (recipe.draw == Draw::normal) {
    double sum = 0;
    for (Index i = 0; i < 12; ++i) sum += uniform(12 * at + i);
    return sum / 2;
  }
  const bool takes_a_bit = recipe.draw == Draw::ones_and_twos;
  const uint64_t word = word_of(recipe, member, takes_a_bit ? at / 64 : at);
  if (recipe.draw == Draw::integers) return static_cast<double>(word % 5) - 2;
  if (!takes_a_bit) return static_cast<double>(word % 2);
  return static_cast<double>((word >> at % 64) % 2) + (recipe.complex && at % 2 == 1 ? 0 : 1);
}

inline Number entry_of(const Recipe& recipe, Index member, Index i, Index j) {
  if (recipe.draw == Draw::telescoping) return telescoping_entry(recipe, member, i, j);
  const bool hermitian = recipe.structure != Structure::general;
  const bool mirrors = hermitian && i < j;
  const Index at = mirrors ? j + i * recipe.rows : i + j * recipe.rows;
  Number entry{drawn_part(recipe, member, recipe.complex ? 2 * at : at)};
  if (recipe.complex && (!hermitian || i != j))
    entry.im = (mirrors ? -1 : 1) * drawn_part(recipe, member, 2 * at + 1);
  if (recipe.structure == Structure::definite && i == j) {
    double largest = recipe.draw == Draw::normal ? 6 : 1;
    if (recipe.draw == Draw::integers) largest = 2;
    entry.re += 2 * largest * static_cast<double>(recipe.rows);
  }
  return entry;
}

}  // namespace cuconform

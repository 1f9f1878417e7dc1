// What tells one of cublasLtMatmul's kernels from another, and the shapes that try its edges.
#include "harness/model/cases/heuristic.hpp"

#include <fmt/format.h>
#include <xxhash.h>

#include <numeric>

#include "suites/cublas/lt/epilogue.hpp"

namespace cuconform {
namespace {

// The kernels take k in steps of so many terms.
constexpr Index usual_step = 64;
constexpr Index longest_step = 128;

struct NamedTile {
  Index id;
  Index rows;
  Index cols;
};
const std::vector<NamedTile> named_tiles{
#include "lt_tiles.inc"
};

// All that a kernel is specialised for besides the algorithm. The others differ from case to case.
std::string options_of(const CaseId& id, const Record& record) {
  constexpr std::array ignored{"seed", "terms", "matrix", "workspace", "batch", "alpha", "offer"};
  std::string options;
  for (const Axis* axis : id.symbol().axes)
    if (axis->default_value && std::ranges::count(ignored, axis->name) == 0 &&
        !axis->name.starts_with("pad") && !axis->name.starts_with("offset"))
      options += axis->text(id.value(*axis)) + ' ';
  Index alignment = 16;
  for (const OperandRecord& operand : record.operands)
    if (operand.is_matrix && operand.name != "bias")
      alignment =
          std::gcd(alignment, std::gcd(operand.ld, operand.misalignment) * size_of(operand.type));
  return options + std::to_string(alignment);
}

Offer describe_offer(const CaseId& id, const Record& record, std::span<const std::byte> entry,
                     const std::function<void*(const char*)>& symbol) {
  const auto get = reinterpret_cast<decltype(&cublasLtMatmulAlgoConfigGetAttribute)>(
      symbol("cublasLtMatmulAlgoConfigGetAttribute"));
  if (!get) throw Unavailable("the toolkit has no cublasLtMatmulAlgoConfigGetAttribute");
  const auto* const offer = reinterpret_cast<const cublasLtMatmulHeuristicResult_t*>(entry.data());
  // One that an older library lacks stays 0.
  const auto attribute = [&](cublasLtMatmulAlgoConfigAttributes_t which, std::size_t bytes = 4) {
    std::int32_t value = 0;
    get(&offer->algo, which, &value, bytes, &bytes);
    return Index{value};
  };
  const Index tile = attribute(CUBLASLT_ALGO_CONFIG_TILE_ID);
  const Index splits = attribute(CUBLASLT_ALGO_CONFIG_SPLITK_NUM);
  const std::array configuration{attribute(CUBLASLT_ALGO_CONFIG_ID),
                                 tile,
                                 std::clamp<Index>(splits, -2, 2),
                                 attribute(CUBLASLT_ALGO_CONFIG_REDUCTION_SCHEME),
                                 attribute(CUBLASLT_ALGO_CONFIG_CTA_SWIZZLING),
                                 attribute(CUBLASLT_ALGO_CONFIG_CUSTOM_OPTION),
                                 attribute(CUBLASLT_ALGO_CONFIG_STAGES_ID),
                                 attribute(CUBLASLT_ALGO_CONFIG_INNER_SHAPE_ID, 2),
                                 attribute(CUBLASLT_ALGO_CONFIG_CLUSTER_SHAPE_ID, 2)};
  const std::string name =
      fmt::format("{} {}", fmt::join(configuration, " "), options_of(id, record));
  const auto found = std::ranges::find(named_tiles, tile, &NamedTile::id);
  const NamedTile shape = found == named_tiles.end() ? NamedTile{tile, 32, 32} : *found;
  return {XXH3_64bits(name.data(), name.size()), shape.rows, shape.cols,
          std::max<Index>(splits, 1)};
}

// Rounding a large batch up to whole tiles could take tens of gibibytes.
constexpr Index most_entries = 1 << 29;
// Some releases get hundreds of these wrong, and the host needs seconds to confirm each large one.
constexpr Index most_entries_with_a_remainder = 1 << 25;

Index entries_of(const CaseId& id) {
  const Index m = id[wide::m];
  const Index n = id[wide::n];
  return (m * n + (m + n) * id[wide::k]) * id[axis::batch];
}

Fit fit_of(const CaseId& id, const Offer& offer) {
  if (entries_of(id) > most_entries) return Fit::other;
  const Index k = id[wide::k];
  const bool whole_rows = id[wide::m] % offer.tile_rows == 0;
  const bool whole_cols = id[wide::n] % offer.tile_cols == 0;
  if (whole_rows && whole_cols && k % (longest_step * offer.splits) == 0) return Fit::whole_tiles;
  if (const Index rest = k % (usual_step * offer.splits);
      offer.splits > 1 && rest > 0 && rest < usual_step)
    return entries_of(id) <= most_entries_with_a_remainder ? Fit::split_remainder : Fit::other;
  if (!whole_rows && !whole_cols && k % 32 != 0) return Fit::ragged;
  return k % longest_step == 0 && k / 32 % offer.splits != 0 ? Fit::uneven_splits : Fit::other;
}

std::vector<CaseId> neighbours_of(const CaseId& id, const Offer& offer) {
  const auto up = [](Index size, Index step) { return (size + step - 1) / step * step; };
  const Index m = up(id[wide::m], offer.tile_rows);
  const Index n = up(id[wide::n], offer.tile_cols);
  const Index k = up(id[wide::k], longest_step * offer.splits);
  std::vector<CaseId> cases;
  const auto add = [&](Index rows, Index cols, Index depth, Index pad = 0) {
    const CaseId other =
        id.with(wide::m, rows).with(wide::n, cols).with(wide::k, depth).with(axis::pad, pad);
    if (std::min({rows, cols, depth}) > 0 && !other.objection()) cases.push_back(other);
  };
  // The alignment chooses the kernel too, so each is tried.
  const Index aligned = std::max<Index>(16 / size_of(product_types(id).a), 1);
  const bool is_aligned =
      std::gcd(std::gcd(id[wide::m], id[wide::k]), id[axis::pad]) % aligned == 0;
  for (Index unit = aligned; unit >= (is_aligned ? aligned : 1); unit /= 2) {
    add(m, n, k, unit % aligned);
    const auto ragged = [&](Index size, Index step) {
      return size % step == 0 ? size - unit : size;
    };
    const Index rows = ragged(id[wide::m], offer.tile_rows);
    add(rows, ragged(id[wide::n], offer.tile_cols), ragged(id[wide::k], 32));
    add(rows, id[wide::n] % offer.tile_cols == 0 ? n - 1 : id[wide::n], ragged(id[wide::k], 32));
    add(m - unit, n - unit, k - unit);
  }
  if (offer.splits == 1) return cases;
  const Index shared = id[wide::k] - id[wide::k] % (usual_step * offer.splits);
  for (const Index depth : {k - longest_step, k + longest_step, shared + aligned,
                            shared + usual_step * offer.splits + aligned})
    add(id[wide::m], id[wide::n], depth, id[axis::pad]);
  return cases;
}

const HeuristicRegistration matmul_heuristic{
    {"matmul", "offer", describe_offer, fit_of, neighbours_of}};

}  // namespace
}  // namespace cuconform

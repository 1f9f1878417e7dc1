#include "suites/cusolver/distributed.hpp"

#include "harness/model/variations/variations.hpp"

namespace cuconform::mg {
namespace {

// Fills what a routine must not read, as in LAPACK's BLAS testers. Unlike NaN, it equals itself.
constexpr double rogue = -1e9;

Matrix rogue_parts(const BlockCyclic& layout, Type type) {
  return Matrix::of(layout.stored_rows(), layout.stored_cols(), is_complex(type),
                    [](Index, Index) { return rogue; });
}

Values parts_of(const BlockCyclic& layout) {
  return {.rows = layout.stored_rows(),
          .cols = layout.stored_cols(),
          .make = [=](Type type, Random&, bool) { return rogue_parts(layout, type); },
          .replaceable = false};
}

Object<cusolverMgHandle_t> handle_on(Case& c, const Operand& device_ids) {
  c.uses_default_stream();
  if (c.id()[earlier_handle]) {
    const auto earlier = c.new_object(FUNCTION(cusolverMgCreate));
    c.call(FUNCTION(cusolverMgDeviceSelect), earlier, device_ids.rows(), device_ids);
    c.call(FUNCTION(cusolverMgDestroy), earlier);
  }
  const auto handle = c.create(FUNCTION(cusolverMgCreate), FUNCTION(cusolverMgDestroy));
  c.call(FUNCTION(cusolverMgDeviceSelect), handle, device_ids.rows(), device_ids);
  return handle;
}

}  // namespace

const char* unsupported(const CaseId& id) {
  const auto is_zero = [&](const Axis* size) { return id.value(*size) == 0; };
  const bool empty = std::ranges::any_of(id.symbol().sizes(), is_zero);
  return empty ? "for a distributed matrix, every size must be at least 1" : nullptr;
}

Check Distributed::intact_around(Part written) const {
  return equal(around_window(parts, layout, written),
               around_window(parts.before(), layout, written));
}

void Distributed::store(const Member& member, const View& window, Part part) const {
  parts[member].store(layout.scatter(parts[member].load(), window.load(), part));
}

Grid::Grid(Case& c)
    : c_(c),
      device_ids_(c.in("deviceId", fixed(Matrix(c.id()[devices], 1))).of_type(Type::i32).on_host()),
      handle_(handle_on(c, device_ids_)),
      grid_(c.create(FUNCTION(cusolverMgCreateDeviceGrid), FUNCTION(cusolverMgDestroyGrid), 1,
                     device_ids_.rows(), device_ids_, NAMED(CUDALIBMG_GRID_MAPPING_COL_MAJOR))) {}

Operand Grid::whole(std::string_view name, Values values) const {
  return c_.in(name, std::move(values)).on_host().scratch();
}

Distributed Grid::deal_out(std::string_view name, const Operand& whole,
                           std::tuple<Index, Index> corner, Part read) const {
  const auto [count, width] = c_.axes(devices, block);
  const auto [row, col] = corner;
  const BlockCyclic layout{count, width, row - 1, col - 1, whole.rows(), whole.cols()};
  const auto input = whole.input();
  const auto parts = c_.in_out(name, parts_of(layout)).with_values([=](Type type, Index member) {
    return layout.scatter(rogue_parts(layout, type), input(member), read);
  });
  const Index last_row = c_.id()[axis::plant] == Plant::nan_first ? 0 : layout.rows - 1;
  return {parts.takes_nan_at(layout.row + last_row, layout.stored_column(0)), layout};
}

Distributed Grid::pivots_for(const Distributed& a) const {
  BlockCyclic layout = a.layout;
  layout.cols = std::min(layout.rows, layout.cols);
  layout.row = 0;
  layout.rows = 1;
  return {c_.in_out("IPIV", parts_of(layout)).of_type(Type::i32), layout};
}

Object<cudaLibMgMatrixDesc_t> Grid::describe(const Distributed& a) const {
  const Index rows = a.layout.stored_rows();
  return c_.create(FUNCTION(cusolverMgCreateMatrixDesc), FUNCTION(cusolverMgDestroyMatrixDesc),
                   rows, a.layout.col + a.layout.cols, rows, a.layout.block, c_.type(), grid_);
}

Operand Grid::info(InfoOperand which) const { return c_.info(which).on_host(); }

}  // namespace cuconform::mg

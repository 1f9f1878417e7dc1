// cusolverMg's handle, grid and distributed matrices. The devices are logical ones: the run's GPU,
// named once for each.
#pragma once

#include "reference/block_cyclic.hpp"
#include "suites/family.hpp"

namespace cuconform::mg {

inline const auto devices = number_axis("devices", 1, 1, 32);
inline const auto block = number_axis("block", 32, 1, 1024);
// The row and column, from 1, at which the routine's own part of a distributed matrix starts.
inline const auto ia = number_axis("ia", 1, 1, 1024);
inline const auto ja = number_axis("ja", 1, 1, 1024);
inline const auto ib = number_axis("ib", 1, 1, 1024);
inline const auto jb = number_axis("jb", 1, 1, 1024);
// Whether the thread has created and destroyed another handle before.
inline const auto earlier_handle = choice_axis<bool>("earlier_handle", {"no", "yes"});

const char* unsupported(const CaseId& id);

struct Distributed {
  Operand parts;
  BlockCyclic layout;

  auto pointers() const { return in_parts(parts, layout.devices); }
  Index first_row() const { return layout.row + 1; }
  Index first_col() const { return layout.col + 1; }
  Expression value() const { return window_of(parts, layout); }
  // Nothing but this part of the window has changed.
  Check intact_around(Part written) const;

  // For the host control.
  Matrix load(const Member& member) const { return layout.gather(parts[member].load()); }
  void store(const Member& member, const View& window, Part part = Part::all) const;
};

class Grid {
 public:
  explicit Grid(Case& c);

  Object<cusolverMgHandle_t> handle() const { return handle_; }
  // An input as one matrix, which no call takes.
  Operand whole(std::string_view name, Values values) const;
  Distributed deal_out(std::string_view name, const Operand& whole, std::tuple<Index, Index> corner,
                       Part read = Part::all) const;
  // A row that is dealt out like the columns of this matrix.
  Distributed pivots_for(const Distributed& a) const;
  Object<cudaLibMgMatrixDesc_t> describe(const Distributed& a) const;
  Workspace workspace() const { return c_.workspace_in_parts(c_.id()[devices]); }
  Operand info(InfoOperand which = own_info) const;

 private:
  Case& c_;
  Operand device_ids_;
  Object<cusolverMgHandle_t> handle_;
  Object<cudaLibMgGrid_t> grid_;
};

}  // namespace cuconform::mg

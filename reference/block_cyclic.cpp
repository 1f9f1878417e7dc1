#include "reference/block_cyclic.hpp"

#include "reference/portable_call.hpp"

namespace cuconform {

Expression window_of(const Expression& parts, const BlockCyclic& layout) {
  return PORTABLE(window_of, parts, layout.devices, layout.block, layout.row, layout.col,
                  layout.cols);
}

Expression around_window(const Expression& parts, const BlockCyclic& layout, Part part) {
  return PORTABLE(around_window, parts, layout.devices, layout.block, layout.row, layout.col,
                  layout.cols, part);
}

}  // namespace cuconform

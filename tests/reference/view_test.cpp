#include "reference/view.hpp"

#include <gtest/gtest.h>

#include <deque>

namespace cuconform::test {
namespace {

// Otherwise the host control's asum gives other bits from one run to the next.
TEST(Storage, BeginsOnACacheLineWhateverWasAllocatedBefore) {
  std::deque<Storage> all;
  for (Index rows = 0; rows < 20; ++rows) {
    const View& view = all.emplace_back(Type::f64, rows, 1).view();
    EXPECT_EQ(reinterpret_cast<std::uintptr_t>(view.data) % 64, 0) << rows;
  }
}

}  // namespace
}  // namespace cuconform::test

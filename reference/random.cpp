#include "reference/random.hpp"

#include <Random123/philox.h>

#include <algorithm>

namespace cuconform {

void Random::refill() {
  const auto block = r123::Philox4x64()({{blocks_++, member_, 0, 0}}, {{seed_, stream_}});
  std::ranges::copy(block, block_.begin());
  used_ = 0;
}

}  // namespace cuconform

// Reads a program's memory in the order of its stream. It allocates nothing on the GPU, launches
// nothing, and uses the driver API, whose errors the program's runtime does not see.
#pragma once

#include "harness/commands/audit/preload/exchange.hpp"

namespace cuconform::preload {

// Null if there is none, or no driver.
void* current_context();
bool is_capturing(exchange::Word stream);

class GpuReader {
 public:
  // The context is for a thread that has none yet.
  GpuReader(exchange::Word stream, void* context) : stream_(stream), context_(context) {}

  exchange::Reply read(const std::vector<exchange::Region>& regions, std::byte* base) const;

 private:
  exchange::Reply read_from_the_gpu(const std::vector<exchange::Region>& regions,
                                    std::byte* base) const;

  exchange::Word stream_;
  void* context_;
};

}  // namespace cuconform::preload

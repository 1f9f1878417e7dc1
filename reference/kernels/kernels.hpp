// The project's own kernels. Each is a struct of arguments whose work items are independent, so a
// GPU gives every item a thread, and the host takes them one by one.
#pragma once

#include "reference/kernels/entries.hpp"
#include "reference/kernels/operands.hpp"
#include "reference/kernels/sums.hpp"

#define FOR_EACH_KERNEL(DO) \
  DO(Generate)              \
  DO(Fingerprint)           \
  DO(Guard)                 \
  DO(Distance)              \
  DO(Entrywise)             \
  DO(Arrange) DO(TraceRows) DO(Reduce) DO(MultiplyReal) DO(MultiplyComplex) DO(BlockReflector)

namespace cuconform {

struct OwnKernel {
  const char* name;  // in the GPU's module
  void (*run_on_the_host)(const void* arguments);
};

namespace kernels {

template <class Arguments>
void run_every_item(const void* arguments) {
  const Arguments work = *static_cast<const Arguments*>(arguments);
  for (Index item = 0, items = work.items(); item < items; ++item) work(item);
}

#define KERNEL_OF(Name) \
  inline OwnKernel kernel_of(const Name*) { return {"cuconform_" #Name, run_every_item<Name>}; }
FOR_EACH_KERNEL(KERNEL_OF)
#undef KERNEL_OF

}  // namespace kernels
}  // namespace cuconform

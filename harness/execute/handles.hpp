#pragma once

#include <string>

#include "harness/model/cases/function.hpp"
#include "harness/platform/toolkit/loaded_toolkit.hpp"

struct CUstream_st;

namespace cuconform {

// A handle that works on this stream. Throws CannotRun.
void* create_handle(const HandleKind& kind, LoadedToolkit& toolkit, CUstream_st* stream);
// A failure is ignored. It comes from a ruined context, which the next driver call reports.
void destroy_handle(const HandleKind& kind, LoadedToolkit& toolkit, void* handle);

}  // namespace cuconform

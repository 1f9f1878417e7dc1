// A routine that this release does not know has no exported wrapper. So that its calls are counted
// all the same, the caller's table of imports is pointed to a spare one.
#pragma once

#include <link.h>

#include <functional>

namespace cuconform::preload {

// `wrapper_for` gives null for an import that is to stay as it is.
void redirect_imports(const link_map& object, const std::function<void*(const char*)>& wrapper_for);

}  // namespace cuconform::preload

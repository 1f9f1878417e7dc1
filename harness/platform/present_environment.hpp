// The environment of this process.
#pragma once

#include "harness/model/environment.hpp"
#include "harness/platform/driver.hpp"
#include "harness/platform/toolkit/loaded_toolkit.hpp"

namespace cuconform {

Environment environment_of_host_control();
// With the libraries that are loaded so far.
Environment environment_of(const Driver& driver, LoadedToolkit& toolkit);

}  // namespace cuconform

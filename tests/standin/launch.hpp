#pragma once

#include <dlfcn.h>

#include <string>

namespace standin {

// Static, so that the launch comes from the object that calls it.
static inline void launch(const std::string& kernel) {
  if (void* cupti = dlopen("libcupti.so.13", RTLD_NOW | RTLD_NOLOAD))
    if (void* entry = dlsym(cupti, "standin_launch"))
      reinterpret_cast<void (*)(const char*)>(entry)(kernel.c_str());
}

}  // namespace standin

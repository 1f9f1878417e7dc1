// Which real function a wrapper stands for.
#pragma once

#include <string>
#include <string_view>

#include "harness/commands/audit/preload/exchange.hpp"

namespace cuconform::preload {

struct Wrapped {
  const char* name;
  exchange::Role role;
  const char* letters;  // none if its calls are only counted
};

struct Binding {
  Wrapped wrapped;
  std::string name;
  void* real;
  std::string file;  // of the library
};

// The wrappers that are exported come first. dlsym hands out the spare ones after them.
#define CUCONFORM_SPARE_WRAPPERS 4096

struct Callee {
  const Binding* binding;
  bool is_inner;  // a library's own call
};
Callee callee_of(unsigned wrapper, const void* caller);

// It is safe before any constructor has run, since a sanitizer calls dlsym that early.
bool has_a_librarys_prefix(const char* name);
void* real_dlsym(void* handle, const char* name);
using Dlsym = void* (*)(void*, const char*) noexcept;
Dlsym next_dlsym();

// What dlsym gives a program: a wrapper that is bound to the function which it would have got.
void* wrapped_dlsym(void* handle, const char* name, const void* caller);

}  // namespace cuconform::preload

#include "harness/commands/audit/preload/bindings.hpp"

#include <dlfcn.h>
#include <link.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <map>
#include <set>
#include <vector>

#include "harness/commands/audit/preload/imports.hpp"
#include "harness/commands/audit/preload/shared_state.hpp"
#include "harness/platform/loaded_files.hpp"

extern "C" char cuconform_spare_wrappers[];  // NOLINT(*-avoid-c-arrays): entry.cpp has the code

namespace cuconform::preload {
namespace {

constexpr std::size_t bytes_of_a_spare_wrapper = 16;

#define WRAPPED(name, role, letters) Wrapped{#name, exchange::Role::role, letters},
constexpr auto exported = std::to_array<Wrapped>({
#include "wrapped_functions.inc"
});
#undef WRAPPED

constexpr std::array library_names{
#include "wrapped_libraries.inc"
};

struct Bindings {
  std::map<std::pair<void*, std::string>, Binding> by_function;
  std::map<std::pair<const void*, unsigned>, Callee> by_call_site;
  std::vector<const Binding*> handed_out;
  std::set<const link_map*> callers;
};

const link_map* object_at(const void* address) {
  Dl_info info{};
  void* map = nullptr;
  return dladdr1(address, &info, &map, RTLD_DL_LINKMAP) == 0 ? nullptr
                                                             : static_cast<const link_map*>(map);
}

bool is_ours(const void* address) {
  return object_at(address) == object_at(cuconform_spare_wrappers);
}

// Its file is named as libx.so.12 or, in a wheel, libx-1a2b.so.12, and not as a binding's would be.
bool is_in_a_library(const void* address) {
  const link_map* object = object_at(address);
  std::string_view file = object ? object->l_name : "";
  file.remove_prefix(file.rfind('/') + 1);
  return file.starts_with("lib") &&
         std::ranges::count(library_names, file.substr(3, file.find_first_of(".-") - 3)) > 0;
}

// In that file and in those that it needs.
void* function_within(const char* file, const char* name) {
  void* const handle = *file != '\0' ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : nullptr;
  if (!handle) return nullptr;
  void* const function = real_dlsym(handle, name);
  dlclose(handle);
  return is_ours(function) ? nullptr : function;
}

// As the loader would bind it without us. A process may hold two releases, which the caller's own
// dependencies tell apart.
void* function_for(const void* caller, const char* name) {
  void* const global = real_dlsym(RTLD_NEXT, name);
  if (global && !is_in_a_library(global)) return global;
  const link_map* object = object_at(caller);
  void* const own = object ? function_within(object->l_name, name) : nullptr;
  return own ? own : global;
}

// After a tail call, the return address is not the caller's.
void* function_anywhere(const char* name) {
  for (const std::string& file : loaded_files())
    if (void* const function = function_within(file.c_str(), name)) return function;
  return nullptr;
}

const Binding& binding_of(void* real, const char* name) {
  const link_map* object = object_at(real);
  const std::string file = object ? object->l_name : "";
  // The address is kept, so the library must stay.
  dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
  dlerror();
  const auto* const known = std::ranges::find(exported, std::string_view(name), &Wrapped::name);
  const Wrapped wrapped =
      known == exported.end() ? Wrapped{"", exchange::Role::computes, ""} : *known;
  const std::scoped_lock lock(state_lock());
  return lasting<Bindings>()
      .by_function.try_emplace({real, name}, Binding{wrapped, name, real, file})
      .first->second;
}

void* spare_wrapper_for(void* real, const char* name) {
  const Binding* binding = &binding_of(real, name);
  const std::scoped_lock lock(state_lock());
  auto& handed_out = lasting<Bindings>().handed_out;
  const std::size_t slot = std::ranges::find(handed_out, binding) - handed_out.begin();
  if (slot == CUCONFORM_SPARE_WRAPPERS) return real;
  if (slot == handed_out.size()) handed_out.push_back(binding);
  return cuconform_spare_wrappers + slot * bytes_of_a_spare_wrapper;
}

void wrap_the_unknown_imports_of(const void* caller) {
  const link_map* object = object_at(caller);
  if (const std::scoped_lock lock(state_lock());
      object == nullptr || !lasting<Bindings>().callers.insert(object).second)
    return;
  redirect_imports(*object, [&](const char* name) -> void* {
    if (!has_a_librarys_prefix(name) ||
        std::ranges::count(exported, std::string_view(name), &Wrapped::name) > 0)
      return nullptr;
    void* const real = function_for(caller, name);
    return real && is_in_a_library(real) ? spare_wrapper_for(real, name) : nullptr;
  });
  dlerror();
}

}  // namespace

Dlsym next_dlsym() { return reinterpret_cast<Dlsym>(dlvsym(RTLD_NEXT, "dlsym", "GLIBC_2.2.5")); }

void* real_dlsym(void* handle, const char* name) {
  // Not a tail call, since RTLD_NEXT goes by the return address.
  void* volatile const found = next_dlsym()(handle, name);
  return found;
}

bool has_a_librarys_prefix(const char* name) {
  for (const char* prefix : library_names) {
    std::size_t same = 0;
    while (prefix[same] != '\0' && prefix[same] == name[same]) ++same;
    if (prefix[same] == '\0') return true;
  }
  return false;
}

Callee callee_of(unsigned wrapper, const void* caller) {
  auto& bindings = lasting<Bindings>();
  const Binding* binding = nullptr;
  {
    const std::scoped_lock lock(state_lock());
    if (const auto known = bindings.by_call_site.find({caller, wrapper});
        known != bindings.by_call_site.end())
      return known->second;
    if (wrapper >= exported.size()) binding = bindings.handed_out[wrapper - exported.size()];
  }
  if (!binding) {
    const char* name = exported.at(wrapper).name;
    void* real = function_for(caller, name);
    if (!real) real = function_anywhere(name);
    if (!real) {
      // As the loader would have ended it.
      std::fprintf(stderr, "symbol lookup error: undefined symbol: %s\n", name);
      _exit(127);
    }
    binding = &binding_of(real, name);
  }
  const Callee callee{binding, is_in_a_library(caller) || is_ours(caller)};
  if (!callee.is_inner) wrap_the_unknown_imports_of(caller);
  const std::scoped_lock lock(state_lock());
  return bindings.by_call_site[{caller, wrapper}] = callee;
}

void* wrapped_dlsym(void* handle, const char* name, const void* caller) {
  void* real = real_dlsym(handle, name);
  if (is_ours(real) || (!real && handle == RTLD_DEFAULT)) {
    real = function_for(caller, name);
    // This leaves the message for dlerror.
    if (!real) return real_dlsym(RTLD_NEXT, name);
    dlerror();
  }
  if (!real || !is_in_a_library(real) || is_in_a_library(caller)) return real;

  return spare_wrapper_for(real, name);
}

}  // namespace cuconform::preload

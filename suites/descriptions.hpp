// What the descriptions of libraries share.
#pragma once

#include "harness/model/cases/function.hpp"

// A function as data. Write the exported name: cublasSgemm_v2, since cublasSgemm is the legacy one.
#define FUNCTION(name) routine<decltype(name)>(#name)

#define STATUS(name) {name, #name}
#define COMMON_STATUSES(prefix)                                                         \
  STATUS(prefix##_STATUS_SUCCESS), STATUS(prefix##_STATUS_NOT_INITIALIZED),             \
      STATUS(prefix##_STATUS_ALLOC_FAILED), STATUS(prefix##_STATUS_INVALID_VALUE),      \
      STATUS(prefix##_STATUS_ARCH_MISMATCH), STATUS(prefix##_STATUS_MAPPING_ERROR),     \
      STATUS(prefix##_STATUS_EXECUTION_FAILED), STATUS(prefix##_STATUS_INTERNAL_ERROR), \
      STATUS(prefix##_STATUS_NOT_SUPPORTED)

// The call of a setter with one enumerator.
#define SETTING(function, value) \
  (Step{FUNCTION(function).variants[0], {{Argument::Kind::enumerator, value, #value}}})

#define HANDLE_SETTING(name, get, set) \
  (HandleSetting{name, FUNCTION(get).variants[0], FUNCTION(set).variants[0]})

// Has the harness fill in a first parameter of this type.
// NOLINTBEGIN(bugprone-macro-parentheses): it declares
#define HANDLE(type, name)                           \
  extern const HandleKind name;                      \
  template <>                                        \
  struct HandleOf<type> {                            \
    static constexpr const HandleKind* kind = &name; \
  }
// NOLINTEND(bugprone-macro-parentheses)

namespace cuconform {

// "syevd" for cusolverDnZheevd, cusolverDnXsyevd and cusolverDnSyevd, and "gemm" for
// cublasDgemm_v2_64, cublasDgemm and cublasXtDgemm.
std::string lapack_style_name(const Symbol& symbol);

}  // namespace cuconform

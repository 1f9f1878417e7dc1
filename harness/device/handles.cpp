#include "harness/device/handles.hpp"

#define DISABLE_CUSOLVER_DEPRECATED
#include <cublasLt.h>
#include <cublas_v2.h>
#include <cusolverDn.h>
#include <cusolverSp.h>
#include <fmt/format.h>

#include "harness/errors.hpp"

namespace cuconform {
namespace {

template <class Prototype, class... Arguments>
void set_up(LoadedToolkit& toolkit, const char* name, Arguments... arguments) {
  const Library library = Function{name}.library();
  auto* function = reinterpret_cast<Prototype*>(toolkit.symbol(library, name));
  if (!function) throw CannotRun(fmt::format("lib{} lacks {}", name_of(library), name));
  if (const int status = function(arguments...))
    throw CannotRun(
        fmt::format("{} returned {}. The GPU may be out of memory, or not one that this "
                    "toolkit supports; `cuconform doctor` may say more.",
                    name, status_name(library, status)));
}

}  // namespace

#define SET_UP(name, ...) set_up<decltype(name)>(toolkit, #name, __VA_ARGS__)

void* create_handle(Handle kind, LoadedToolkit& toolkit, CUstream_st* stream) {
  if (kind == Handle::cublas) {
    cublasHandle_t handle = nullptr;
    SET_UP(cublasCreate_v2, &handle);
    SET_UP(cublasSetStream_v2, handle, stream);
    return handle;
  }
  if (kind == Handle::cublas_lt) {
    cublasLtHandle_t handle = nullptr;
    SET_UP(cublasLtCreate, &handle);
    return handle;
  }
  if (kind == Handle::solver_dense) {
    cusolverDnHandle_t handle = nullptr;
    SET_UP(cusolverDnCreate, &handle);
    SET_UP(cusolverDnSetStream, handle, stream);
    return handle;
  }
  cusolverSpHandle_t handle = nullptr;
  SET_UP(cusolverSpCreate, &handle);
  SET_UP(cusolverSpSetStream, handle, stream);
  return handle;
}

#define STATUS(name) {name, #name}
#define COMMON_STATUSES(prefix)                                                        \
  STATUS(prefix##_STATUS_NOT_INITIALIZED), STATUS(prefix##_STATUS_ALLOC_FAILED),       \
      STATUS(prefix##_STATUS_INVALID_VALUE), STATUS(prefix##_STATUS_ARCH_MISMATCH),    \
      STATUS(prefix##_STATUS_MAPPING_ERROR), STATUS(prefix##_STATUS_EXECUTION_FAILED), \
      STATUS(prefix##_STATUS_INTERNAL_ERROR), STATUS(prefix##_STATUS_NOT_SUPPORTED)

std::string status_name(Library library, int status) {
  static const std::map<int, std::string> blas{COMMON_STATUSES(CUBLAS)};
  static const std::map<int, std::string> solver{COMMON_STATUSES(CUSOLVER)};
  static const std::map<int, std::string> sparse{COMMON_STATUSES(CUSPARSE)};
  const auto* names = &blas;
  if (library == Library::cusolver) names = &solver;
  if (library == Library::cusparse) names = &sparse;
  return names->contains(status) ? names->at(status) : fmt::format("status {}", status);
}

}  // namespace cuconform

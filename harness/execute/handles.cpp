#include "harness/execute/handles.hpp"

#include <fmt/format.h>

#include "harness/model/errors.hpp"

namespace cuconform {
namespace {

void set_up(LoadedToolkit& toolkit, const Function& function, std::array<Word, 3> arguments) {
  const Library library = function.library();
  void* address = toolkit.symbol(library, function.name);
  if (!address) throw CannotRun(fmt::format("lib{} lacks {}", library->name, function.name));
  if (const int status = function.signature->invoke(address, arguments.data()))
    throw CannotRun(
        fmt::format("{} returned {}. The GPU may be out of memory, or not one that this "
                    "toolkit supports; `cuconform doctor` may say more.",
                    function.name, library.status_name(status)));
}

}  // namespace

void* create_handle(const HandleKind& kind, LoadedToolkit& toolkit, CUstream_st* stream) {
  void* handle = nullptr;
  set_up(toolkit, kind.create, {Word{.pointer = static_cast<void*>(&handle)}});
  if (kind.set_stream)
    set_up(toolkit, *kind.set_stream, {Word{.pointer = handle}, Word{.pointer = stream}});
  if (int first_gpu = 0; kind.select_devices)
    set_up(toolkit, *kind.select_devices,
           {Word{.pointer = handle}, Word{1}, Word{.pointer = &first_gpu}});
  return handle;
}

void destroy_handle(const HandleKind& kind, LoadedToolkit& toolkit, void* handle) {
  const Word argument{.pointer = handle};
  if (const auto& destroy = kind.destroy)
    if (void* const address = toolkit.symbol(destroy->library(), destroy->name))
      destroy->signature->invoke(address, &argument);
}

}  // namespace cuconform

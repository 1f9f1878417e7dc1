#include "harness/platform/temporary_folder.hpp"

#include <fmt/format.h>

#include <cstring>

#include "harness/model/errors.hpp"

namespace cuconform {

std::shared_ptr<const std::filesystem::path> temporary_folder() {
  std::string name = std::filesystem::temp_directory_path() / "cuconform-XXXXXX";
  if (mkdtemp(name.data()) == nullptr)
    throw CannotRun(fmt::format("cannot make {}: {}", name, std::strerror(errno)));
  return {new std::filesystem::path(name), [](const std::filesystem::path* folder) {
            std::error_code ignored;
            remove_all(*folder, ignored);
            delete folder;
          }};
}

}  // namespace cuconform

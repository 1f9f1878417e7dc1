#pragma once

#include <link.h>

#include <string>
#include <vector>

namespace cuconform {

// The shared objects of this process, in the order in which they were loaded.
inline std::vector<std::string> loaded_files() {
  std::vector<std::string> files;
  dl_iterate_phdr(
      [](dl_phdr_info* object, std::size_t /*size*/, void* list) {
        static_cast<std::vector<std::string>*>(list)->emplace_back(object->dlpi_name);
        return 0;
      },
      &files);
  return files;
}

}  // namespace cuconform

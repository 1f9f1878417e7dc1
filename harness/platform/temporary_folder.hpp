#pragma once

#include <filesystem>
#include <memory>

namespace cuconform {

// Only the user can read it, and it goes with its last owner. Throws CannotRun.
std::shared_ptr<const std::filesystem::path> temporary_folder();

}  // namespace cuconform

// Users' inputs, kept with the run or reproducer that uses them:
// FOLDER/inputs/<name>/<operand>.npy, or .safetensors for a packed one.
#pragma once

#include <filesystem>

#include "harness/model/cases/stored_input.hpp"

namespace cuconform {

bool holds_inputs(const std::filesystem::path& folder);
// Throws CannotRun.
void save_inputs(const std::filesystem::path& folder, const NamedInputs& inputs);
// Throws UsageError.
NamedInputs load_inputs(const std::filesystem::path& folder);

// Finds the inputs that these case ids name and `stored` lacks, anywhere under the folders, or
// under `results` if there are none. Adds them to `stored`, and gives them too. Throws UsageError.
NamedInputs look_up_inputs(const std::vector<std::string>& cases,
                           const std::vector<std::string>& folders, StoredInputs& stored);

}  // namespace cuconform

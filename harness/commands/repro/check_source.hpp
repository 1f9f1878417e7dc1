#pragma once

#include <filesystem>

#include "harness/commands/repro/source_text.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

// A record's checks for every member. What check.hpp cannot work out, such as eigenvalues, is
// taken from LAPACK now; it may need a side file in the folder.
std::string checks_source(const Record& record, const std::filesystem::path& folder,
                          VariableNames& names);

}  // namespace cuconform

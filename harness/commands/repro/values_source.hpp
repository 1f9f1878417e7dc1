#pragma once

#include <filesystem>

#include "harness/commands/repro/source_text.hpp"
#include "harness/model/cases/record.hpp"

namespace cuconform {

// The expression that gives these members bit for bit: a list, or a side file if they are many.
// The file is written if it is needed, or if `always_save`.
std::string values_source(std::string_view name, Type type, const std::vector<Matrix>& members,
                          const std::filesystem::path& folder, bool always_save);

// Of the .npy file: NumPy lacks most of the narrow types.
Type saved_type(Type type);

// If every entry of an input is the same.
std::optional<Scalar> only_value_of(const OperandRecord& operand);

// Its entries in rows; empty if they are too many to read.
std::string listing_of(const OperandRecord& operand);

// The declarations of a record's operands. Every input is also saved as <name>.npy.
std::string operands_source(const Record& record, const std::filesystem::path& folder);

}  // namespace cuconform

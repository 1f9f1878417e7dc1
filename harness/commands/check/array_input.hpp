// From a user's array to a stored operand, without widening a large one.
#pragma once

#include "harness/commands/check/contract.hpp"

namespace cuconform {

// Whether the type has every one of the values.
bool holds_exactly(Type type, const Array& values);
bool holds_only_integers(const Array& values);

// Warns if the values are rounded or change their type. Throws BadValue, which names the entry.
void admit_array(std::string_view name, const ArrayFile& file, Type type, Remarks& remarks);

// The members, rounded to the type. A single matrix serves as so many. Throws UsageError.
StoredOperand stored_operand(const Array& stack, Type type, Index members);

}  // namespace cuconform

// Finds the case that a program's call is, and where the program has that case's operands.
#pragma once

#include "harness/commands/audit/facts.hpp"

namespace cuconform {

// Distances are in elements.
struct OperandPlace {
  Index address;
  Index ld;
  Index stride;
  bool is_pointer_array;
};

struct MatchedCall {
  CaseId id;
  // For the program's values, with every operand packed, and only the checks that can be made.
  Record record;
  std::vector<std::optional<OperandPlace>> places;
  // The position and the size of each scalar on the host whose value is in the id.
  std::vector<std::pair<Index, Index>> host_scalars;
  bool has_device_scalars = false;

  // The same for an id with the same operands.
  Record record_for(const CaseId& other) const;
  // Nothing unless it is large, and a grid of its entries can be judged by itself.
  std::optional<MatchedCall> grid() const;
};

bool keeps_its_status_in(const Record& record, std::size_t operand);

// So many bytes from an address. It may give nothing for the GPU's, and the id then says `general`.
using ReadBytes = std::function<std::string(Index address, Index bytes, bool on_host)>;

// Throws CannotCheck.
MatchedCall match_call(const LiveCall& call, const ReadBytes& read);

}  // namespace cuconform

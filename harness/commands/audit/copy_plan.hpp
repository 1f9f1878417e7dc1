// What is copied out of the program before a call and after it, and how that becomes an image.
#pragma once

#include "harness/commands/audit/matching.hpp"
#include "harness/execute/image.hpp"

namespace cuconform {

class CopyPlan {
 public:
  // Throws CannotCheck.
  CopyPlan(const MatchedCall& call, const ReadBytes& read);

  Index bytes() const { return bytes_; }
  // For copies that begin at this offset. If `merged`, members that lie close together are one
  // region, which the driver refuses if they belong to different allocations.
  std::vector<exchange::Region> regions(bool after_the_call, Index offset, bool merged) const;
  // An operand that is smaller in this record gets evenly spaced rows and columns.
  void unpack(const std::byte* copies, const Record& record, const Image& image, std::byte* before,
              std::byte* after) const;

 private:
  struct CopiedOperand {
    std::size_t operand;
    bool after_the_call;
    Index rows;
    Index cols;
    Index pitch = 0;  // of the copy
    std::vector<exchange::Region> members;
    std::optional<exchange::Region> all_members;
  };
  void add(const OperandRecord& data, const OperandPlace& place,
           const std::vector<Index>& addresses, CopiedOperand copied);

  std::vector<CopiedOperand> operands_;
  Index bytes_ = 0;
};

}  // namespace cuconform

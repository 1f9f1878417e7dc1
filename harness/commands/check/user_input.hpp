#pragma once

#include "harness/commands/check/user_files.hpp"
#include "harness/model/cases/case.hpp"
#include "harness/results/files/matrix_file.hpp"

namespace cuconform {

// Each is a case for every single routine that fits.
inline constexpr Index most_members_to_check = 1'000'000;

struct UserOperand {
  std::string name;  // as typed; empty for the routine's next input
  MatrixFile file;
};

// A single matrix is repeated to the length of the stacks beside it. Throws UsageError.
std::vector<UserOperand> read_operands(const std::vector<UserFile>& files);

}  // namespace cuconform

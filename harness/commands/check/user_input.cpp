#include "harness/commands/check/user_input.hpp"

#include <fmt/format.h>

#include "harness/model/errors.hpp"

namespace cuconform {

std::vector<UserOperand> read_operands(const std::vector<UserFile>& files) {
  std::vector<UserOperand> operands;
  Index count = 1;
  for (const UserFile& file : files) {
    operands.push_back({file.name, read_matrix_file(file.path, file.key)});
    const Index members = std::ssize(operands.back().file.members);
    if (members > most_members_to_check)
      throw UsageError(fmt::format("{} has {} matrices, and the limit is {}", file.text(), members,
                                   most_members_to_check));
    if (members > 1 && count > 1 && members != count)
      throw UsageError(fmt::format("{} has {} matrices, but an earlier input has {}", file.text(),
                                   members, count));
    count = std::max(count, members);
  }
  for (UserOperand& operand : operands) {
    const Matrix first = operand.file.members.front();
    if (count * first.rows() * first.cols() > most_entries_in_a_file)
      throw UsageError(
          fmt::format("a {}x{} matrix for each of {} members is past the limit of {} entries",
                      first.rows(), first.cols(), count, most_entries_in_a_file));
    operand.file.members.resize(count, first);
  }
  return operands;
}

}  // namespace cuconform

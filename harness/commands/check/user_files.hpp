// From the values of --input and --output, [NAME=]FILE[:KEY], to the arrays that they mean.
#pragma once

#include <optional>
#include <string>
#include <vector>

namespace cuconform {

// The operands of an operation, in order. "x|input" has another spelling, and "bias?" is optional.
using OperandNames = std::vector<std::string_view>;

struct UserFile {
  std::string name;  // empty for the next operand
  std::string path;
  std::optional<std::string> key;

  std::string text() const;
};

struct UserFiles {
  std::vector<UserFile> chosen;
  std::vector<UserFile> passed_over;  // the other arrays of a file that gave several
};

// A file with several arrays gives those whose keys name operands. Throws UsageError.
UserFiles find_user_files(const std::vector<std::string>& arguments, const OperandNames& names);

// Gives every file the first spelling of its operand, in the first of the forms that the files fit.
// `what` is "input" or "output". Throws UsageError.
std::vector<UserFile> with_names(std::vector<UserFile> files,
                                 const std::vector<OperandNames>& forms, std::string_view what);

}  // namespace cuconform

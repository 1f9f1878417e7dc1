// check.hpp, which the build makes of reference/portable and support/.
#pragma once

#include <string_view>

namespace cuconform {

std::string_view support_header();

}  // namespace cuconform

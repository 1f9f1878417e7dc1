// What a plain loop makes of a sum, if its accumulator has few digits.
#pragma once

#include "reference/expression.hpp"

namespace cuconform {

enum class Accumulator {
  rounds,  // each partial sum, to nearest
  cuts     // each term towards zero, at the last digit of the larger of it and the partial sum
};

// The same formula, but each outermost product adds its real terms one after another in this way.
Expression summed_narrowly(const Expression& formula, int digits, Accumulator accumulator);

}  // namespace cuconform

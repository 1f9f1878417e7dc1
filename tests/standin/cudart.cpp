// A stand-in for libcudart, which only tells the release.
#include "tests/standin/faults.hpp"

extern "C" int cudaRuntimeGetVersion(int* version) {
  *version = std::stoi(standin::variable("STANDIN_RUNTIME_VERSION", "13000"));
  return 0;
}

// The memory that a case may take.
#pragma once

#include "harness/model/cases/record.hpp"

namespace cuconform {

struct Budget {
  double host;  // bytes
  double device;
  bool whole_gpu = true;  // whether it may keep the other lanes off the GPU
};

double bytes_for_host_checks(const Record& record);

// These throw TooLarge. The second is for a case that the host makes and checks.
void require_memory(std::string_view kind, double needed, double allowed);
void require_budget(const Record& record, Budget budget, bool on_gpu);

}  // namespace cuconform

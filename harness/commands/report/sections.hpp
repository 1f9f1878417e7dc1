// The parts of the report, in their order.
#pragma once

#include "harness/commands/report/decision.hpp"

namespace cuconform {

Section workload_section(const Evidence& evidence);
Section verdict_section(const Decision& decision, const Evidence& evidence,
                        const Thresholds& thresholds);
Section map_section(const Evidence& evidence);
Section findings_section(const Evidence& evidence);
Section changes_section(const Evidence& evidence);
Section bugs_section(const Evidence& evidence);
Section ratios_section(const Evidence& evidence);
Section timing_section(const Evidence& evidence, Tolerance tolerance);
Section coverage_section(const Evidence& evidence, const std::vector<std::string>& missing);
Section environment_section(const Evidence& evidence);

// The first section, cut for the terminal.
std::string workloads_as_text(const Evidence& evidence);
// Empty if the report shows no value of a user's.
std::string warning_about_users_data(const Evidence& evidence);

Mark mark_of(Verdict verdict);

}  // namespace cuconform

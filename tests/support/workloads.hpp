// A small workload that the stand-in can run.
#pragma once

#include <fmt/format.h>

#include "tests/support/stored_runs.hpp"

namespace cuconform::test {

inline constexpr auto frequent_call = "cublasDgemm_v2/m=8,n=8,k=64";
inline constexpr auto rare_call = "cublasDgemm_v2/m=4,n=5,k=70,transa=T";
inline const Words rows_of_two_calls{
    R"({"count": 900, "symbols": "cublasDgemm_v2", "m": 8, "n": 8, "k": 64})",
    R"({"count": 100, "symbols": "cublasDgemm_v2", "m": 4, "n": 5, "k": 70, "transa": "T"})"};

inline Words workload_at(const std::filesystem::path& file, const Words& rows = rows_of_two_calls,
                         int left_out = 0) {
  write_file(file,
             fmt::format(R"({{"left_out": {}, "calls": [{}]}})", left_out, fmt::join(rows, ",")));
  return {"--workload", file};
}

}  // namespace cuconform::test

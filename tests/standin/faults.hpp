// How a test plants a fault in the stand-in toolkit.
//
//   STANDIN_FAULT       its name
//   STANDIN_FAULT_N     only in calls with this n, or one of a list such as 16,17; else in all
//   STANDIN_FAULT_GPU   only on the GPU of this number
//   STANDIN_FAULT_IN    only in a copy of the toolkit whose path begins so
//   STANDIN_ONCE        a file: the fault strikes only while this does not exist, and creates it
//   STANDIN_WHEN        "crowded": only while another call is under way; "third": in every third
//                       call; "late": after the 20th call of a process
//   STANDIN_CALL_MS     every call takes this long
//   STANDIN_HANDLE_MS   and every handle this long
//   STANDIN_LWORK       a workspace query asks for so many more elements; "varies": 5000 or 6000
#pragma once

#include <dlfcn.h>
#include <fcntl.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <thread>

extern "C" void standin_ruin_context(int error);
extern "C" int standin_gpu();
extern "C" bool standin_default_stream_is_busy();

namespace standin {

inline std::string variable(const char* name, const char* fallback = "") {
  const char* value = std::getenv(name);
  return value ? value : fallback;
}

inline void take_time(const char* name) {
  std::this_thread::sleep_for(std::chrono::milliseconds(std::stoi(variable(name, "0"))));
}

inline std::string planted_fault(int n) {
  const std::string only = variable("STANDIN_FAULT_N");
  if (!only.empty() && (',' + only + ',').find(',' + std::to_string(n) + ',') == std::string::npos)
    return "";
  if (const std::string gpu = variable("STANDIN_FAULT_GPU");
      !gpu.empty() && std::stoi(gpu) != standin_gpu())
    return "";
  Dl_info library{};
  dladdr("this library", &library);
  if (!std::string(library.dli_fname).starts_with(variable("STANDIN_FAULT_IN"))) return "";
  const std::string once = variable("STANDIN_ONCE");
  if (!once.empty() && close(open(once.c_str(), O_CREAT | O_EXCL, 0600)) != 0) return "";
  return variable("STANDIN_FAULT");
}

// Takes the call's time, too.
inline bool is_the_moment() {
  static std::atomic<int> calls = 0;
  static std::atomic<int> under_way = 0;
  const int call = ++calls;
  ++under_way;
  take_time("STANDIN_CALL_MS");
  const bool crowded = under_way-- > 1;
  const std::string when = variable("STANDIN_WHEN");
  return when.empty() || (when == "crowded" && crowded) || (when == "third" && call % 3 == 0) ||
         (when == "late" && call > 20);
}

// Carries out the faults that any routine can have, and gives the name of the others.
inline std::string enter_call(int n) {
  std::string fault = is_the_moment() ? planted_fault(n) : "";
  if (fault == "segfault") std::raise(SIGSEGV);
  if (fault == "killed") std::raise(SIGKILL);
  if (fault == "exit") std::exit(0);
  if (fault == "hang") std::this_thread::sleep_for(std::chrono::minutes(10));
  if (fault == "illegal-address") standin_ruin_context(700);
  if (fault == "abort") {
    std::fputs("assertion <a & \"b\", c> failed \x01\xff\n", stderr);
    std::abort();
  }
  return fault;
}

inline int version_part(const char* name, const char* fallback, int part) {
  std::string version = variable(name, fallback);
  for (int i = 0; i < part; ++i) version.erase(0, version.find('.') + 1);
  return std::stoi(version);
}

}  // namespace standin

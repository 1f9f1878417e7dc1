// A library for any family, made from its record: it refuses inputs that are not the harness's bit
// for bit, and answers with whatever is in the case's `after` image.
#pragma once

#include <fmt/format.h>

#include <set>

#include "harness/commands/repro/prototype_source.hpp"
#include "harness/execute/handles.hpp"
#include "tests/support/files.hpp"
#include "tests/support/host_case.hpp"

namespace cuconform::test {

inline constexpr auto replay_prelude = R"(
#include <stdio.h>
#include <string.h>
struct __attribute__((aligned(16))) pair { double x, y; };
static char before[1 << 20], after[1 << 20], seen[256];
static int exchange(int operand, int member, char* memory, long offset, long bytes) {
  fread(before, 1, sizeof before, fopen("before.bin", "rb"));
  fread(after, 1, sizeof after, fopen("after.bin", "rb"));
  if (seen[operand * 8 + member]++) return 0;
  if (memcmp(memory, before + offset, bytes) || (long)memory % 16 != offset % 16) return 1;
  memcpy(memory, after + offset, bytes);
  return 0;
}
)";

inline std::string replay_of_argument(HostCase& c, const Argument& argument,
                                      const Parameter& parameter, std::size_t position) {
  if (argument.kind == Argument::Kind::size_address)
    return fmt::format("*({}*)a{} = 8;\n", parameter.element_bytes == 4 ? "int" : "long", position);
  if (argument.kind != Argument::Kind::operand) return "";
  const OperandRecord& operand = c.record.operands[argument.value];
  std::string code;
  for (const std::size_t target : operand.points_to) {
    code += replay_of_argument(c,
                               {.kind = Argument::Kind::operand,
                                .value = static_cast<Index>(target),
                                .pointer_array = true},
                               parameter, position);
    code += fmt::format("a{} += 8 * {};\n", position, c.record.operands[target].members);
  }
  if (!operand.points_to.empty()) return code;
  // The columns of the first of several members that interleave hold all the others.
  for (Index member = 0; member < (operand.interleaves() ? 1 : operand.members); ++member) {
    const Index element = size_of(operand.type);
    const std::string memory =
        argument.pointer_array || argument.parts > 0
            ? fmt::format("((char**)a{})[{}]", position, member)
            : fmt::format("a{} + {}", position, member * operand.stride * element);
    code += fmt::format(
        "if (exchange({}, {}, {}, {}, {})) return 99;\n", argument.value, member, memory,
        c.image.view(c.before.data(), argument.value, member).data - c.before.data(),
        operand.ld * operand.cols * element);
  }
  return code;
}

// Numbers travel in registers of their own; every other argument can be taken as a pointer.
inline std::string replay_type(const Parameter& parameter) {
  const std::string type = type_source(parameter);
  if (type == "double2") return "struct pair";
  return type == "float" || type == "double" || type == "float2" ? "double" : "char*";
}

// In C.
inline std::string replay_library(HostCase& c) {
  std::vector<Step> steps = c.record.calls.steps;
  for (const auto& [undone, step] : c.record.calls.cleanups) steps.push_back(step);
  for (const Step& step : c.record.calls.steps)
    if (const HandleKind* handle = step.function.signature->handle) {
      steps.push_back({handle->create});
      steps.push_back(
          {handle->set_stream.value_or(handle->select_devices.value_or(handle->create))});
    }

  std::string code = replay_prelude;
  std::set<std::string> defined;
  for (const auto& [function, arguments, answer, is_the_routine] : steps) {
    if (!defined.insert(function.name).second) continue;
    const bool returns = function.signature->returns == Returns::value;
    const auto parameters = function.signature->parameters;
    std::vector<std::string> list(parameters.size() - (returns ? 1 : 0));
    for (std::size_t i = 0; i < list.size(); ++i)
      list[i] = fmt::format("{} a{}", replay_type(parameters[i]), i);
    // A value that is returned must be a real double.
    code += fmt::format("{} {}({}) {{\n", returns ? "double" : "int", function.name,
                        fmt::join(list, ", "));
    for (std::size_t at = parameters.size() - arguments.size(), i = 0; at < list.size(); ++i, ++at)
      code += replay_of_argument(c, arguments[i], parameters[at], at);
    const int refusal = std::string_view(function.name).starts_with("cublas") ? 7 : 3;
    if (returns)
      code += fmt::format("return *(double*)(after + {});\n}}\n",
                          c.image.member_offset(arguments.back().value, 0));
    else
      code += fmt::format("return {};\n}}\n", answer == Answer::invalid_value ? refusal : 0);
  }
  return code;
}

inline void save_images(const HostCase& c, const std::filesystem::path& folder) {
  for (const auto& [name, bytes] : {std::pair{"before.bin", &c.before}, {"after.bin", &c.after}})
    write_file(folder / name, {reinterpret_cast<const char*>(bytes->data()), bytes->size()});
}

}  // namespace cuconform::test

#include "harness/commands/repro/framework_program.hpp"

#include <fmt/format.h>

#include <regex>

#include "harness/commands/repro/repro_folder.hpp"
#include "harness/commands/repro/values_source.hpp"
#include "harness/model/cases/routine_name.hpp"
#include "harness/model/text/names.hpp"
#include "harness/model/text/shell.hpp"
#include "harness/platform/installation.hpp"
#include "harness/platform/temporary_folder.hpp"
#include "harness/results/store/run_folder.hpp"

namespace cuconform {
namespace {

using Substitutes = std::map<std::string, std::string>;

const JsonNode& program_outlines() {
  static const JsonNode outlines = JsonNode::read(suites_folder() / "framework_programs.json");
  return outlines;
}

// Nothing if a $name has no substitute.
std::optional<std::string> filled_in(std::string outline, const Substitutes& substitutes) {
  const std::regex variable(R"(\$(\w+))");
  for (std::smatch found; std::regex_search(outline, found, variable);) {
    const auto substitute = substitutes.find(found.str(1));
    if (substitute == substitutes.end()) return std::nullopt;
    outline.replace(found.position(), found.length(), substitute->second);
  }
  return outline;
}

Substitutes axes_of(const CaseId& id) {
  Substitutes axes;
  for (const Axis* axis : id.symbol().axes) {
    const std::string value = axis->text(id.value(*axis));
    const auto spelling = program_outlines().at("spellings").find(value);
    axes[std::string(axis->name)] = spelling ? spelling->text() : value;
  }
  return axes;
}

// A matrix of ones needs no file, so that the program can be pasted anywhere.
std::string numpy_source(const OperandRecord& operand) {
  if (const auto entry = only_value_of(operand); entry && entry->imag() == 0)
    return fmt::format("{} = numpy.full(({}{}, {}), float(\"{}\"), \"{}\")\n", operand.name,
                       operand.members > 1 ? fmt::format("{}, ", operand.members) : "",
                       operand.rows, operand.cols, entry->real(),
                       name_of(saved_type(operand.type)));
  return fmt::format("{0} = numpy.load(\"{0}.npy\")\n", operand.name);
}

std::string file_for(const std::string& framework) { return fmt::format("with_{}.py", framework); }

void take_from_audit(const std::filesystem::path& run, FrameworkRun& tried) {
  const Environment environment(JsonNode::read(run / "run.json").at("environment").dump());
  for (const JsonNode& call : JsonNode::read(run / "audit.json").items_at("calls"))
    for (const JsonNode& checked : call.items_at("checked")) {
      const std::string result = checked.at("result").text();
      if (result == "not-checked" || !tried.wrong_function.empty()) continue;
      tried.toolkit = environment.toolkit();
      const std::string function = call.at("function").text();
      if (result == "wrong" &&
          has_name(tried.program.routines, routine_name(symbol_named(function))))
        tried.wrong_function = function;
    }
}

}  // namespace

std::vector<FrameworkProgram> framework_programs(const CaseId& id, const Record& record,
                                                 const std::filesystem::path& folder) {
  std::vector<FrameworkProgram> programs;
  for (const JsonNode& outline : program_outlines().items_at("programs")) {
    const auto routines = outline.at("routines").texts();
    if (!has_name(routines, routine_name(id.symbol()))) continue;
    const std::string lines = fmt::format("{}\n", fmt::join(outline.at("lines").texts(), "\n"));
    for (const auto& [name, framework] : program_outlines().members_at("frameworks")) {
      Substitutes substitutes = axes_of(id);
      substitutes["xp"] = name;
      std::string inputs;
      for (const OperandRecord& operand : record.operands) {
        const std::string input(operand.name);
        if (!std::regex_search(lines, std::regex("\\$" + input + "\\b")) ||
            !exists(folder / (input + ".npy")))
          continue;
        inputs += numpy_source(operand);
        substitutes[input] =
            filled_in(framework.at("to_gpu").text(),
                      {{"input", input}, {"type", std::string(name_of(operand.type))}})
                .value_or("");
      }
      if (const auto body = filled_in(lines, substitutes))
        programs.push_back({framework.at("title").text(), file_for(name),
                            fmt::format("import numpy\nimport {}\n\n{}{}", name, inputs, *body),
                            routines});
    }
  }
  return programs;
}

std::vector<std::string> framework_files() {
  std::vector<std::string> files;
  for (const auto& [name, framework] : program_outlines().members_at("frameworks"))
    files.push_back(file_for(name));
  return files;
}

FrameworkRun try_framework_program(FrameworkProgram program, const std::filesystem::path& folder,
                                   double timeout_seconds) {
  FrameworkRun tried{std::move(program)};
  const auto runs = temporary_folder();
  replace_file(folder / tried.program.file, tried.program.source);
  tried.output =
      run_in(folder,
             fmt::format("{} audit --every-call --out {} -- {} python3 {} 2>/dev/null",
                         shell_word(program_folder() / "cuconform"), shell_word(absolute(*runs)),
                         time_limited(timeout_seconds), tried.program.file))
          .output;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(*runs))
    if (entry.path().filename() == "audit.json") take_from_audit(entry.path().parent_path(), tried);
  if (tried.wrong_function.empty()) remove(folder / tried.program.file);
  return tried;
}

}  // namespace cuconform

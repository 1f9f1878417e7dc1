#include "harness/commands/repro/bug_report.hpp"

#include <fmt/format.h>
#include <sys/utsname.h>

#include <nlohmann/json.hpp>

#include "harness/commands/bugs/bug_list.hpp"
#include "harness/commands/repro/check_source.hpp"
#include "harness/commands/repro/control_statement.hpp"
#include "harness/render/document/markdown.hpp"

namespace cuconform {
namespace {

// Indented, so that no text can end it or be taken for markup.
std::string code_block(std::string_view text) {
  return indented(indented(text)) + (text.ends_with('\n') ? "" : "\n");
}

std::string environment_section(const Investigation* found) {
  if (!found)
    return "The case was not run when this was written. `./repro` prints the GPU and the "
           "libraries.\n";
  const Json fields = Json::parse(found->environment.json());
  utsname system{};
  uname(&system);
  std::string text = fmt::format("- {}\n", markdown_text(found->environment.label()));
  for (const auto& [name, library] : fields.at("libraries").items())
    text += fmt::format("- lib{} {}\n", name, library.at("version").get<std::string>());
  text += fmt::format("- Linux {} on {}\n", markdown_text(system.release),
                      markdown_text(system.machine));
  for (const auto& [name, value] : fields.at("variables").items())
    text += fmt::format("- {}\n", markdown_text(name + '=' + value.get<std::string>()));
  return text;
}

std::string steps_section(const ReportContents& contents) {
  std::string text =
      "Build and run the attached `repro.cpp`, with `check.hpp` and the `.npy` files beside "
      "it:\n\n" +
      code_block(contents.build.here + "\n./repro");
  if (contents.build.elsewhere != contents.build.here)
    text += "\nWith another toolkit, build it so:\n\n" + code_block(contents.build.elsewhere);
  text +=
      "\n`-DWITH_CUDA_HEADERS -I$CUDA_HOME/include` puts NVIDIA's headers in the place of its own "
      "declarations. Its inputs are:\n\n";
  for (const OperandRecord& operand : contents.record.operands)
    if (operand.read != Part::none)
      text += fmt::format("- `{}.npy`: {}{}×{} {}{}\n", operand.name,
                          operand.members > 1 ? fmt::format("{} of ", operand.members) : "",
                          operand.rows, operand.cols, name_of(operand.type),
                          operand.read == Part::all
                              ? ""
                              : fmt::format(", passed as its {} triangle", name_of(operand.read)));
  return text;
}

std::string rule_of(const Check& check, const Record& record) {
  const auto text = [&](const Expression& expression) {
    return '`' +
           expression_text(expression,
                           [&](const Expression& part) -> std::optional<std::string> {
                             const auto leaf = part.node().leaf;
                             if (!leaf) return std::nullopt;
                             return fmt::format("{}{}", record.operands[leaf->operand].name,
                                                leaf->before_the_call ? "_in" : "");
                           }) +
           '`';
  };
  const std::string got = text(check.got);
  const std::string rounding =
      fmt::format("to within rounding (an error ratio below {})", check.limit.threshold);
  switch (check.kind) {
    case Check::Kind::equal:
      return fmt::format("{} is {}", got, text(check.want));
    case Check::Kind::one_of:
      return fmt::format("{} is one of {}", got, text(check.want));
    case Check::Kind::at_most:
      return fmt::format("no entry of {} is above {} in magnitude", got, text(check.want));
    case Check::Kind::at_least:
      return fmt::format("{} is at least {}", got, text(check.want));
    case Check::Kind::positive:
      return fmt::format("{} is positive", got);
    case Check::Kind::ordered:
      return fmt::format("{} is in {} order", got,
                         check.want.node().constant.integer() > 0 ? "ascending" : "descending");
    case Check::Kind::orthogonal:
      return fmt::format("the columns of {} are orthonormal, {}", got, rounding);
    case Check::Kind::near_each:
      return fmt::format("{} is {}, {}, and exactly on small integers", got, text(check.want),
                         rounding);
    case Check::Kind::near:
      break;
  }
  return fmt::format("{} is {}, {}", got, text(check.want), rounding);
}

// Empty for a call that must succeed.
std::string other_status_of(Answer answer) {
  switch (answer) {
    case Answer::invalid_value:
      return "returns INVALID_VALUE for the illegal argument";
    case Answer::any_refusal:
      return "refuses its arguments";
    case Answer::zero_pivot:
      return "returns ZERO_PIVOT";
    case Answer::success_or_refusal:
      return "may refuse";
    case Answer::success_or_unsupported:
      return "may return NOT_SUPPORTED";
    case Answer::kept:
      return "returns the status that the manual gives for this input";
    case Answer::success:
      break;
  }
  return "";
}

std::string expected_section(const ReportContents& contents) {
  const bool failed = contents.failed();
  std::string rules;
  for (const auto& [name, check] : contents.record.contract.checks)
    if (!failed || contents.found->reported().outcome.fails(name))
      rules += fmt::format("- {}: {}.\n", name, rule_of(check, contents.record));
  std::string text = expected_statuses(contents.record) + '\n';
  if (!rules.empty())
    text += "With `X` for an operand after the calls, and `X_in` for it before them:\n\n" + rules;
  // The control was not given the poison on which such a case fails.
  if (!failed ||
      std::ranges::any_of(contents.found->reported().outcome.failures, &Failure::unpromised))
    return text;
  std::vector<std::string> checks;
  for (const Failure& failure : contents.found->reported().outcome.failures)
    checks.push_back(failure.check);
  const std::string statement = control_statement(contents.id, contents.record, checks);
  return statement.empty() ? text : fmt::format("{}\n{}\n", text, statement);
}

std::string observed_section(const ReportContents& contents) {
  if (!contents.found) return "Paste the output of `./repro` here.\n";
  std::string failures;
  for (const Failure& failure : contents.found->reported().outcome.failures)
    failures += fmt::format(
        "{}: {}{}\n", failure.check, failure.message,
        failure.symptoms.empty() ? "" : fmt::format(" [{}]", fmt::join(failure.symptoms, ", ")));
  std::string text = failures.empty() ? "The case passes here.\n" : code_block(failures);
  if (contents.found->result.verdict == Verdict::differs)
    text +=
        "\nIt passes with finite values in the operands that BLAS leaves unread. NVIDIA's manual "
        "does not promise to leave them unread.\n";
  if (!contents.standalone) return text + "\n`repro.cpp` was not run.\n";
  return text + fmt::format("\nBuilding and running `repro.cpp` gave exit status {}:\n\n{}",
                            contents.standalone->status, code_block(contents.standalone->output));
}

std::string nearby_section(const Investigation& found) {
  std::map<std::string, std::vector<std::string>, std::greater<>> by_result;
  for (const Neighbour& neighbour : found.neighbours) {
    const std::string other =
        neighbour.result.verdict == Verdict::pass ? "Passes" : "Fails in another way";
    by_result[neighbour.same_failure ? "Fails the same way" : other].push_back(neighbour.change);
  }
  std::string text =
      by_result.empty() ? "Neighbouring cases were not tried.\n" : "With one thing changed:\n\n";
  for (const auto& [result, changes] : by_result)
    text += fmt::format("- {}: `{}`\n", result, fmt::join(changes, "`, `"));
  const std::string original = found.original.probe.id.text();
  if (original != found.result.id)
    text += fmt::format("\nThis is the smallest of {} cases tried that fails as `{}` does{}.\n",
                        found.shrunk.cases_tried, original,
                        found.shrunk.out_of_time ? "; the search ran out of time" : "");
  return text;
}

std::string fix_section(const ReportContents& contents) {
  if (!contents.bug) return "None: it matches no bug that cuconform knows.\n";
  const KnownBug& bug = *contents.bug;
  std::string text =
      fmt::format("This is cuconform's known bug `{}`: {}.\n\n", bug.id, markdown_text(bug.title));
  if (contents.failed() && contents.found->result.verdict != Verdict::known)
    text += "- It should be fixed in this version, and has returned.\n";
  for (const auto& [name, value] : facts_of(bug))
    text += fmt::format("- {}: {}\n", name,
                        name == "source" && value.starts_with("https://") ? '<' + value + '>'
                                                                          : markdown_text(value));
  return text;
}

std::string report_title(const ReportContents& contents) {
  std::string symbol = contents.id.symbol().name();
  if (!contents.failed()) return symbol;
  const std::string& check = contents.found->result.check;
  std::string what = fmt::format("fails the {} check", check);
  if (check == crash_check) what = "crashes";
  if (check == timeout_check) what = "hangs";
  return fmt::format("{} {} in CUDA {}", symbol, what, contents.found->environment.toolkit());
}

}  // namespace

std::string expected_statuses(const Record& record) {
  std::string exceptions;
  for (const Step& step : record.calls.steps)
    if (const std::string status = other_status_of(step.answer); !status.empty())
      exceptions += fmt::format("`{}` {}. ", step.function.name, status);
  if (exceptions.empty())
    return "Every call returns success, and writes only to its outputs and its workspace.";
  return exceptions +
         "Any other call returns success. A call writes only to its outputs and its workspace.";
}

std::string bug_report(const ReportContents& contents) {
  std::string text = fmt::format("# {}\n\nThe case is `{}`, in cuconform {}.\n",
                                 report_title(contents), contents.id.text(), CUCONFORM_VERSION);
  const auto section = [&](std::string_view title, const std::string& body) {
    text += fmt::format("\n## {}\n\n{}", title, body);
  };
  if (is_content_name(contents.id.data()))
    section("Your data", fmt::format("{}\n", users_data_warning));
  section("Environment", environment_section(contents.found));
  section("Steps", steps_section(contents));
  section("Expected", expected_section(contents));
  section("Observed", observed_section(contents));
  const bool failed = contents.failed();
  if (contents.found)
    section("How often", failed
                             ? fmt::format("It shows {}.\n", contents.found->repeats.text())
                             : fmt::format("It failed {}.\n", contents.found->repeats.tallies()));
  if (failed) section("Nearby", nearby_section(*contents.found));
  if (failed || contents.bug) section("Known fix", fix_section(contents));
  return text;
}

}  // namespace cuconform

#include <iostream>

#include "harness/commands/bugs/bug_list.hpp"
#include "harness/commands/bugs/bug_matrix.hpp"
#include "harness/commands/bugs/bug_page.hpp"
#include "harness/commands/commands.hpp"
#include "harness/model/text/names.hpp"

namespace cuconform {

Action bugs_command(CLI::App& command) {
  struct Options {
    BugQuery query;
    std::vector<std::string> harms;
    std::vector<std::string> known_bugs;
    std::string html;
    bool as_json = false;
    bool as_markdown = false;
  };
  const auto options = std::make_shared<Options>();
  command.add_option("ID", options->query.ids, "Show these bugs in full");
  add_repeated(command, "--toolkit", options->query.toolkits, "PATH|RELEASE",
               "Add a column that says which bugs to expect in this toolkit or release, such as "
               "12.8 or 12.8.1");
  add_repeated(command, "--filter", options->query.filters, "GLOB",
               "Keep the bugs that match by id, symbol, routine (syevd), or PyTorch or CuPy "
               "function (torch.linalg.eigh)");
  add_repeated(command, "--harm", options->harms, "CLASS",
               fmt::format("One of {}", fmt::join(harm_names, ", ")));
  add_workload(
      command, options->query.workload,
      "Keep the bugs whose triggers a program's calls meet, as `audit --workload` wrote them");
  add_known_bugs(command, options->known_bugs);
  command.add_flag("--json", options->as_json, "Print JSON");
  command
      .add_option("--html", options->html,
                  "Write a searchable page of the bugs against releases; without --toolkit it has "
                  "every release since 11.8")
      ->type_name("FILE");
  command.add_flag("--markdown", options->as_markdown, "Print the list as a Markdown table")
      ->excludes("--toolkit")
      ->excludes("--json")
      ->excludes("--html");
  command.footer(
      "Exit status: 0 listed, 2 bad usage or a filter that matches nothing,\n3 a library of the "
      "toolkit cannot be loaded.");
  return [=] {
    BugQuery query = options->query;
    for (const std::string& harm : options->harms)
      query.harms.insert(static_cast<Harm>(position_of("--harm", harm, harm_names)));
    if (!options->html.empty() && query.toolkits.empty()) query.toolkits = releases_since({11, 8});
    const KnownBugs known(bug_folders(options->known_bugs));
    const BugSurvey survey(known, query);
    if (!options->html.empty()) write_document(options->html, bug_matrix(survey), html_page);
    if (options->as_json)
      std::cout << bugs_json(survey);
    else if (options->as_markdown)
      std::cout << markdown_page(bug_page(survey));
    else if (!options->html.empty())
      std::cout << options->html << '\n';
    else
      std::cout << (query.ids.empty() ? bug_lines(survey) : bugs_in_full(survey));
    return nothing_new;
  };
}

}  // namespace cuconform

#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "harness/compare/history.hpp"
#include "harness/report/text_table.hpp"

namespace cuconform {
namespace {

Json stretch_json(const Stretch& stretch) {
  return {{"toolkit", stretch.toolkit},
          {"driver", stretch.driver},
          {"first", stretch.first},
          {"last", stretch.last},
          {"runs", stretch.runs},
          {"verdict", stretch.verdict},
          {"median_us", stretch.microseconds > 0 ? Json(stretch.microseconds) : Json()},
          {"change", text_or_null(stretch.change)}};
}

}  // namespace

std::string history_text(const std::vector<Course>& courses) {
  std::string text;
  for (const Course& course : courses) {
    text += fmt::format("{}{} on {}{}{}\n", text.empty() ? "" : "\n",
                        course.name.empty() ? "All runs" : course.name,
                        course.gpu == "host" ? "the host control" : course.gpu,
                        course.tier.empty() ? "" : ", tier ", course.tier);
    const bool timed = course.kind == "timing";
    std::vector<TextRow> rows{
        {"toolkit", "driver", "from", "to", "runs", "verdict", timed ? "time" : ""}};
    for (const Stretch& each : course.stretches)
      rows.push_back({each.toolkit, each.driver, each.first, each.last, std::to_string(each.runs),
                      each.verdict, each.microseconds > 0 ? duration_text(each.microseconds) : "",
                      each.change});
    text += text_table(rows);
    if (const Stretch* changed = course.first_change())
      text += fmt::format("  first changed with toolkit {}, driver {}, at {}: {}\n",
                          changed->toolkit, changed->driver, changed->first, changed->change);
  }
  return text;
}

std::string history_json(const std::vector<Course>& courses) {
  Json list = Json::array();
  for (const Course& course : courses) {
    Json stretches = Json::array();
    std::ranges::transform(course.stretches, std::back_inserter(stretches), stretch_json);
    const Stretch* changed = course.first_change();
    list.push_back({{"kind", course.kind},
                    {"name", text_or_null(course.name)},
                    {"gpu", course.gpu},
                    {"tier", text_or_null(course.tier)},
                    {"first_change", changed ? stretch_json(*changed) : Json()},
                    {"stretches", stretches}});
  }
  return json_text({{"history", list}}, 2) + '\n';
}

}  // namespace cuconform

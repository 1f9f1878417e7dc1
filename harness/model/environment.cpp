#include "harness/model/environment.hpp"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace cuconform {

namespace {

void flatten(const Json& object, const std::string& prefix, Environment::Fields& into) {
  for (const auto& [name, value] : object.items())
    if (value.is_object())
      flatten(value, prefix + name + '.', into);
    else
      into[prefix + name] = value.is_string() ? value.get<std::string>() : json_text(value);
}

}  // namespace

std::map<Library, Version> library_versions(const Json& toolkit) {
  std::map<Library, Version> versions;
  const Json libraries = toolkit.value("libraries", Json::object());
  for (const Library library : all_libraries()) {
    const auto entry = libraries.find(std::string(library->name));
    if (entry == libraries.end() || entry->value("version", Json()).is_null()) continue;
    const Version version =
        Version::parse(entry->at("version").get<std::string>()).value_or(Version());
    versions[library] = version;
    // Its bugs go by the whole's version, also where it is loaded alone.
    if (!library->packaging.has_own_version) versions.try_emplace(library.whole(), version);
  }
  return versions;
}

Environment::Environment(std::string json) : json_(std::move(json)) {
  const Json fields = Json::parse(json_);
  driver_ = fields.at("driver");
  toolkit_ = fields.at("toolkit");
  processor_ = fields.value("processor", unknown_processor);
  predates_gpu_ = fields.value("predates_gpu", false);
  flatten(fields, "", fields_);
  platform_ = {toolkit_ == host_control, fields.at("gpu"), library_versions(fields)};
  platform_.capability = Version::parse(fields.value("capability", ""));
}

Environment::Fields Environment::cuda_variables() const {
  constexpr std::string_view prefix = "variables.";
  Fields variables;
  for (const auto& [field, value] : fields_)
    if (field.starts_with(prefix) && !field.starts_with("variables.OPENBLAS"))
      variables[field.substr(prefix.size())] = value;
  return variables;
}

std::string Environment::label() const {
  if (platform_.control) return "Host control (OpenBLAS and LAPACK; it says nothing about any GPU)";
  return fmt::format("CUDA {} on {}, driver {}{}", toolkit_, platform_.gpu, driver_,
                     predates_gpu_ ? " (the toolkit predates this GPU)" : "");
}

std::string Environment::difference_from(const Environment& other) const {
  Json mine = Json::parse(json_);
  Json theirs = Json::parse(other.json_);
  mine["variables"] = cuda_variables();
  theirs["variables"] = other.cuda_variables();
  for (const char* key : {"gpu", "driver", "toolkit", "libraries", "variables"})
    if (mine.at(key) != theirs.at(key))
      return fmt::format("{} was {} and is now {}", key, theirs.at(key).dump(),
                         mine.at(key).dump());
  return "";
}

}  // namespace cuconform

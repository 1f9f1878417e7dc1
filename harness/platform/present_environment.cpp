#include "harness/platform/present_environment.hpp"

#include <unistd.h>

#include <future>
#include <nlohmann/json.hpp>

#include "harness/model/text/names.hpp"
#include "harness/platform/compatibility.hpp"
#include "harness/platform/resources.hpp"
#include "reference/lapack.hpp"

namespace cuconform {

namespace {

std::map<std::string, std::string> variables_that_matter() {
  std::vector<std::string> globs{"CUDA_*_JIT", "CUDA_LAUNCH_BLOCKING", "CUDA_MODULE_LOADING",
                                 "OPENBLAS_CORETYPE"};
  for (const Library library : all_libraries())
    globs.insert(globs.end(), library->variables.begin(), library->variables.end());
  std::map<std::string, std::string> variables;
  for (char** entry = environ; *entry; ++entry) {
    const std::string_view text = *entry;
    const std::string name(text.substr(0, text.find('=')));
    for (const std::string& glob : globs)
      if (glob_matches(glob, name))
        variables[name] = text.substr(std::min(name.size() + 1, text.size()));
  }
  return variables;
}

Environment with_the_host(Json fields) {
  fields["processor"] = processor_name();
  fields["reference"] = lapack::description();
  fields["variables"] = variables_that_matter();
  return Environment(json_text(fields));
}

}  // namespace

Environment environment_of_host_control() {
  return with_the_host({{"gpu", host_control},
                        {"driver", host_control},
                        {"toolkit", host_control},
                        {"control", true},
                        {"predates_gpu", false},
                        {"libraries", Json::object()}});
}

Environment environment_of(const Driver& driver, LoadedToolkit& toolkit) {
  const Gpu& gpu = driver.gpus().front();
  const Version release = toolkit.release();
  std::map<Library, std::future<std::string>> hashes;
  for (const auto& [library, file] : toolkit.loaded())
    if (library.computes()) hashes[library] = std::async(hash_of_file, file);
  Json libraries = Json::object();
  for (auto& [library, hash] : hashes)
    libraries[std::string(library->name)] = {{"version", toolkit.version(library).text()},
                                             {"hash", hash.get()}};
  return with_the_host({{"gpu", gpu.name},
                        {"capability", gpu.capability.major_minor()},
                        {"driver", driver.version()},
                        {"libcuda", driver.file().string()},
                        {"toolkit", release.major_minor()},
                        {"control", false},
                        {"predates_gpu", predates(release, gpu)},
                        {"libraries", libraries}});
}

}  // namespace cuconform

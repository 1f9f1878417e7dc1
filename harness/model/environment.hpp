// Whatever can change a result, as run.json records it.
#pragma once

#include "harness/model/library.hpp"
#include "harness/model/text/json_file.hpp"

namespace cuconform {

// In the place of a toolkit's path.
inline constexpr auto host_control = "host";
inline constexpr auto unknown_processor = "unknown";

// What known bugs depend on. The host control has no library versions, so no bug applies to it.
struct Platform {
  bool control = false;
  std::string gpu;
  std::map<Library, Version> versions;
  std::optional<Version> capability;
};

// Of the libraries that were loaded, from an environment or from `doctor`'s report on a toolkit.
std::map<Library, Version> library_versions(const Json& toolkit);

class Environment {
 public:
  // Throws unless it is an object that names the GPU, the driver and the toolkit.
  explicit Environment(std::string json);

  const std::string& json() const { return json_; }
  const Platform& platform() const { return platform_; }
  const std::string& gpu() const { return platform_.gpu; }
  bool control() const { return platform_.control; }
  const std::string& processor() const { return processor_; }
  // Every value as text, by its path: "libraries.NAME.version".
  using Fields = std::map<std::string, std::string>;
  const Fields& fields() const { return fields_; }
  // The recorded ones but OpenBLAS's, which only choose the reference's kernels, as a processor
  // does.
  Fields cuda_variables() const;
  const std::string& driver() const { return driver_; }
  const std::string& toolkit() const { return toolkit_; }
  bool predates_gpu() const { return predates_gpu_; }
  // "CUDA 13.0 on NVIDIA H100, driver 580.178.04"
  std::string label() const;
  // The first thing that keeps results of the two from going into one run; empty if none does.
  std::string difference_from(const Environment& other) const;

 private:
  std::string json_;
  Platform platform_;
  std::string driver_;
  std::string toolkit_;
  std::string processor_;
  Fields fields_;
  bool predates_gpu_;
};

}  // namespace cuconform

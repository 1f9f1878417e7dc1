#pragma once

#include <unordered_map>

#include "harness/execute/bundle_workspaces.hpp"
#include "harness/execute/device/device_image.hpp"
#include "harness/execute/timing/fastest_call.hpp"
#include "harness/model/outcome.hpp"
#include "harness/platform/gpu.hpp"
#include "harness/platform/toolkit/loaded_toolkit.hpp"

namespace cuconform {

struct Stopwatch {
  std::string_view function;  // its queries and descriptors are not timed
  std::function<void(const TimedCall&)> take_sample;
};

// Makes a record's calls on the GPU. It has its own stream and handles.
class Caller {
 public:
  Caller(const GpuContext& gpu, LoadedToolkit& toolkit, bool blocking_stream = false);

  // Creates the handle now. The first of a library can take minutes, which no case should pay for.
  void prepare(const Function& function);
  // Throws Unavailable unless the toolkit has every function of the record.
  void require_functions(const Record& record);

  struct Result {
    bool completed = true;  // every call succeeded, so the outputs can be judged
    std::vector<Failure> failures;
    CallTime time;  // of the stopwatch's function, if it was called
    bool used_the_tail = false;
    double seconds = 0;  // for all the calls, and their results' way back
  };
  // Fills `before`, makes the calls, and leaves in `after` what became of it. With a stopwatch
  // they are made as often as that likes, and the result is the last one's.
  Result call(const Record& record, const Image& image, std::byte* before, std::byte* after,
              double budget, const Stopwatch* stopwatch = nullptr);
  // The same with fewer driver calls, where a workspace can lie in the operands' tail. Both blocks
  // need Workspaces::most_tail_bytes_copied() more bytes than the image.
  Result call_with_tail(const Record& record, const Image& image, std::byte* before,
                        std::byte* after, double budget);
  // The same for operands that stay on the device. The blocks get only those that lie on the host.
  Result call(const Record& record, const Image& image, DeviceImage& operands, std::byte* before,
              std::byte* after, double budget, const Stopwatch* stopwatch);

  struct Bundled {
    const Record& record;
    const Image& image;
    std::byte* before = nullptr;  // both last until the next bundle
    std::byte* after = nullptr;
  };
  static bool can_bundle(const Record& record, const Image& image);
  // Makes the calls of several cases between one upload and one download, and sets their blocks.
  // The results end with the first case in which a call fails.
  std::vector<Result> call_bundle(std::span<Bundled> cases, double budget);

  // Makes the calls up to the routine, and describes the offers from which that would get one.
  Outcome ask_the_heuristic(const CaseId& id, const Record& record);
  // A call that breaks down can leave its handle useless, so the cases that follow get new ones.
  void replace_handles_after(const std::vector<Failure>& failures);
  void release_buffers_above(Index bytes);

  // While it lives, the caller, if there is one, works with handles that no other case has used.
  class NewHandles {
   public:
    explicit NewHandles(std::optional<Caller>& caller);
    NewHandles(const NewHandles&) = delete;
    NewHandles& operator=(const NewHandles&) = delete;
    ~NewHandles();

   private:
    Caller* caller_;
    std::map<const HandleKind*, void*> usual_;
  };

 private:
  class Sequence;
  struct Staged;
  Result fill_and_call(Staged& staged, const Stopwatch* stopwatch, DeviceImage* resident);
  Result call_until_a_leak_shows(Staged& staged);
  Result call_once(Staged& staged);
  Result call_repeatedly(Staged& staged, const Stopwatch& stopwatch);
  // The inputs are on their way to the device. Without a stopwatch it downloads the results too.
  Result run_sequence(Staged& staged, const Stopwatch* stopwatch);
  void download(Staged& staged, Result& result);
  void destroy_handles();
  void* address_of(const Function& function);
  void* handle(const HandleKind& kind);
  CUstream_st* stream_of(StreamKind kind);

  const GpuContext& gpu_;
  LoadedToolkit& toolkit_;
  CUstream_st* stream_;
  CUstream_st* green_stream_ = nullptr;
  CUevent_st* start_;
  CUevent_st* stop_;
  std::map<const HandleKind*, void*> handles_;
  std::unordered_map<const char*, void*> addresses_;
  Buffer operands_;
  Buffer other_work_;
  GuardPages guard_pages_;
  Workspaces workspaces_;
  Buffer bundle_on_host_;
  BundleWorkspaces bundle_workspaces_;
};

}  // namespace cuconform

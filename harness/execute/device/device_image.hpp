// A large case's operands in a device's memory, where they are made and judged.
#pragma once

#include "harness/execute/image.hpp"
#include "harness/model/outcome.hpp"
#include "reference/device/algebra.hpp"

namespace cuconform {

// Whether a device would be the faster. It depends on the case alone, as its hashes then do.
bool is_large(const Record& record);

// The bytes of scratch memory that the checks take. Nothing if only the host can make them.
std::optional<Index> scratch_for_device_checks(const Record& record, const Image& image);

// Puts the inputs that have no recipe, and the operands on the host, into a block on the host.
void fill_what_the_host_makes(const Record& record, const Image& image, std::byte* block);
double bytes_that_the_host_makes(const Record& record);
// Throws unless the inputs with a recipe, which a device made, have the bytes that the host gives
// them. Otherwise a fault of the harness could be taken for one of the library.
void require_the_hosts_own_inputs(const Record& record, const Image& image,
                                  const std::byte* before);

// It has the image twice, from before the calls and after them, with the host's operands as well.
class DeviceImage {
 public:
  static Index bytes_for(const Image& image) { return 2 * image.bytes() + report_bytes; }
  DeviceImage(Device& device, const Record& record, const Image& image, std::byte* memory)
      : device_(device), record_(record), image_(image), memory_(memory) {}

  std::byte* before() const { return memory_; }
  std::byte* after() const { return memory_ + image_.bytes(); }

  // Makes before(), with what fill_what_the_host_makes has left in `on_host`, and waits for it.
  void fill(std::byte* on_host, const Image::AddressOfMember& address_of);

  // Completes after() with the operands that the calls had on the host.
  void take_host_operands_from(const std::byte* block);
  void download(std::byte* before_block, std::byte* after_block);

  // These say whether the guards, and the checks, hold for certain. The first takes the hashes too.
  bool passes_guards(Outcome& outcome);
  bool passes_checks(std::byte* scratch, Index bytes, Outcome& outcome);

 private:
  // What the kernels count and sum.
  struct Report {
    using Cells = std::array<std::uint64_t, kernels::cells>;
    Cells stray_writes;
    Cells inputs;
    Cells outputs;
  };
  static constexpr Index report_bytes = sizeof(Report);

  Device& device_;
  const Record& record_;
  const Image& image_;
  std::byte* memory_;
};

}  // namespace cuconform

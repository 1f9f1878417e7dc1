// Operands on the GPU, between guards, laid out as harness/execute/image.hpp has them.
#pragma once

#include <cstdint>
#include <cstring>
#include <fstream>
#include <map>
#include <sstream>
#include <type_traits>

#include "harness/commands/repro/support/conditions.hpp"
#include "harness/commands/repro/support/values.hpp"

// NOLINTBEGIN(modernize-use-ranges,readability-container-contains): a reproducer is C++17
namespace cuconform::portable {

class ComplexInt8 {
 public:
  explicit ComplexInt8(Scalar z)
      : parts_{static_cast<signed char>(z.real()), static_cast<signed char>(z.imag())} {}
  operator Scalar() const {
    return {static_cast<double>(parts_[0]), static_cast<double>(parts_[1])};
  }

 private:
  std::array<signed char, 2> parts_;
};

template <class T>
Scalar number_at(const char* bytes) {
  T value(0);
  std::memcpy(static_cast<void*>(&value), bytes, sizeof value);
  if constexpr (std::is_constructible_v<T, Scalar>)
    return value;
  else
    return static_cast<double>(value);
}

// A file that the program's source holds, as hexadecimal digits.
struct Carried {
  static inline std::map<std::string, std::string> files;

  Carried(const std::string& name, const std::string& digits) {
    std::string& bytes = files[name];
    for (std::size_t at = 0; at < digits.size(); at += 2)
      bytes += static_cast<char>(std::stoi(digits.substr(at, 2), nullptr, 16));
  }
};

// Of a file that is carried, in the current folder, or beside the program.
inline std::stringstream bytes_of(const std::string& name) {
  if (Carried::files.count(name) > 0) return std::stringstream(Carried::files.at(name));
  std::array<char, 4096> self{};
  const std::string program(self.data(),
                            std::max(readlink("/proc/self/exe", self.data(), 4096), 0L));
  const std::string folder = std::ifstream(name) ? "" : program.substr(0, program.rfind('/') + 1);
  std::stringstream bytes;
  bytes << std::ifstream(folder + name, std::ios::binary).rdbuf();
  return bytes;
}

// The entries of a .npy file in C order.
template <class T>
std::vector<Scalar> npy(const std::string& name) {
  std::stringstream file = bytes_of(name);
  const int low = file.ignore(8).get();
  file.ignore(low + 256 * file.get());
  std::vector<Scalar> entries;
  for (std::array<char, sizeof(T)> bytes{}; file.read(bytes.data(), sizeof(T));)
    entries.push_back(number_at<T>(bytes.data()));
  if (entries.empty()) stop(cannot_run, "cannot read " + name);
  return entries;
}

// In elements.
struct Layout {
  long rows = 1;
  long cols = 1;
  long ld = rows;
  long members = 1;
  long stride = ld * cols;
  long misalignment = 0;
  Part reads = none;  // the rest starts as NaN, or as a negative integer
  Part writes = none;
  bool on_host = false;
  bool reversed = false;  // the last member lies first
  bool is_workspace = false;
};

// Converts to whatever pointer a routine takes.
struct Pointer {
  void* address;

  template <class U>
  operator U*() const {
    return static_cast<U*>(address);
  }
};

template <class T>
class Buffer : public Pointer {
 public:
  Buffer(std::string name, Layout layout, std::vector<Scalar> values = {})
      : Pointer{nullptr}, name_(std::move(name)), layout_(layout) {
    if (layout.rows < 0) stop(faulty, "the library gave no size for " + name_);
    // Members that interleave share their columns.
    const long extent = std::max(layout.members * layout.stride, layout.ld * layout.cols);
    const long bytes = (layout.misalignment + extent) * element;
    const long table = (bytes + 255) / 256 * 256 + 2 * guard;
    before_.resize(table + layout.members * sizeof(void*));
    std::fill_n(reinterpret_cast<std::uint16_t*>(before_.data()), before_.size() / 2, poison);
    after_.resize(before_.size());
    block_ = after_.data();
    if (!layout.on_host) driver(cannot_run, "cuMemAlloc_v2", &block_, before_.size());
    pointers_ = block_ + table;
    if (layout.is_workspace)
      std::fill_n(reinterpret_cast<std::uint16_t*>(&before_[guard]), bytes / 2, workspace_fill);
    if (unmapped_pages != Unmapped::nowhere) move_against_unmapped_pages();
    address = member_address(0);

    const Stack inputs{layout.rows, layout.cols, std::move(values)};
    for_each_column(layout.reads, [&](long member, long j, long first, long end) {
      for (long i = first; i < end; ++i) {
        const T value = rounded(inputs.at(member, i, j));
        std::memcpy(&before_[offset(member, i, j)], &value, element);
      }
    });
    for (long member = 0; member < layout.members; ++member)
      reinterpret_cast<char**>(&before_[table])[member] = member_address(member);
    restore();
    driver(cannot_run, "cuStreamSynchronize", stream);
  }
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;
  ~Buffer() {
    if (!layout_.on_host) driver(faulty, "cuMemFree_v2", block_);
  }

  void restore() {
    if (layout_.on_host)
      std::copy(before_.begin(), before_.end(), after_.begin());
    else
      driver(cannot_run, "cuMemcpyHtoDAsync_v2", block_, before_.data(), before_.size(), stream);
    for (const auto& [from, to] : moved_) copy(to.address, from, to.bytes);
  }
  // Leaves poison in it, until the stream has done a few milliseconds of other work.
  void hold_back() {
    if (layout_.on_host) return;
    const std::size_t other_work = 1 << 30;
    char* copy = nullptr;
    driver(cannot_run, "cuMemAlloc_v2", &copy, before_.size() + other_work);
    driver(cannot_run, "cuMemcpyAsync", copy + other_work, block_, before_.size(), stream);
    driver(cannot_run, "cuMemsetD16Async", block_, poison, before_.size() / 2, stream);
    for (int i = 0; i < 20; ++i) driver(cannot_run, "cuMemsetD8Async", copy, 0, other_work, stream);
    driver(cannot_run, "cuMemcpyAsync", block_, copy + other_work, before_.size(), stream);
  }

  // To each member, as numbers.
  void add_addresses(std::vector<Scalar>& list) const {
    for (long member = 0; member < layout_.members; ++member)
      list.emplace_back(static_cast<double>(reinterpret_cast<long>(member_address(member))));
  }
  // An array beside it, with a pointer to each member.
  Pointer pointers() const { return {moved(pointers_)}; }
  // An array on the host, with a pointer to each of that many equal slices.
  Pointer parts(long count) {
    parts_.resize(count);
    for (long i = 0; i < count; ++i)
      parts_[i] = member_address(0) + i * (layout_.stride / count) * element;
    return {static_cast<void*>(parts_.data())};
  }
  // With zero for what must not be read.
  Matrix before(long member = 0) const { return load(before_, member, layout_.reads); }
  Matrix after(long member = 0) const { return load(after_, member, all); }

  // Brings it back, and complains of any change to what the routine must not write.
  void fetch() {
    for (const auto& [to, from] : moved_) copy(to, from.address, from.bytes);
    if (!layout_.on_host)
      driver(faulty, "cuMemcpyDtoHAsync_v2", after_.data(), block_, after_.size(), stream);
    driver(faulty, "cuStreamSynchronize", stream);
    if (!earlier_.empty() && earlier_ != after_)
      expect("same-bits", "the same call gave another " + name_);
    earlier_ = after_;
    std::vector<char> allowed = before_;
    for_each_column(layout_.writes, [&](long member, long j, long first, long end) {
      const long at = offset(member, first, j);
      std::memcpy(&allowed[at], &after_[at], (end - first) * element);
    });
    if (after_ == allowed) return;
    const auto stray = std::mismatch(after_.begin(), after_.end(), allowed.begin()).first;
    const long byte = (stray - after_.begin()) / element * element - offset(0, 0, 0);
    expect("memory",
           name_ + "[" + std::to_string(byte / element) + "] was written, and must stay as it was");
  }

 protected:
  void point_to(T* const* members) {
    std::memcpy(&before_[pointers_ - block_], members, layout_.members * sizeof(void*));
    driver(cannot_run, "cuMemcpyHtoDAsync_v2", pointers_, members, layout_.members * sizeof(void*),
           stream);
  }

 private:
  static constexpr long element = sizeof(T);
  static constexpr long guard = 65536;
  static constexpr std::uint16_t poison = 0xFFF5;

  static T rounded(Scalar z) {
    if constexpr (std::is_constructible_v<T, Scalar>)
      return static_cast<T>(z);
    else
      return static_cast<T>(z.real());
  }
  void move_against_unmapped_pages() {
    const auto move = [&](char* from, long bytes, long alignment) {
      if (bytes > 0)
        moved_[from] = {against_unmapped_pages(bytes, alignment, layout_.on_host), bytes};
    };
    const long alignment = layout_.is_workspace ? 256 : std::max(alignment_of_operands, element);
    const long last = layout_.members - 1;
    const long one = layout_.ld * layout_.cols;
    const bool lie_in_a_row = !layout_.reversed && layout_.stride >= one;
    move(block_ + offset(0, 0, 0), (one + (lie_in_a_row ? last * layout_.stride : 0)) * element,
         alignment);
    if (layout_.reversed) move(block_ + offset(last, 0, 0), one * element, alignment);
    move(pointers_, layout_.members * 8, 8);
  }
  char* moved(char* in_block) const {
    return moved_.count(in_block) > 0 ? moved_.at(in_block).address : in_block;
  }
  char* member_address(long member) const {
    if (layout_.reversed) return moved(block_ + offset(member, 0, 0));
    return moved(block_ + offset(0, 0, 0)) + member * layout_.stride * element;
  }
  void copy(char* to, const char* from, long bytes) const {
    if (!layout_.on_host) {
      driver(faulty, "cuMemcpyDtoDAsync_v2", to, from, bytes, stream);
      return;
    }
    driver(faulty, "cuStreamSynchronize", stream);
    std::memcpy(to, from, bytes);
  }
  long offset(long member, long i, long j) const {
    member %= layout_.members;
    const long slot = layout_.reversed ? layout_.members - 1 - member : member;
    return guard + (layout_.misalignment + slot * layout_.stride + i + j * layout_.ld) * element;
  }
  template <class Visit>
  void for_each_column(Part part, Visit visit) const {
    for (long member = 0; member < layout_.members && part != none; ++member)
      for (long j = 0; j < layout_.cols; ++j) {
        const auto [first, end] = rows_in(part, layout_.rows, j);
        visit(member, j, first, end);
      }
  }
  Matrix load(const std::vector<char>& bytes, long member, Part part) const {
    const bool complex = std::is_constructible_v<T, Scalar>;
    return Matrix::of(layout_.rows, layout_.cols, complex, [&](long i, long j) {
      return is_in(part, i, j) ? number_at<T>(&bytes[offset(member, i, j)]) : 0;
    });
  }

  std::string name_;
  Layout layout_;
  std::vector<char> before_;
  std::vector<char> after_;
  std::vector<char> earlier_;
  char* block_ = nullptr;
  char* pointers_ = nullptr;
  std::vector<char*> parts_;
  struct Place {
    char* address;
    long bytes;
  };
  std::map<char*, Place> moved_;  // by the address in the block
};

// Of exactly this many elements, and dirty.
template <class T>
Buffer<T> workspace(const std::string& name, long long size, bool on_host = false) {
  Layout layout{static_cast<long>(size)};
  layout.writes = all;
  layout.on_host = on_host;
  layout.is_workspace = true;
  return {name, layout};
}

// One list of the addresses of every member of these.
template <class... Buffers>
std::vector<Scalar> addresses_of(const Buffers&... buffers) {
  std::vector<Scalar> list;
  (buffers.add_addresses(list), ...);
  return list;
}

// For the setters that take a pointer through a pointer.
inline const void* address_of_pointer(const Pointer& buffer) {
  return static_cast<const void*>(&buffer.address);
}

// An entry of a list that the library has filled with `count`.
inline Pointer offer(const Pointer& list, long entry, long count, long bytes_each) {
  if (entry >= count)
    stop(cannot_run, "the library offers " + std::to_string(count) + " algorithms");
  return {static_cast<char*>(list) + entry * bytes_each};
}

// Waits for the calls, and brings these buffers back.
template <class... Buffers>
void fetch(Buffers&... buffers) {
  (buffers.fetch(), ...);
  alarm(0);
}

}  // namespace cuconform::portable
// NOLINTEND(modernize-use-ranges,readability-container-contains)

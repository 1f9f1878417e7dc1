// For LD_PRELOAD: every block that could hold a matrix ends at memory that cannot be read.
#include <sys/mman.h>

#include <cstddef>
#include <cstdlib>
#include <new>

namespace {

constexpr std::size_t smallest_guarded = 1024;
constexpr std::size_t page = 65536;

struct alignas(16) Header {
  void* mapping;  // null for a small block
  std::size_t bytes;
};

}  // namespace

void* operator new(std::size_t size) {
  const std::size_t needed = (size + 15) / 16 * 16 + sizeof(Header);
  if (size < smallest_guarded) return new (std::malloc(needed)) Header{nullptr, 0} + 1;
  const std::size_t usable = (needed + page - 1) / page * page;
  auto* mapping = static_cast<char*>(
      mmap(nullptr, usable + page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0));
  mprotect(mapping + usable, page, PROT_NONE);
  return new (mapping + usable - needed) Header{mapping, usable + page} + 1;
}

void operator delete(void* block) noexcept {
  if (!block) return;
  Header* header = static_cast<Header*>(block) - 1;
  if (header->mapping)
    munmap(header->mapping, header->bytes);
  else
    std::free(header);
}

void operator delete(void* block, std::size_t /*size*/) noexcept { operator delete(block); }

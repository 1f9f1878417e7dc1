#include "harness/execute/conditions/guard_pages.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <cstring>

namespace cuconform {

void GuardPages::Unmap::operator()(std::byte* start) const {
  if (gpu)
    gpu->unmap({start, bytes});
  else
    munmap(start - bytes_of_a_hole, bytes + 2 * bytes_of_a_hole);
}

GuardPages::Pages GuardPages::map(bool on_host, Index bytes) const {
  if (!on_host) {
    const auto pages = gpu_.map_between_holes(bytes);
    return {pages.data(), {&gpu_, pages.size()}};
  }
  const auto size = static_cast<std::size_t>(round_up(bytes, sysconf(_SC_PAGESIZE)));
  void* const all = mmap(nullptr, size + 2 * bytes_of_a_hole, PROT_NONE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (all == MAP_FAILED) throw std::bad_alloc();
  Pages pages(static_cast<std::byte*>(all) + bytes_of_a_hole, {nullptr, size});
  if (mprotect(pages.get(), size, PROT_READ | PROT_WRITE) != 0) throw std::bad_alloc();
  return pages;
}

std::byte* GuardPages::place(bool on_host, Index bytes, Index alignment) {
  Pool& pool = pools_.at(on_host ? 1 : 0);
  if (pool.used == pool.pages.size()) pool.pages.emplace_back(nullptr, Unmap{});
  Pages& pages = pool.pages[pool.used++];
  bytes = round_up(bytes, alignment);
  if (!pages || static_cast<Index>(pages.get_deleter().bytes) < bytes) {
    pages.reset();
    pages = map(on_host, bytes);
  }
  return at_the_end_ ? pages.get() + pages.get_deleter().bytes - bytes : pages.get();
}

void GuardPages::start_case(const Record& record, const Image& image, std::byte* device,
                            std::byte* host) {
  pieces_.clear();
  for (Pool& pool : pools_) pool.used = 0;
  at_the_end_ = record.scheduling.condition == Condition::unmapped_after;
  for (std::size_t i = 0; i < record.operands.size(); ++i) {
    const OperandRecord& operand = record.operands[i];
    const auto move = [&](Index offset, Index bytes, Index alignment) {
      if (bytes > 0 && !operand.span)
        pieces_.push_back({(operand.on_host ? host : device) + offset,
                           place(operand.on_host, bytes, alignment), bytes, operand.on_host});
    };
    const Index element = size_of(operand.type);
    const Index alignment = std::max(element, record.scheduling.alignment);
    const Index one = operand.ld * operand.cols * element;
    const Index last = operand.members - 1;
    if (!operand.scattered) {
      const Index before_the_last = operand.interleaves() ? 0 : last * operand.stride * element;
      move(image.member_offset(i, 0), before_the_last + one, alignment);
      continue;
    }
    move(image.member_offset(i, 0), one, alignment);
    if (last > 0) move(image.member_offset(i, last), one, alignment);
    move(image.pointers_offset(i), operand.members * Index{sizeof(void*)}, sizeof(void*));
  }
}

std::byte* GuardPages::moved(std::byte* address) const {
  const auto piece = std::ranges::find(pieces_, address, &Piece::in_block);
  return piece == pieces_.end() ? address : piece->in_pages;
}

void GuardPages::copy(const Piece& piece, std::byte* to, const std::byte* from) const {
  if (piece.on_host)
    std::memcpy(to, from, piece.bytes);
  else
    gpu_.copy(to, from, piece.bytes, stream_);
}

void GuardPages::copy_in() const {
  for (const Piece& piece : pieces_) copy(piece, piece.in_pages, piece.in_block);
}

void GuardPages::copy_out() const {
  if (!pieces_.empty()) gpu_.wait_for(stream_);
  for (const Piece& piece : pieces_) copy(piece, piece.in_block, piece.in_pages);
}

void GuardPages::release_above(Index bytes) {
  pieces_.clear();
  for (Pool& pool : pools_)
    for (Pages& pages : pool.pages)
      if (static_cast<Index>(pages.get_deleter().bytes) > bytes) pages.reset();
}

}  // namespace cuconform

// Operands as harness/execute/spread.hpp has them.
#pragma once

#include "harness/commands/repro/support/buffer.hpp"
#include "harness/model/cases/span.hpp"

namespace cuconform::portable {

// An operand over a span that is too large to copy. The buffer holds its entries side by side.
template <class T>
class Spread : public Buffer<T> {
 public:
  Spread(const std::string& name, Span span, Layout layout, std::vector<Scalar> values = {})
      : Buffer<T>(name, layout, std::move(values)), span_(span), layout_(layout), packed_(*this) {
    const long extent = span.offset(layout.members - 1, layout.rows - 1, layout.cols - 1) + 1;
    const std::size_t bytes = (extent + layout.misalignment + 2) * sizeof(T);
    if (layout.on_host) {
      block_ = static_cast<T*>(std::calloc(bytes, 1));
    } else {
      driver(cannot_run, "cuMemAlloc_v2", &block_, bytes);
      driver(cannot_run, "cuMemsetD16Async", block_, span.thin ? 0 : 0xFFF5, bytes / 2, stream);
    }
    this->address = block_ + layout.misalignment;
    copy_entries(true);
    for (long member = 0; member < layout.members; ++member)
      members_.push_back(block_ + layout.misalignment + member * span.stride);
    if (!layout.on_host) this->point_to(members_.data());
  }
  Spread(const Spread&) = delete;
  Spread& operator=(const Spread&) = delete;
  ~Spread() { layout_.on_host ? std::free(block_) : driver(faulty, "cuMemFree_v2", block_); }

  void restore() {
    Buffer<T>::restore();
    copy_entries(true);
  }
  void fetch() {
    copy_entries(false);
    Buffer<T>::fetch();
  }

 private:
  void copy_entries(bool outwards) {
    const long run = span_.thin ? 1 : layout_.rows;
    for (long at = 0; at < layout_.members * layout_.rows * layout_.cols; at += run) {
      const long column = at / layout_.rows;
      const long member = column / layout_.cols;
      T* near = packed_ + (layout_.reversed ? -member : member) * layout_.stride +
                at % (layout_.rows * layout_.cols);
      T* far = block_ + layout_.misalignment +
               span_.offset(member, at % layout_.rows, column % layout_.cols);
      if (!outwards) std::swap(near, far);
      if (layout_.on_host)
        std::copy_n(near, run, far);
      else
        driver(faulty, "cuMemcpyAsync", far, near, run * sizeof(T), stream);
    }
  }

  Span span_;
  Layout layout_;
  T* packed_;
  T* block_ = nullptr;
  std::vector<T*> members_;
};

}  // namespace cuconform::portable

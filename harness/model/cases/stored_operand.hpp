// The members of one operand of a stored input.
#pragma once

#include <memory>
#include <span>

#include "reference/view.hpp"

namespace cuconform {

// Column-major matrices in their own type. A layer's weights are too large to widen or to send, so
// they lie in memory that a worker inherits, if it is started later.
class PackedStack {
 public:
  struct Shape {
    Type type;
    Index members;
    Index rows;
    Index cols;
  };

  // These throw CannotRun. The first is still to be filled.
  explicit PackedStack(Shape shape);
  PackedStack(Shape shape, int inherited_descriptor);
  PackedStack(const PackedStack&) = delete;
  PackedStack& operator=(const PackedStack&) = delete;
  ~PackedStack();

  const Shape& shape() const { return shape_; }
  int descriptor() const { return descriptor_; }
  std::span<std::byte> bytes() const;
  // A single matrix serves as every member.
  View view(Index member) const;

 private:
  void map(int descriptor, int protection);

  Shape shape_;
  int descriptor_ = -1;
  std::byte* start_ = nullptr;
};

// An operand's values, from which a large case can copy the bytes.
struct PackedValues {
  std::shared_ptr<const PackedStack> stack;
  Index first_member;

  Matrix operator()(Type /*type*/, Index member) const {
    return stack->view(first_member + member).load();
  }
};

// At least one member, all of one shape. It is either plain or packed.
struct StoredOperand {
  StoredOperand() = default;
  StoredOperand(std::vector<Matrix> members) : plain(std::move(members)) {}
  StoredOperand(std::initializer_list<Matrix> members) : plain(members) {}
  explicit StoredOperand(std::shared_ptr<const PackedStack> stack) : packed(std::move(stack)) {}

  void push_back(Matrix member) { plain.push_back(std::move(member)); }
  Index size() const { return packed ? packed->shape().members : std::ssize(plain); }
  Index rows() const { return packed ? packed->shape().rows : plain[0].rows(); }
  Index cols() const { return packed ? packed->shape().cols : plain[0].cols(); }
  bool has_members(Index count) const { return size() >= count || (packed && size() == 1); }
  Matrix operator[](Index member) const {
    return packed ? packed->view(member).load() : plain[member];
  }

  std::vector<Matrix> plain;
  std::shared_ptr<const PackedStack> packed;
};

}  // namespace cuconform

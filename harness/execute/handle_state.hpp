#pragma once

#include <functional>
#include <vector>

#include "harness/model/cases/function.hpp"
#include "harness/model/outcome.hpp"

namespace cuconform {

// The stream and the modes that a handle has at one moment, as far as the toolkit can tell them.
class HandleState {
 public:
  using AddressOf = std::function<void*(const Function&)>;
  HandleState(const HandleKind& kind, void* handle, AddressOf address_of);

  // Gives a failure for each that has changed since, and sets it back for the cases that follow.
  void check_and_restore(std::string_view routine, std::vector<Failure>& failures) const;

 private:
  Index value_of(const HandleSetting& setting) const;

  std::span<const HandleSetting> settings_;
  void* handle_;
  AddressOf address_of_;
  std::array<Index, 8> values_{};
};

}  // namespace cuconform

// Matrix algebra in double precision on a device, for every member of a batch at once.
#pragma once

#include <memory>

#include "reference/device/device.hpp"
#include "reference/first_fit.hpp"

namespace cuconform {

// A view, which keeps alive the scratch memory that it shows.
struct DeviceMatrix : Grid {
  std::shared_ptr<void> memory;

  static DeviceMatrix filled(double value, Index rows = 1, Index cols = 1);
  bool is_complex() const { return cuconform::is_complex(type) && !absolute; }

  DeviceMatrix transposed() const;
  DeviceMatrix adjoint() const;
  DeviceMatrix only(Part triangle) const;
  // A single row, column or entry is repeated to fill this shape.
  DeviceMatrix repeated(Index to_rows, Index to_cols) const;
  DeviceMatrix diagonal() const;
};

class DeviceAlgebra {
 public:
  using Formula = kernels::Formula;
  using Pattern = kernels::Pattern;
  using Total = kernels::Total;

  // A rehearsal, which computes nothing, and learns how much scratch memory the same steps need.
  DeviceAlgebra() = default;
  // The results must not outlive it.
  DeviceAlgebra(Device& device, std::byte* scratch, Index bytes)
      : device_(&device), scratch_(scratch), capacity_(bytes) {}
  Index most_scratch_used() const { return most_used_; }

  DeviceMatrix entrywise(Formula formula, const DeviceMatrix& a, double x = 0, double y = 0);
  DeviceMatrix entrywise(Formula formula, const DeviceMatrix& a, const DeviceMatrix& b,
                         double x = 0, double y = 0);
  DeviceMatrix arranged(Pattern pattern, const DeviceMatrix& a, Index rows, Index cols,
                        Index block_rows = 1, Index block_cols = 1);
  // It must lie inside `a`.
  DeviceMatrix submatrix(const DeviceMatrix& a, Index row, Index col, Index rows, Index cols);
  DeviceMatrix product(const DeviceMatrix& a, const DeviceMatrix& b);
  // A row.
  DeviceMatrix column_totals(Total total, const DeviceMatrix& a);
  // These two give a number for each member.
  DeviceMatrix largest_modulus(const DeviceMatrix& a);
  DeviceMatrix norm_1(const DeviceMatrix& a);

  DeviceMatrix identity(Index rows, Index cols);
  DeviceMatrix unit_lower_factor(const DeviceMatrix& packed);
  DeviceMatrix swap_rows(const DeviceMatrix& a, const DeviceMatrix& pivots);
  DeviceMatrix q_factor(const DeviceMatrix& packed, const DeviceMatrix& tau);

  // The largest |a - b| in the whole batch. It is NaN if any is, and in a rehearsal.
  double distance(const DeviceMatrix& a, const DeviceMatrix& b);
  double largest(const DeviceMatrix& a) { return distance(a, DeviceMatrix::filled(0)); }

 private:
  DeviceMatrix allocate(Index rows, Index cols, Index members, bool complex);
  DeviceMatrix copy_of(const DeviceMatrix& a, bool complex);
  // As the Multiply kernel takes it.
  DeviceMatrix plain(const DeviceMatrix& a, bool complex);
  template <class Work>
  void launch(const Work& work) {
    if (device_) device_->launch(work);
  }

  Device* device_ = nullptr;
  std::byte* scratch_ = nullptr;
  Index capacity_ = 0;
  Index most_used_ = 0;
  FirstFit used_;
};

}  // namespace cuconform

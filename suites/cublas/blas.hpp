// What cuBLAS's families share: the forms of a routine, its scalars and vectors, and the call.
#pragma once

#include "reference/blas.hpp"
#include "reference/entrywise.hpp"
#include "suites/cublas/terms.hpp"
#include "suites/family.hpp"

// The forms of one type's routine. An extension has neither _v2 nor a legacy form.
#define BOTH_WIDTHS(name, type) TYPED(name, type), TYPED(name##_64, type)
#define V2_FORMS(name, type) BOTH_WIDTHS(name##_v2, type)
#define ALL_FORMS(name, type) V2_FORMS(name, type), TYPED(name, type)
#define UNTYPED(name) FUNCTION(name), FUNCTION(name##_64)

#define REAL_TYPES(FORMS, name) FORMS(cublasS##name, f32), FORMS(cublasD##name, f64)
#define COMPLEX_TYPES(FORMS, name) FORMS(cublasC##name, c32), FORMS(cublasZ##name, c64)
#define EVERY_TYPE(FORMS, name) REAL_TYPES(FORMS, name), COMPLEX_TYPES(FORMS, name)
#define XT_COMPLEX(name) TYPED(cublasXtC##name, c32), TYPED(cublasXtZ##name, c64)
#define XT(name) TYPED(cublasXtS##name, f32), TYPED(cublasXtD##name, f64), XT_COMPLEX(name)

namespace cuconform {

// Any other number has a value above `general`.
enum class Factor { one, zero, minus_one, two, general };
enum class PointerMode { host, device };
enum class Math { standard, pedantic, tf32, fast_f16, fast_bf16, emulated, full_sums };

inline bool is_xt(const Function& function) { return function.signature->handle == &xt_handle; }
inline bool has_modes(const Function& function) { return !is_legacy(function) && !is_xt(function); }

// Sizes that may pass 2³¹.
namespace wide {
inline const auto m = size_axis("m", largest_wide_size);
inline const auto n = size_axis("n", largest_wide_size);
inline const auto k = size_axis("k", largest_wide_size);
}  // namespace wide

namespace axis {
inline const auto alpha = scalar_axis("alpha", {"1", "0", "-1", "2", "general"}, Factor::one);
inline const auto beta = scalar_axis("beta", alpha.choices, Factor::zero);
inline const auto pointers =
    only_for(has_modes, choice_axis<PointerMode>("pointers", {"host", "device"}));
inline const auto incx = number_axis("incx", 1, -largest_wide_size, largest_wide_size);
inline const auto incy = number_axis("incy", 1, -largest_wide_size, largest_wide_size);
inline const auto math =
    only_for(has_modes, choice_axis<Math>("math", {"default", "pedantic", "tf32", "fast_f16",
                                                   "fast_bf16", "emulated", "full_sums"}));
inline const auto tensor_op = choice_axis<bool>("algo", {"default", "tensor_op"});
// How many multiprocessors the library is to plan for. 0 stands for all.
inline const auto sm_count = number_axis("sm_count", 0, 0, 1024);
inline const auto in_place = choice_axis<bool>("in_place", {"no", "yes"});
// cublasXt's tile, and where its matrices lie.
inline const auto xt_block = only_for(is_xt, number_axis("block", 1024, 1, 16384));
inline const auto xt_memory =
    only_for(is_xt, choice_axis<PointerMode>("memory", {"host", "device"}));
}  // namespace axis

// A family's own axes, and those of all routines of its level.
std::vector<const Axis*> level1_axes(std::vector<const Axis*> own);
std::vector<const Axis*> level2_axes(std::vector<const Axis*> own);
std::vector<const Axis*> level3_axes(std::vector<const Axis*> own);

// BLAS's name without the type: "hbmv" for cublasZhbmv_v2_64.
std::string stem_of(const CaseId& id);

class Coefficient : public Operand {
 public:
  Coefficient(const Operand& operand, Factor factor) : Operand(operand), factor_(factor) {}
  bool is_zero() const { return factor_ == Factor::zero; }
  bool is_one() const { return factor_ == Factor::one && rows() == 1; }
  // One of several entries scales each row.
  Expression times(const Expression& a) const;
  // Of the operand that it scales, where the manual lets that be invalid at zero.
  Part needs(Part part = Part::all) const { return is_zero() ? Part::none : part; }

 private:
  Factor factor_;
};

// It lies where the pointer mode says, once for the whole batch.
Operand by_pointer_mode(Case& c, const Operand& scalar);
// `name` starts with "alpha" or "beta". With a length, it is a vector on the device.
Coefficient coefficient(Case& c, std::string_view name, Factor factor, Type type, Index length = 0);
Coefficient alpha_of(Case& c, std::optional<Type> type = std::nullopt);
Coefficient beta_of(Case& c, std::optional<Type> type = std::nullopt);

// Stored as one row, whose leading dimension is the increment's magnitude.
class Vector : public Operand {
 public:
  // With terms=few, it holds that many terms of a sum, or else ones and twos.
  Vector(Case& c, std::string_view name, Index length, Index increment, bool scaled = true,
         Index few_terms = 0);

  Index inc() const { return increment_; }
  Index length() const { return length_; }
  Expression column() const { return column_of(before()); }
  Expression column_after() const { return column_of(*this); }
  Expression as_stored(const Expression& column) const;
  blas::Strided in(const Member& member) const;

 private:
  Expression column_of(const Expression& row) const;

  Index increment_;
  Index length_;  // on the host
};

// For a routine that takes no increment of 0.
const char* has_zero_increment(const CaseId& id);

// Of a sum of products in this type under the case's `math`, stored in that one.
Arithmetic arithmetic_of(const CaseId& id, Type compute, Type output);
const char* objection_to_math(const CaseId& id, Type type);
const char* has_wrong_math(const CaseId& id);
bool holds_small_integers(const CaseId& id);
// Every entry of the result is a dense sum, whose terms are drawn with either sign.
bool sums_random_signs(const CaseId& id);
Check near_sum(const Case& c, const Expression& got, const Expression& want, Index depth,
               const Arithmetic& arithmetic);
// In the case's type, which a narrow one widens for the sums.
Check near_sum(const Case& c, const Expression& got, const Expression& want, Index depth);

// Unavailable in a library before this version.
void needs_cublas(const Case& c, Version version, std::string_view feature);
void needs_type(const Case& c, Type type);
void needs_math(Case& c, Type type);

// Sets the handle's modes for this case. A compute type among the arguments stands for most of
// `math`.
void prepare_handle(Case& c, bool takes_compute_type = false);

template <class Routines, class... Given>
void call_blas(Case& c, const Routines& routines, const Given&... given) {
  prepare_handle(c);
  if (is_xt(c.id().symbol().function) && c.id()[axis::xt_memory] == PointerMode::host)
    c.operands_lie_on_the_host();
  c.call(routines, given...);
}

}  // namespace cuconform

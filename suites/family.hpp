// The one header that a family includes.
#pragma once

#include "harness/model/cases/case.hpp"
#include "harness/model/cases/operand_layout.hpp"
#include "harness/model/variations/variations.hpp"
#include "reference/algebra.hpp"
#include "reference/entrywise.hpp"
#include "reference/expected.hpp"
#include "reference/lapack.hpp"
#include "suites/libraries.hpp"

#define TYPED(name, type) routine<decltype(name)>(#name, Type::type)
#define FOUR_TYPES(prefix, real, complex)                            \
  variants(TYPED(prefix##S##real, f32), TYPED(prefix##D##real, f64), \
           TYPED(prefix##C##complex, c32), TYPED(prefix##Z##complex, c64))

#define BLAS(name) FOUR_TYPES(cublas, name, name)
#define SOLVER(name) FOUR_TYPES(cusolverDn, name, name)
#define SPARSE(name) FOUR_TYPES(cusolverSp, name, name)
// syevd for the real types and heevd for the complex ones: HERMITIAN(evd).
#define HERMITIAN(name) FOUR_TYPES(cusolverDn, sy##name, he##name)

#define NAMED(enumerator) (Enumerator<decltype(enumerator)>{enumerator, #enumerator})

namespace cuconform {

enum class Job { vectors, values };

namespace axis {
inline const auto m = size_axis("m");
inline const auto n = size_axis("n");
inline const auto k = size_axis("k");
inline const auto nrhs = size_axis("nrhs");
inline const auto trans = option_axis<Op>("trans", {"N", "T", "C"});
inline const auto uplo = option_axis<Part>("uplo", {"L", "U"});
inline const auto side = option_axis<Side>("side", {"L", "R"});
inline const auto diag = choice_axis<Diagonal>("diag", {"N", "U"});
inline const auto jobz = option_axis<Job>("jobz", {"V", "N"});
inline const auto transa = option_axis<Op>("transa", {"N", "T", "C"});
inline const auto transb = option_axis<Op>("transb", {"N", "T", "C"});
}  // namespace axis

inline Expression outside_of(Part triangle_part, const Operand& a) {
  return is_zero(triangle(ones(a.rows(), a.cols()), triangle_part));
}

inline void other_triangle_is_workspace(const Operand& a, Part uplo) {
  a.writes(Part::all).unspecified(outside_of(uplo, a), "the manual makes it a workspace");
}

inline auto enumerator_of(Part uplo) {
  return uplo == Part::lower ? NAMED(CUBLAS_FILL_MODE_LOWER) : NAMED(CUBLAS_FILL_MODE_UPPER);
}

inline auto enumerator_of(Job job) {
  return job == Job::vectors ? NAMED(CUSOLVER_EIG_MODE_VECTOR) : NAMED(CUSOLVER_EIG_MODE_NOVECTOR);
}

inline auto enumerator_of(Op op) {
  constexpr std::array ops{NAMED(CUBLAS_OP_N), NAMED(CUBLAS_OP_T), NAMED(CUBLAS_OP_C)};
  return ops.at(static_cast<std::size_t>(op));
}

inline auto enumerator_of(Type type) {
  constexpr std::array types{NAMED(CUDA_R_16F),     NAMED(CUDA_R_32F),  NAMED(CUDA_R_64F),
                             NAMED(CUDA_C_32F),     NAMED(CUDA_C_64F),  NAMED(CUDA_R_32I),
                             NAMED(CUDA_R_64I),     NAMED(CUDA_R_16BF), NAMED(CUDA_R_8F_E4M3),
                             NAMED(CUDA_R_8F_E5M2), NAMED(CUDA_R_8I),   NAMED(CUDA_R_8U),
                             NAMED(CUDA_C_8I)};
  return types.at(static_cast<std::size_t>(type));
}

inline auto enumerator_of(Diagonal diagonal) {
  return diagonal == Diagonal::unit ? NAMED(CUBLAS_DIAG_UNIT) : NAMED(CUBLAS_DIAG_NON_UNIT);
}

inline auto enumerator_of(Side side) {
  return side == Side::left ? NAMED(CUBLAS_SIDE_LEFT) : NAMED(CUBLAS_SIDE_RIGHT);
}

// A family's own axes, and those of its matrices.
inline std::vector<const Axis*> with_matrix_axes(std::vector<const Axis*> axes) {
  axes.insert(axes.end(), {&axis::matrix, &axis::scale, &axis::pad, &axis::offset});
  return axes;
}

// Made from other values, such as the factor of a matrix of the case's class.
inline Values derived(Values from, std::function<Matrix(Matrix)> change) {
  from.make = [make = from.make, change = std::move(change)](Type type, Random& random,
                                                             bool chosen) {
    return change(make(type, random, chosen));
  };
  from.hermitian = false;
  return from;
}

}  // namespace cuconform

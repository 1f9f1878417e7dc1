#include "reference/lapack.hpp"

#include <cblas.h>

#include "reference/lapacke.hpp"

namespace cuconform::lapack {
namespace {

CBLAS_TRANSPOSE cblas_op(Op op) {
  constexpr std::array ops{CblasNoTrans, CblasTrans, CblasConjTrans};
  return ops.at(static_cast<std::size_t>(op));
}

}  // namespace

void use_one_thread() { openblas_set_num_threads(1); }

const char* better_kernels() {
#ifdef __x86_64__
  const std::string_view chosen = openblas_get_corename();
  if ((chosen == "Prescott" || chosen == "Haswell") && __builtin_cpu_supports("avx512vl"))
    return "SkylakeX";
  if (chosen == "Prescott" && __builtin_cpu_supports("avx2")) return "Haswell";
#endif
  return nullptr;
}

std::string description() { return openblas_get_config(); }

void gemm(Op op_a, Op op_b, Scalar alpha, const View& a, const View& b, Scalar beta,
          const View& c) {
  if (const Type wide = blas_type_of(c.type); a.type != wide || c.type != wide) {
    // BLAS has no narrow types: compute in a wide one and round once, as the Ex routines do.
    gemm(op_a, op_b, alpha, Storage(wide, a.load()).view(), Storage(wide, b.load()).view(), beta,
         Converted(wide, c).view());
    return;
  }
  // The reference BLAS leaves A and B unread at alpha = 0; OpenBLAS's small kernels do not.
  const Index depth = op_a == Op::none ? a.cols : a.rows;
  const auto call = [&](auto routine, auto alpha_argument, auto beta_argument) {
    routine(CblasColMajor, cblas_op(op_a), cblas_op(op_b), as_int(c.rows), as_int(c.cols),
            alpha == 0.0 ? 0 : as_int(depth), alpha_argument, Data(a), as_int(a.ld), Data(b),
            as_int(b.ld), beta_argument, Data(c), as_int(c.ld));
  };
  const std::complex<float> single_alpha(alpha);
  const std::complex<float> single_beta(beta);
  if (c.type == Type::f32) call(cblas_sgemm, single_alpha.real(), single_beta.real());
  if (c.type == Type::f64) call(cblas_dgemm, alpha.real(), beta.real());
  if (c.type == Type::c32) call(cblas_cgemm, &single_alpha, &single_beta);
  if (c.type == Type::c64) call(cblas_zgemm, &alpha, &beta);
}

int getrf(const View& a, const View& pivots) {
  // OpenBLAS's own getrf multiplies by the reciprocal of a subnormal pivot, which overflows;
  // getrf2 is LAPACK's code, which divides.
  if (pivots.type == Type::i64) return getrf(a, Converted(Type::i32, pivots).view());
  return by_type(a.type, LAPACKE_ALL(getrf2), as_int(a.rows), as_int(a.cols), Data(a), as_int(a.ld),
                 Data(pivots));
}

int getrs(Op op, const View& lu, const View& pivots, const View& b) {
  if (pivots.type == Type::i64) return getrs(op, lu, Storage(Type::i32, pivots.load()).view(), b);
  return by_type(lu.type, LAPACKE_ALL(getrs), letter_of(op), as_int(lu.rows), as_int(b.cols),
                 Data(lu), as_int(lu.ld), Data(pivots), Data(b), as_int(b.ld));
}

int potrf(Part uplo, const View& a) {
  return by_type(a.type, LAPACKE_ALL(potrf), letter_of(uplo), as_int(a.rows), Data(a),
                 as_int(a.ld));
}

int potrs(Part uplo, const View& factor, const View& b) {
  return by_type(b.type, LAPACKE_ALL(potrs), letter_of(uplo), as_int(b.rows), as_int(b.cols),
                 Data(factor), as_int(factor.ld), Data(b), as_int(b.ld));
}

int potri(Part uplo, const View& factor) {
  return by_type(factor.type, LAPACKE_ALL(potri), letter_of(uplo), as_int(factor.rows),
                 Data(factor), as_int(factor.ld));
}

int geqrf(const View& a, const View& tau) {
  if (tau.rows == 0) return 0;
  return by_type(a.type, LAPACKE_ALL(geqrf), as_int(a.rows), as_int(a.cols), Data(a), as_int(a.ld),
                 Data(tau));
}

int orgqr(const View& q, const View& tau) {
  return by_type(q.type, LAPACKE_PAIR(orgqr, ungqr), as_int(q.rows), as_int(q.cols),
                 as_int(tau.rows), Data(q), as_int(q.ld), Data(tau));
}

int heevd(bool vectors, Part uplo, const View& a, const View& w) {
  if (!is_finite(a.load(uplo))) return gave_up;
  if (needs_lower_ssymv(a, uplo)) {
    a.store(mirrored(a.load(uplo), uplo));
    uplo = Part::upper;
  }
  return by_type(a.type, LAPACKE_PAIR(syevd, heevd), vectors ? 'V' : 'N', letter_of(uplo),
                 as_int(a.rows), Data(a), as_int(a.ld), Data(w));
}

int hegvd(Index itype, Part uplo, const View& a, const View& b, const View& w) {
  if (!is_finite(a.load(uplo))) return gave_up;
  if (needs_lower_ssymv(a, uplo))
    return hegvd(itype, uplo, Converted(Type::f64, a).view(), Converted(Type::f64, b, uplo).view(),
                 Converted(Type::f64, w).view());
  return by_type(a.type, LAPACKE_PAIR(sygvd, hegvd), as_int(itype), 'V', letter_of(uplo),
                 as_int(a.rows), Data(a), as_int(a.ld), Data(b), as_int(b.ld), Data(w));
}

int stedc(char compz, const View& d, const View& e, const View& z) {
  if (!is_finite(d.load()) || !is_finite(e.load())) return gave_up;
  if (compz == 'V') {
    // OpenBLAS 0.3.21's complex stedc writes to Z's padding when it multiplies.
    const Storage own(z.type, z.rows, z.rows);
    const int info = stedc('I', d, e, own.view());
    gemm(Op::none, Op::none, 1, Storage(z.type, z.load()).view(), own.view(), 0, z);
    return info;
  }
  return by_type(z.type, LAPACKE_ALL(stedc), compz, as_int(d.rows), Data(d), Data(e), Data(z),
                 as_int(z.ld));
}

int gesvd(bool vectors, const View& a, const View& s, const View& u, const View& v) {
  if (s.rows == 0) return 0;
  if (!is_finite(a.load())) return gave_up;
  const Storage v_adjoint(a.type, v.cols, v.rows);
  const Storage unconverged(s.type, s.rows, 1);
  const auto job = [&](const View& side) {
    if (!vectors) return 'N';
    return side.cols == side.rows ? 'A' : 'S';
  };
  const int info =
      by_type(a.type, LAPACKE_ALL(gesvd), job(u), job(v), as_int(a.rows), as_int(a.cols), Data(a),
              as_int(a.ld), Data(s), Data(u), as_int(u.ld), Data(v_adjoint.view()),
              as_int(v_adjoint.view().ld), Data(unconverged.view()));
  if (vectors) v.store(apply(Op::adjoint, v_adjoint.view().load()));
  return info;
}

int geev(bool vectors, const View& a, const View& w, const View& right) {
  if (!is_finite(a.load())) return gave_up;
  const Storage copy(a.type, a.load());
  const Storage parts(real_of(a.type), a.rows, 2);
  const View& split = parts.view();
  const auto call = [&](auto routine, auto... values) {
    return routine(LAPACK_COL_MAJOR, 'N', vectors ? 'V' : 'N', as_int(a.rows), Data(copy.view()),
                   as_int(copy.view().ld), values..., nullptr, 1, Data(right), as_int(right.ld));
  };
  if (is_complex(a.type))
    return a.type == Type::c32 ? call(LAPACKE_cgeev, Data(w)) : call(LAPACKE_zgeev, Data(w));
  const Data imaginary(View{.data = split.at(0, 1)});
  const int info = a.type == Type::f32 ? call(LAPACKE_sgeev, Data(split), imaginary)
                                       : call(LAPACKE_dgeev, Data(split), imaginary);
  const Matrix both = split.load();
  w.store(Matrix::of(a.rows, 1, true,
                     [&](Index i, Index) { return Scalar(both(i, 0).real(), both(i, 1).real()); }));
  return info;
}

int gebal(const View& a, const View& d) {
  d.store(Matrix::of(d.rows, 1, false, [](Index, Index) { return 1; }));
  if (a.rows == 0 || !is_finite(a.load())) return 0;
  const Storage steps(real_of(a.type), a.rows, 1);
  int low = 0;
  int high = 0;
  const int n = as_int(a.rows);
  const int info = by_type(a.type, LAPACKE_ALL(gebal), 'B', n, Data(a), as_int(a.ld), &low, &high,
                           Data(steps.view()));
  return info != 0 ? info
                   : by_type(d.type, LAPACKE_ALL(gebak), 'B', 'R', n, low, high, Data(steps.view()),
                             1, Data(d), as_int(d.ld));
}

int gels(const Matrix& a, const Matrix& b, const View& x) {
  const Storage factors(x.type, a);
  const Storage solution(x.type, b);
  const int info = by_type(x.type, LAPACKE_ALL(gels), 'N', as_int(a.rows()), as_int(a.cols()),
                           as_int(b.cols()), Data(factors.view()), as_int(factors.view().ld),
                           Data(solution.view()), as_int(solution.view().ld));
  x.store(Matrix::of(x.rows, x.cols, is_complex(x.type), solution.view().load()));
  return info;
}

}  // namespace cuconform::lapack

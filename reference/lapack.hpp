// OpenBLAS and LAPACK on views of any type. Sizes come from the views; the result is `info`.
#pragma once

#include <string>

#include "reference/view.hpp"

namespace cuconform::lapack {

// Lanes are the parallelism; OpenBLAS's own threads would only fight them.
void use_one_thread();
// OpenBLAS takes a processor newer than itself for an old one, which makes the checks several
// times as slow. This is what OPENBLAS_CORETYPE should be then, or else null.
const char* better_kernels();
// Its version, and the kernels that it chose for this processor.
std::string description();

void gemm(Op op_a, Op op_b, Scalar alpha, const View& a, const View& b, Scalar beta, const View& c);
int getrf(const View& a, const View& pivots);
int getrs(Op op, const View& lu, const View& pivots, const View& b);
int potrf(Part uplo, const View& a);
int potrs(Part uplo, const View& factor, const View& b);
int potri(Part uplo, const View& factor);
int trtri(Part uplo, bool unit, const View& a);
int lauum(Part uplo, const View& a);
int laswp(const View& a, Index first, Index last, const View& pivots, Index increment);
int sytrf(bool hermitian, Part uplo, const View& a, const View& pivots);
int sytrs(bool hermitian, Part uplo, const View& factors, const View& pivots, const View& b);
int sytri(Part uplo, const View& factors, const View& pivots);
int geqrf(const View& a, const View& tau);
int orgqr(const View& q, const View& tau);
int ormqr(Side side, Op op, const View& a, const View& tau, const View& c);
int larft(bool forward, const View& v, const View& tau, const View& t);
int gebrd(const View& a, const View& d, const View& e, const View& tauq, const View& taup);
int orgbr(Side side, Index k, const View& a, const View& tau);
int hetrd(Part uplo, const View& a, const View& d, const View& e, const View& tau);
int orgtr(Part uplo, const View& a, const View& tau);
int ormtr(Side side, Part uplo, Op op, const View& a, const View& tau, const View& c);
int hegvd(Index itype, Part uplo, const View& a, const View& b, const View& w);
int stedc(char compz, const View& d, const View& e, const View& z);
int heevd(bool vectors, Part uplo, const View& a, const View& w);
// Gives V, not its adjoint, and as many vectors as `u` and `v` have columns.
int gesvd(bool vectors, const View& a, const View& s, const View& u, const View& v);
// `w` is complex whatever `a` is. Real eigenvectors of a conjugate pair share two columns.
int geev(bool vectors, const View& a, const View& w, const View& right);
// Replaces `a` by D⁻¹AD, up to a permutation, as geev does first. `d` gets the diagonal of D.
int gebal(const View& a, const View& d);
// Least squares for rows >= columns; `a` and `b` stay as they are.
int gels(const Matrix& a, const Matrix& b, const View& x);

}  // namespace cuconform::lapack

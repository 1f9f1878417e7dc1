// The eigenproblem of a real tridiagonal matrix, here the middle diagonals of the case's class.
#include "reference/spectra.hpp"
#include "suites/cusolver/dense.hpp"

namespace cuconform {
namespace {

enum class TridiagonalVectors { own, none, times_z };
const auto computed_vectors = choice_axis<TridiagonalVectors>("compz", {"I", "N", "V"});

void stedc(Case& c) {
  const auto [n, compz] = c.axes(axis::n, computed_vectors);
  const auto diagonal = [&](Index below) {
    const Index length = std::max<Index>(n - below, 0);
    const auto make = [=, whole = c.hermitian(n).make](Type type, Random& random, bool chosen) {
      const Matrix a = whole(type, random, chosen);
      return Matrix::of(length, 1, false, [&](Index i, Index) { return a(i + below, i); });
    };
    return Values{length, 1, make};
  };
  const auto d = c.in_out("D", diagonal(0)).real().shows_nan();
  const auto e = c.in_out("E", diagonal(1)).real().scratch();
  Values unitary = c.unscaled(n, n);
  unitary.make = [n](Type type, Random& random, bool) {
    return with_spectrum(std::vector<double>(n, 1), {n, n, Structure::general, type}, random);
  };
  const bool multiplies = compz == TridiagonalVectors::times_z;
  const auto z = c.in("Z", unitary)
                     .reads(multiplies ? Part::all : Part::none)
                     .writes(compz == TridiagonalVectors::none ? Part::none : Part::all);
  const auto info = c.info();
  constexpr std::array jobs{NAMED(CUSOLVER_EIG_COMP_I), NAMED(CUSOLVER_EIG_COMP_N),
                            NAMED(CUSOLVER_EIG_COMP_V)};
  const Type type = c.type();
  call_with_buffers(c, GENERIC(Xstedc),
                    std::tuple(new_params(c), jobs.at(static_cast<std::size_t>(compz)), n,
                               real_of(type), d, e, type, z, z.ld(), type),
                    info);
  c.control([=](const Member& i) {
    info[i].store(lapack::stedc("INV"[static_cast<int>(compz)], d[i], e[i], z[i]));
  });

  const auto t = hermitian_from(diagonal_matrix(d.before(), n) + diagonal_matrix(e.before(), n, 1),
                                Part::upper);
  c.expect("info", equal(info, 0));
  c.expect("eigenvalues", near_values(d, eigenvalues(t), limits::eigen, n));
  c.expect("order", ascending(d));
  if (compz == TridiagonalVectors::none) return;
  c.expect("orthogonality", orthogonal(z, limits::eigen));
  c.expect("residual",
           near(scale_columns(z, d) * adjoint(z),
                multiplies ? z.before() * t * adjoint(z.before()) : t, limits::eigen, n));
}

const Family stedc_family{
    "stedc", stedc, with_matrix_axes({&axis::n, &computed_vectors}), {generic(DENSE(Xstedc))}};

}  // namespace
}  // namespace cuconform

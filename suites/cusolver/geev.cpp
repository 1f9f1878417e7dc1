// A V = V diag(w) for any square A. The manual has no left eigenvectors.
#include "suites/cusolver/geev.hpp"
#include "reference/eigenpairs.hpp"
#include "suites/cusolver/dense.hpp"

namespace cuconform {
namespace {

const auto right_vectors = choice_axis<Job>("jobvr", {"V", "N"});
// For a real A, W may be real too: all the real parts, then all the imaginary ones.
const auto split_values = choice_axis<bool>("w", {"complex", "split"});

void geev(Case& c) {
  const auto [n, jobvr, split] = c.axes(axis::n, right_vectors, split_values);
  const Type type = c.type();
  const auto a = c.in_out("A", c.general(n, n)).scratch();
  const auto stored =
      c.out("W", split ? 2 * n : n).of_type(split ? type : complex_of(type)).shows_nan();
  const auto vr = c.out("VR", n, n).writes(jobvr == Job::vectors ? Part::all : Part::none);
  const auto info = c.info();
  call_with_buffers(c, GENERIC(Xgeev),
                    std::tuple(new_params(c), Job::values, jobvr, n, type, a, a.ld(), stored.type(),
                               stored, type, nullptr, 1, type, vr, vr.ld(), type),
                    info);
  c.control([=](const Member& i) {
    const Storage values(complex_of(type), n, 1);
    info[i].store(lapack::geev(jobvr == Job::vectors, a[i], values.view(), vr[i]));
    const Matrix w = values.view().load();
    stored[i].store(Matrix::of(stored[i].rows, 1, !split,
                               [&](Index at, Index) { return at < n ? w(at) : w(at - n).imag(); }));
  });

  const Limit limit = limits::non_symmetric;
  const Expression w = split ? complex_from(stored) : Expression(stored);
  const auto right = general_eigenvalues(a.before());
  c.expect("info", equal(info, 0));
  c.expect("eigenvalues", near_values(matched(w, right), right, limit, n)
                              .relative_to({a.before(), eigenvector_condition(a.before())}));
  c.expect("trace", has_the_trace_of_the_square(a.before(), w, n));
  if (jobvr == Job::values) {
    stored.leaves_open(Exemption::Open::conjugation, is_complex(type) ? 0 : 1,
                       "the manual gives a conjugate pair no order");
    return;
  }
  const Expression v = is_complex(type) ? Expression(vr) : unpacked_vectors(vr, w);
  const auto all_ones = ones(n, 1);
  c.expect("residual", has_eigenpairs(a.before(), v, w, limit, n));
  c.expect("unit-length", near_values(diagonal_of(adjoint(v) * v), all_ones, limit, n));
  c.expect("largest-real", near_values(largest_real_share(v), all_ones, limit, 1));
}

const char* splits_complex_values(const CaseId& id) {
  return id[split_values] && is_complex(id.type()) ? "w=split can be used only with real types"
                                                   : nullptr;
}

const Family geev_family{"geev",
                         geev,
                         with_matrix_axes({&axis::n, &right_vectors, &split_values}),
                         {generic(DENSE(Xgeev), {}, splits_complex_values)},
                         {"eig"}};

}  // namespace
}  // namespace cuconform

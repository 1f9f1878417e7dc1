#include "suites/cusolver/eigenproblem.hpp"

#include "reference/eigenpairs.hpp"

namespace cuconform {
namespace {

bool is_generalised(const Case& c) { return c.id().has(axis::itype); }
bool is_partial(const Case& c) { return c.id().has(axis::range); }

Operand declare_b(Case& c, Index n, Part uplo) {
  if (!is_generalised(c)) return c.absent();
  Values values = c.definite(n);
  values.make = [n, chosen_class = c.id()[axis::matrix_b]](Type type, Random& random, bool chosen) {
    return generate(chosen ? chosen_class : MatrixClass::random, {n, n, Structure::definite, type},
                    random);
  };
  return c.in("B", values).reads(uplo).writes(uplo);
}

double typical_eigenvalue(const Operand& a, Part uplo) {
  return norm_frobenius(mirrored(a.input()(0), uplo)) / std::sqrt(std::max<Index>(a.rows(), 1));
}

// LAPACK finds them all, and always with vectors: without them it takes ssterf, which loses three
// digits on the star graph of order 130.
void control_eigenproblem(Case& c, const Eigenproblem& p, Index offset_for_b) {
  c.control([=, generalised = is_generalised(c), itype = c.id()[axis::itype]](const Member& i) {
    const int info = generalised ? lapack::hegvd(itype, p.uplo, p.a[i], p.b[i], p.w[i])
                                 : lapack::heevd(true, p.uplo, p.a[i], p.w[i]);
    p.info[i].store(info > p.n ? static_cast<int>(info - p.n + offset_for_b) : info);
  });
  if (!is_partial(c)) return;
  c.control([=](const Member& i) {
    const Matrix all = p.w[i].load();
    const auto up_to = [&](double end) {
      return std::ranges::count_if(all.parts(), [&](double value) { return value <= end; });
    };
    const Index first = p.bounds.by_value() ? up_to(p.bounds.vl) : p.bounds.il - 1;
    const Index end = p.bounds.by_value() ? up_to(p.bounds.vu) : p.bounds.iu;
    p.found[i].store(static_cast<int>(end - first));
    p.w[i].store(submatrix(all, first, 0, p.n, 1));
    p.a[i].store(submatrix(p.a[i].load(), 0, first, p.n, p.n));
  });
}

class EigenChecks {
 public:
  EigenChecks(Case& c, const Eigenproblem& problem)
      : c_(c),
        p_(problem),
        a_(hermitian_from(p_.a.before(), p_.uplo)),
        w_(is_partial(c) ? first_rows(p_.w, p_.found) : Expression(p_.w)),
        v_(is_partial(c) ? first_columns(p_.a, p_.found) : Expression(p_.a)),
        limit_(jacobi_limit_of_values(c, limits::eigen, p_.n)) {}

  void standard() {
    c_.expect("info", or_unconverged(equal(p_.info, 0)));
    values(eigenvalues(a_), std::nullopt);
    c_.symptom("returns-diagonal", {"eigenvalues", "residual"},
               equal(p_.w, sorted(diagonal_of(a_))));
    if (p_.jobz == Job::values) return;
    c_.expect("orthogonality", orthogonal(v_, limits::eigen));
    const Limit limit = jacobi_limit(c_, limits::eigen);
    const auto rebuilt = scale_columns(v_, w_) * adjoint(v_);
    expect("residual", is_partial(c_)
                           ? near(a_ * v_, scale_columns(v_, w_), limit, p_.n).relative_to({a_})
                           : near(rebuilt, a_, limit, p_.n));
    if (jacobi_tolerance(c_) != 0)
      expect("residual", within_jacobi_tolerance(c_, rebuilt, a_, limits::eigen, p_.n));
  }

  void generalised(Index offset_for_b) {
    const Index itype = c_.id()[axis::itype];
    const auto b = hermitian_from(p_.b.before(), p_.uplo);
    const auto condition = condition_of(b);
    const auto l = op(p_.uplo == Part::lower ? Op::none : Op::adjoint, triangle(p_.b, p_.uplo));
    c_.reports_unless(equal(p_.info, 0), "B is not positive definite");
    const auto right_infos = offset_infos(cholesky_infos(b, c_.type()), offset_for_b);
    c_.expect("info", or_unconverged(one_of(p_.info, right_infos)));
    c_.symptom("one-too-high", {"info"}, one_of(p_.info, offset_infos(right_infos, 1)));
    expect("cholesky", near(l * adjoint(l), b, limits::linear, p_.n));
    // Factoring B and reducing A move an eigenvalue by a few ε κ of the largest (LAPACK Users'
    // Guide, section 4.10). The eigensolver's error of n ε is added to that, and not multiplied by
    // it.
    values(generalised_eigenvalues(a_, b, itype),
           times(number(1 / static_cast<double>(std::max<Index>(p_.n, 1))), condition) + 1);
    reduced_problem(itype, l, condition);
    if (p_.jobz == Job::values) return;

    const auto gram = adjoint(v_) * (itype == 3 ? inverse_of(b) : b) * v_;
    expect("orthogonality",
           near(gram, identity_of_count(), limits::eigen, p_.n).relative_to({condition}));
    const Limit limit = jacobi_limit(c_, limits::generalised);
    const auto scaled_v = scale_columns(v_, w_);
    expect("residual",
           itype == 1 ? near(a_ * v_, b * scaled_v, limit, p_.n).relative_to({a_, v_, condition})
                      : near((itype == 2 ? a_ * b : b * a_) * v_, scaled_v, limit, p_.n)
                            .relative_to({a_, b, v_, condition}));
  }

 private:
  // Once ε κ nears 1, the error in B's factor allows any result. That factor L is an output, and is
  // checked, so the standard problem C y = λ y that it leads to can be judged without that error.
  void reduced_problem(Index itype, const Expression& l, const Expression& condition) {
    const auto inverse = lower_inverse(l);
    // A solve or a product with L errs by its condition number, which is √κ.
    if (p_.jobz == Job::vectors) {
      const auto y = (itype == 3 ? inverse : adjoint(l)) * v_;
      expect("orthogonality", near(adjoint(y) * y, identity_of_count(), limits::eigen, p_.n)
                                  .relative_to({powers(condition, 0.5)}));
    }
    if (is_partial(c_)) return;
    // The eigenvalues have the Frobenius norm of C. Entry by entry, two solves leave C within a few
    // ε of S |C| Sᴴ for S = |L⁻¹| |L|, and two products within that of |Lᴴ| |A| |L|.
    const auto by = itype == 1 ? inverse : adjoint(l);
    const auto reduced = by * a_ * adjoint(by);
    const auto spread = itype == 1 ? magnitudes(inverse) * magnitudes(l) : magnitudes(by);
    const auto gauge =
        euclidean_norm(spread * magnitudes(itype == 1 ? reduced : a_) * adjoint(spread));
    const auto norm = euclidean_norm(reduced);
    const auto each = number(1 / static_cast<double>(std::max<Index>(p_.n, 1)));
    expect("eigenvalues",
           near(euclidean_norm(w_), norm, limit_, p_.n).relative_to({norm + times(each, gauge)}));
  }

  Expression identity_of_count() const {
    const Expression count = is_partial(c_) ? Expression(p_.found) : p_.n;
    return first_rows(first_columns(identity(p_.n), count), count);
  }

  Check or_unconverged(Check info) const {
    return may_stop_early(c_) ? std::move(info).or_else(equal(p_.info, p_.n + 1)) : info;
  }

  // Where info may rightly be other than 0, there is then no result.
  void expect(std::string_view name, Check check) {
    c_.expect(name,
              is_generalised(c_) || may_stop_early(c_) ? std::move(check).if_zero(p_.info) : check);
  }

  void values(const Expression& all, const std::optional<Expression>& condition) {
    const auto& [range, il, iu, vl, vu] = p_.bounds;
    const Expression rising = c_.id()[axis::unsorted] ? sorted(w_) : w_;
    Expression wanted = range == Range::all ? all : submatrix(all, il - 1, 0, iu - il + 1, 1);
    std::vector<Expression> undecided;
    std::optional<Expression> error;
    if (p_.bounds.by_value()) {
      // The manual lets rounding decide for an eigenvalue at an end of the interval.
      error = times(number(limit_.tolerance(c_.type()) * static_cast<double>(p_.n)),
                    condition.value_or(1));
      wanted = values_between(all, vl, vu);
      undecided.push_back(near_the_ends(all, vl, vu, *error));
    }
    Check count = equal(p_.found, length_of(wanted));
    Check near_lapack = near_values(is_partial(c_) ? first_rows(p_.w, length_of(wanted)) : rising,
                                    wanted, limit_, p_.n);
    if (range != Range::all) near_lapack.norms = {transpose(all)};
    if (condition) near_lapack.norms.push_back(*condition);
    count.only_if_zero = near_lapack.only_if_zero = undecided;
    if (is_partial(c_)) expect("count", count);
    // By Weyl's theorem, from the residual and the orthogonality of all the vectors.
    expect("eigenvalues",
           Check(near_lapack).implied_if(p_.jobz == Job::vectors && !is_partial(c_)));
    if (error) eigenvalues_of_the_interval(all, near_lapack.norms, *error);
    if (is_partial(c_)) leave_open_what_is_not_found(all);
    expect("order", ascending(rising));
    c_.symptom("by-rounding", {"order"},
               near_values(w_, sorted(w_), limits::eigen, 1).relative_to({transpose(all)}));
  }

  // Whichever way rounding decides at the ends, the values are consecutive eigenvalues, and are
  // outside the interval by no more than `error` times the largest.
  void eigenvalues_of_the_interval(const Expression& all, const std::vector<Expression>& norms,
                                   const Expression& error) {
    expect("eigenvalues", near_values(w_, closest_run(all, w_), limit_, p_.n).relative_to(norms));
    const auto each = first_rows(ones(p_.n, 1), p_.found);
    const auto margin =
        error * (largest_of(all) + number(smallest_normal(c_.type()) * static_cast<double>(p_.n)));
    expect("eigenvalues", at_least(w_, times(number(p_.bounds.vl) + times(-1, margin), each)));
    expect("eigenvalues", at_least(times(number(p_.bounds.vu) + margin, each), w_));
  }

  void leave_open_what_is_not_found(const Expression& all) const {
    const auto found = submatrix(first_rows(ones(p_.n, 1), p_.found), 0, 0, p_.n, 1);
    p_.w.unspecified(is_zero(found), "it is past the eigenvalues that were found");
    p_.a.unspecified(is_zero(ones(p_.n, 1) * transpose(found)),
                     "it is past the eigenvalues that were found");
    // The error of any eigenvalue is relative to the largest.
    const auto rounding = number(limits::eigen.tolerance(c_.type()) * static_cast<double>(p_.n));
    p_.w.inexact(exceeds(times(rounding, largest_of(all)) + times(-1, largest_of(w_)), 0),
                 "these eigenvalues are zero to working precision");
  }

  Case& c_;
  const Eigenproblem& p_;
  Expression a_;
  Expression w_;
  Expression v_;
  Limit limit_;  // of the values
};

}  // namespace

Eigenproblem declare_eigenproblem(Case& c, Index offset_for_b) {
  const auto [n, jobz, uplo] = c.axes(axis::n, axis::jobz, axis::uplo);
  const auto a = c.in_out("A", c.hermitian(n)).reads(uplo).scratch(jobz == Job::values);
  const auto b = declare_b(c, n, uplo);
  const auto w = c.out("W", n).real().shows_nan();
  const auto info = c.info();
  const auto found = is_partial(c)
                         ? c.out("meig", 1).of_type(is_generic(c) ? Type::i64 : Type::i32).on_host()
                         : c.absent();
  const Bounds bounds(c.id()[axis::range], n, c.type(), [&] {
    const double of_b = is_generalised(c) ? typical_eigenvalue(b, uplo) : 1;
    return typical_eigenvalue(a, uplo) * (c.id()[axis::itype] == 1 && of_b > 0 ? 1 / of_b : of_b);
  });

  Eigenproblem problem{jobz, uplo, n, a, w, info, b, found, bounds};
  control_eigenproblem(c, problem, offset_for_b);
  if (is_generalised(c))
    EigenChecks(c, problem).generalised(offset_for_b);
  else
    EigenChecks(c, problem).standard();
  return problem;
}

}  // namespace cuconform

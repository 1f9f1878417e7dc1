// The largest singular values and their vectors, each routine to its own bound.
#include "suites/cusolver/svd.hpp"

namespace cuconform {
namespace {

// 0 is all of them.
const auto wanted_rank = number_axis("rank", 0, 0, largest_size);
const auto sampled_rank = number_axis("rank", 3, 1, largest_size);
// From 8 on, the bound fails less than once in five million.
const auto oversampling = number_axis("p", 10, 8, largest_size);
const auto power_iterations = number_axis("niters", 2, 0, 100);
const auto without_u = choice_axis<bool>("jobu", {"S", "N"});
const auto without_v = choice_axis<bool>("jobv", {"S", "N"});

void control_largest(Case& c, const Operand& a, const Operand& s, const Operand& u,
                     const Operand& v, const Operand& info) {
  c.control([=](const Member& i) {
    const Svd svd = lapack_svd(a[i], false, false);
    info[i].store(svd.info);
    store_corner(s[i], svd.s);
    store_corner(u[i], svd.u);
    store_corner(v[i], svd.v);
  });
}

// Of the differences ‖s₁…ᵢ‖ − ‖s₁…ⱼ‖, the one that is nearest to `value`.
Expression nearest_difference_of_norms(const Expression& s, const Expression& value) {
  return {"nearest_difference_of_norms", {s, value}, [](Expression::Values v) {
            const double wanted = v[1](0).real();
            std::vector<double> norms{0};
            double nearest = 0;
            for (Index i = 0; i < v[0].get().rows(); ++i) {
              const double norm = std::hypot(norms.back(), v[0](i).real());
              for (const double smaller : norms)
                if (std::abs(norm - smaller - wanted) < std::abs(nearest - wanted))
                  nearest = norm - smaller;
              norms.push_back(norm);
            }
            return Matrix::scalar(nearest);
          }};
}

// From the eigenvalues of AᴴA, to single precision whatever the type.
void gesvda(Case& c) {
  const auto [m, n, jobz, wanted] = c.axes(axis::m, axis::n, axis::jobz, wanted_rank);
  const Index rank = wanted == 0 ? n : wanted;
  const auto a = c.in("A", c.general(m, n));
  const auto s = c.out("S", rank).real().shows_nan();
  const auto u = c.out("U", m, rank).scratch(jobz == Job::values);
  const auto v = c.out("V", n, rank).scratch(jobz == Job::values);
  const auto info = c.info();
  const auto reported =
      c.out("h_R_nrmF", 1).of_type(Type::f64).on_host().scratch(jobz == Job::values);
  const auto work = c.workspace();
  c.call(SOLVER(gesvdaStridedBatched_bufferSize), jobz, rank, m, n, a, a.ld(), a.stride(), s,
         s.stride(), u, u.ld(), u.stride(), v, v.ld(), v.stride(), work.query(), c.batch());
  c.call(SOLVER(gesvdaStridedBatched), jobz, rank, m, n, a, a.ld(), a.stride(), s, s.stride(), u,
         u.ld(), u.stride(), v, v.ld(), v.stride(), work, work.size(), info, reported, c.batch());
  for (const Operand& vectors : {u, v}) offer_null_for(c, vectors);
  control_largest(c, a, s, u, v, info);
  c.control([=](const Member& i) { reported[i].store(0); });

  // Only then may it report a partial result, or give a poor U.
  const auto ill_conditioned =
      exceeds(condition_of(a.before(), rank), limits::approximate_svd_condition);
  const auto expect = [&](std::string_view name, Check check, const Expression& unless) {
    c.expect(name, std::move(check).in_precision(Type::f32).if_zero(unless));
  };
  for (const Operand& result : {u, reported})
    result.unspecified(ill_conditioned, "A is ill conditioned");
  info.inexact(ill_conditioned, "A is ill conditioned");
  expect("info", equal(info, 0), ill_conditioned);
  c.expect("info", at_least(info, 0));
  c.expect("info", at_most(info, static_cast<double>(n + 1)));
  expect("singular-values",
         near_values(s, first_rows(singular_values(a.before()), rank), limits::svd, m), info);
  expect("order", descending(s), info);
  if (jobz == Job::values) return;
  expect("orthogonality-v", orthogonal(v, limits::svd), info);
  const auto scale = unit_scale(a.before());
  const auto unit = times(scale, a.before());
  const auto scaled_s = times(scale, s);
  expect("residual-v",
         near(adjoint(unit) * (unit * v), scale_columns(scale_columns(v, scaled_s), scaled_s),
              limits::svd, m)
             .relative_to({unit, adjoint(unit)}),
         info);
  expect("orthogonality-u", orthogonal(u, limits::svd), ill_conditioned);
  expect("residual",
         near(a.before() * v, scale_columns(u, s), limits::svd, m).relative_to({a.before()}),
         ill_conditioned);
  expect("reported-residual", near(reported, 0, limits::svd, m).relative_to({a.before()}),
         ill_conditioned);
  c.symptom("norms-of-part-of-s", {"reported-residual"},
            near(reported, nearest_difference_of_norms(s, reported), limits::svd, 1)
                .relative_to({s})
                .in_precision(Type::f32));
}

// The least share of each singular value that the randomised SVD finds. On the event behind
// randomised_svd_factor, the samples span j dimensions of vectors ω whose part outside the first j
// singular vectors is at most F = 9 √(samples · shorter side) times the part inside. The moments
// mₚ = Σ σᵢ²ᵖ |ωᵢ|² are log-convex in p, so q iterations give a Rayleigh quotient of
// m₂q₊₂ / m₂q₊₁ ≥ (m₂q₊₂ / m₀)^(1/(2q+2)) ≥ σⱼ² / (1 + F²)^(1/(2q+2)), and so is sⱼ² (Courant and
// Fischer).
double least_share_found(Index shorter_side, Index samples, Index iterations) {
  return std::pow(1 + 81 * static_cast<double>(samples * shorter_side),
                  -1 / static_cast<double>(4 * iterations + 4));
}

// The manual promises accuracy "with high probability", by the paper that it cites.
void gesvdr(Case& c) {
  const auto [m, n, k, p, niters, no_u, no_v] =
      c.axes(axis::m, axis::n, sampled_rank, oversampling, power_iterations, without_u, without_v);
  // The manual asks for the room of a whole SVD.
  const auto a = c.in_out("A", c.general(m, n)).scratch();
  const auto all_s = c.out("S", std::min(m, n)).real().leading(k).shows_nan();
  const auto all_u = c.out("U", m, m).leading(m, k).scratch(no_u);
  const auto all_v = c.out("V", n, n).leading(n, k).scratch(no_v);
  const auto info = c.info();
  const Type type = c.type();
  call_with_buffers(c, GENERIC(Xgesvdr),
                    std::tuple(new_params(c), no_u ? 'N' : 'S', no_v ? 'N' : 'S', m, n, k, p,
                               niters, type, a, a.ld(), real_of(type), all_s, type, all_u,
                               all_u.ld(), type, all_v, all_v.ld(), type),
                    info);
  if (no_u) offer_null_for(c, all_u);
  if (no_v) offer_null_for(c, all_v);
  control_largest(c, a, all_s, all_u, all_v, info);

  const Index size = std::max(m, n);
  const auto s = first_rows(all_s, k);
  const auto u = first_columns(all_u, k);
  const auto v = first_columns(all_v, k);
  const auto exact = singular_values(a.before());
  const double rounding = limits::svd.tolerance(type) * static_cast<double>(size);
  const double factor = limits::randomised_svd_factor(std::min(m, n), k + p, niters);
  // What to divide by, so that this many times the bound is allowed on top of rounding.
  const auto allowing = [&](double times_the_bound) {
    return norm_of(a.before()) +
           times(number(times_the_bound * factor / rounding), submatrix(exact, k, 0, 1, 1));
  };
  c.expect("info", equal(info, 0));
  c.expect("order", descending(s));
  c.expect("singular-values",
           near_values(s, first_rows(exact, k), limits::svd, size).relative_to({allowing(1)}));
  // That allows any s unless the values fall fast. But those of a projection of A are no larger
  // than A's, and no smaller than a share of them.
  const auto noise =
      times(norm_of(a.before()) + number(smallest_normal(type) * static_cast<double>(size)),
            times(number(rounding), ones(k, 1)));
  const auto share = number(least_share_found(std::min(m, n), k + p, niters));
  c.expect("singular-values", at_least(first_rows(exact, k) + noise, s));
  c.expect("singular-values", at_least(s + noise, times(share, first_rows(exact, k))));
  if (!no_u) c.expect("orthogonality-u", orthogonal(u, limits::svd));
  if (!no_v) c.expect("orthogonality-v", orthogonal(v, limits::svd));
  all_v.inexact(is_zero(transpose(magnitudes(a.before())) * ones(m, k)),
                "it is an approximation, and A's column is zero");
  if (no_u != no_v) {
    // Since uᴴ A v is s for some unit vector on the other side, the image is no shorter than s.
    const auto scale = unit_scale(a.before());
    const auto unit = times(scale, a.before());
    const auto image = no_u ? unit * v : adjoint(unit) * u;
    const auto squares = each_times(times(scale, s), times(scale, s));
    const auto slack =
        times(norm_of(unit) * norm_of(adjoint(unit)), times(number(rounding), ones(k, 1)));
    c.expect("projection", at_least(diagonal_of(adjoint(image) * image) + slack, squares));
  }
  if (no_u || no_v) return;
  // Whatever the sample missed, this much is exact.
  c.expect("projection", near(adjoint(u) * a.before() * v, diagonal_matrix(s, k), limits::svd, size)
                             .relative_to({a.before()}));
  c.expect("residual", near(scale_columns(u, s) * adjoint(v), a.before(), limits::svd, size)
                           .relative_to({allowing(std::sqrt(m))}));
}

const char* not_for_gesvda(const CaseId& id) {
  if (const char* reason = objection_to_null_vectors(id, id[axis::jobz] == Job::vectors))
    return reason;
  return id[axis::n] < std::max<Index>(id[wanted_rank], 1) ? "gesvda needs n >= 1 and rank <= n"
                                                           : is_wide(id);
}

const char* not_for_gesvdr(const CaseId& id) {
  if (const char* reason = objection_to_null_vectors(id, !id[without_u] && !id[without_v]))
    return reason;
  return id[sampled_rank] + id[oversampling] >= std::min(id[axis::m], id[axis::n])
             ? "gesvdr needs rank + p < min(m, n)"
             : nullptr;
}

const Family gesvda_family{
    "gesvda",
    gesvda,
    with_matrix_axes({&axis::m, &axis::n, &wanted_rank, &axis::jobz, &axis::null_vectors}),
    {{SOLVER(gesvdaStridedBatched), Form::strided, {}, not_for_gesvda}}};
const Family gesvdr_family{
    "gesvdr",
    gesvdr,
    with_matrix_axes({&axis::m, &axis::n, &sampled_rank, &oversampling, &power_iterations,
                      &without_u, &without_v, &axis::null_vectors}),
    {generic(DENSE(Xgesvdr), {}, not_for_gesvdr)}};

}  // namespace
}  // namespace cuconform

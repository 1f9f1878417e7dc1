// Forming Q from reflectors, and multiplying by it. The reflectors' entries are of the case's
// class, so that no fault of a factorisation is charged to these routines.
#include "suites/cusolver/reflectors.hpp"
#include "reference/factors.hpp"

namespace cuconform {
namespace {

const auto backward_product = choice_axis<bool>("direct", {"F", "B"});

// The scalars that make A's reflectors unitary.
Operand tau_of(Case& c, const Operand& a, Index length,
               std::function<Matrix(const Matrix&)> scalars) {
  return c.in("tau", {length, 1})
      .with_values([input = a.input(), scalars = std::move(scalars)](Type, Index member) {
        return scalars(input(member));
      });
}

Operand column_tau(Case& c, const Operand& a, Index k) {
  const auto tau = tau_of(c, a, k, [=](const Matrix& x) { return reflector_scalars(x, k); });
  if (const auto own = c.stored("tau", k, 1); !own.empty())
    tau.with_values([own](Type, Index member) { return own[member]; });
  return tau;
}

Matrix shifted_scalars(const Matrix& a, Index count) {
  return reflector_scalars(submatrix(a, 1, 0, a.rows(), a.cols()), count);
}

Operand tridiagonal_tau(Case& c, const Operand& a, Part uplo) {
  const Index count = std::max<Index>(a.rows() - 1, 0);
  return tau_of(c, a, count, [=](const Matrix& x) {
    return uplo == Part::lower ? shifted_scalars(x, count)
                               : flipped(shifted_scalars(flipped(x), count));
  });
}

void expect_q(Case& c, const Operand& info, const Expression& got, const Expression& q,
              Index order) {
  c.expect("info", equal(info, 0));
  c.expect("product", near(got, q, limits::linear, order));
}

void orgqr(Case& c) {
  const auto [m, n, k] = c.axes(axis::m, axis::n, axis::k);
  const auto a = c.in_out("A", c.unscaled(m, n));
  const auto tau = column_tau(c, a, k);
  const auto info = c.info();
  call_with_work(c, QUERIED(UNITARY, gqr), std::tuple(m, n, k, a, a.ld(), tau), info);
  c.control([=](const Member& i) { info[i].store(n == 0 ? 0 : lapack::orgqr(a[i], tau[i])); });
  expect_q(c, info, a, q_factor(a.before(), tau.before()), m);
}

void orgtr(Case& c) {
  const auto [n, uplo] = c.axes(axis::n, axis::uplo);
  const auto a = c.in_out("A", c.unscaled(n, n)).reads(uplo);
  const auto tau = tridiagonal_tau(c, a, uplo);
  const auto info = c.info();
  call_with_work(c, QUERIED(UNITARY, gtr), std::tuple(uplo, n, a, a.ld(), tau), info);
  c.control([=](const Member& i) { info[i].store(lapack::orgtr(uplo, a[i], tau[i])); });
  expect_q(c, info, a, shifted_q(a.before(), tau.before(), n, uplo), n);
}

// Q for side=L, and for side=R Pᴴ, whose reflectors are in the rows.
void orgbr(Case& c) {
  const auto [m, n, k, side] = c.axes(axis::m, axis::n, axis::k, axis::side);
  const Op to_columns = side == Side::left ? Op::none : Op::adjoint;
  const Index order = side == Side::left ? m : n;
  const bool shifted = side == Side::left ? m < k : n <= k;
  const Index count = std::min(order, k);
  const auto a = c.in_out("A", c.unscaled(m, n));
  const auto tau = tau_of(c, a, count, [=](const Matrix& x) {
    return (shifted ? shifted_scalars : reflector_scalars)(apply(to_columns, x), count);
  });
  const auto info = c.info();
  call_with_work(c, QUERIED(UNITARY, gbr), std::tuple(side, m, n, k, a, a.ld(), tau), info);
  c.control([=](const Member& i) { info[i].store(lapack::orgbr(side, k, a[i], tau[i])); });

  const auto columns = op(to_columns, a.before());
  expect_q(c, info, op(to_columns, a),
           shifted ? shifted_q(columns, tau.before(), order) : q_factor(columns, tau.before()),
           order);
}

void expect_multiplied(Case& c, const Operand& info, const Operand& x, const Expression& q,
                       Index order) {
  const auto [side, trans] = c.axes(axis::side, axis::trans);
  const auto product = side == Side::left ? op(trans, q) * x.before() : x.before() * op(trans, q);
  c.expect("info", equal(info, 0));
  c.expect("product", near(x, product, limits::linear, order).relative_to({x.before()}));
}

void ormqr(Case& c) {
  const auto [m, n, k, side, trans] = c.axes(axis::m, axis::n, axis::k, axis::side, axis::trans);
  const Index order = side == Side::left ? m : n;
  const auto a = c.in("A", c.unscaled(order, k));
  const auto tau = column_tau(c, a, k);
  const auto x = c.in_out("C", c.general(m, n));
  const auto info = c.info();
  call_with_work(c, QUERIED(UNITARY, mqr),
                 std::tuple(side, trans, m, n, k, a, a.ld(), tau, x, x.ld()), info);
  c.control(
      [=](const Member& i) { info[i].store(lapack::ormqr(side, trans, a[i], tau[i], x[i])); });
  expect_multiplied(c, info, x, square_q(a.before(), tau.before(), order), order);
}

void ormtr(Case& c) {
  const auto [m, n, side, uplo, trans] =
      c.axes(axis::m, axis::n, axis::side, axis::uplo, axis::trans);
  const Index order = side == Side::left ? m : n;
  const auto a = c.in("A", c.unscaled(order, order)).reads(uplo);
  const auto tau = tridiagonal_tau(c, a, uplo);
  const auto x = c.in_out("C", c.general(m, n));
  const auto info = c.info();
  call_with_work(c, QUERIED(UNITARY, mtr),
                 std::tuple(side, uplo, trans, m, n, a, a.ld(), tau, x, x.ld()), info);
  c.control([=](const Member& i) {
    info[i].store(lapack::ormtr(side, uplo, trans, a[i], tau[i], x[i]));
  });
  expect_multiplied(c, info, x, shifted_q(a.before(), tau.before(), order, uplo), order);
}

// The product of the reflectors as I − V T Vᴴ. The manual does not say that V's ones and zeros
// may be left out, or that T's other triangle is left alone.
void larft(Case& c) {
  const auto [n, k] = c.axes(axis::n, axis::k);
  const bool backward = c.id()[backward_product];
  const auto forward = [=](const auto& x) { return backward ? flipped(x) : x; };
  const auto v = c.in("V", derived(c.unscaled(n, k), [=](const Matrix& x) {
                        return forward(Evaluator(nullptr)(unit_lower_factor(Expression(x))));
                      }));
  const auto tau =
      tau_of(c, v, k, [=](const Matrix& x) { return forward(reflector_scalars(forward(x), k)); });
  const auto t = c.out("T", k, k);
  const Part part = backward ? Part::lower : Part::upper;
  t.unspecified(outside_of(part, t), "it is outside the triangular factor");
  const Type type = c.type();
  call_with_buffers(
      c, GENERIC(Xlarft),
      std::tuple(new_params(c),
                 backward ? NAMED(CUBLAS_DIRECT_BACKWARD) : NAMED(CUBLAS_DIRECT_FORWARD),
                 NAMED(CUBLAS_STOREV_COLUMNWISE), n, k, type, v, v.ld(), type, tau, type, t, t.ld(),
                 type));
  c.control([=](const Member& i) { lapack::larft(!backward, v[i], tau[i], t[i]); });

  const auto block = v.before() * triangle(t, part) * adjoint(v.before());
  c.expect("product", near(identity(n) + times(-1, block),
                           forward(square_q(forward(v.before()), forward(tau.before()), n)),
                           limits::linear, n));
}

const char* not_a_qr_shape(const CaseId& id) {
  return id[axis::m] < id[axis::n] || id[axis::n] < id[axis::k] ? "orgqr needs m >= n >= k"
                                                                : nullptr;
}

const char* not_a_bidiagonal_shape(const CaseId& id) {
  const bool left = id[axis::side] == Side::left;
  const Index order = left ? id[axis::m] : id[axis::n];
  const Index wanted = left ? id[axis::n] : id[axis::m];
  return wanted > order || wanted < std::min(order, id[axis::k])
             ? "orgbr needs m >= n >= min(m, k) with side=L, and n >= m >= min(n, k) with side=R"
             : nullptr;
}

const char* not_a_product_with_q(const CaseId& id) {
  if (id[axis::trans] == (is_complex(id.type()) ? Op::transpose : Op::adjoint))
    return "trans must be N or T for a real type, and N or C for a complex one";
  const Index order = id[axis::side] == Side::left ? id[axis::m] : id[axis::n];
  return id.has(axis::k) && id[axis::k] > order
             ? "k must not exceed the order of Q, which is m with side=L and n with side=R"
             : nullptr;
}

const char* not_a_block(const CaseId& id) {
  return id[axis::k] < 1 || id[axis::k] > id[axis::n] ? "larft needs n >= k >= 1" : nullptr;
}

// Reflectors have no scale.
std::vector<const Axis*> with_reflector_axes(std::vector<const Axis*> axes) {
  axes.insert(axes.end(), {&axis::matrix, &axis::pad, &axis::offset});
  return axes;
}

const Family orgqr_family{"orgqr",
                          orgqr,
                          with_reflector_axes({&axis::m, &axis::n, &axis::k}),
                          {{UNITARY(gqr), Form::single, {}, not_a_qr_shape}}};
const Family orgtr_family{
    "orgtr", orgtr, with_reflector_axes({&axis::n, &axis::uplo}), {{UNITARY(gtr), Form::single}}};
const Family orgbr_family{"orgbr",
                          orgbr,
                          with_reflector_axes({&axis::m, &axis::n, &axis::k, &axis::side}),
                          {{UNITARY(gbr), Form::single, {}, not_a_bidiagonal_shape}}};
const Family ormqr_family{
    "ormqr",
    ormqr,
    with_matrix_axes({&axis::m, &axis::n, &axis::k, &axis::side, &axis::trans}),
    {{UNITARY(mqr), Form::single, {}, not_a_product_with_q}}};
const Family ormtr_family{
    "ormtr",
    ormtr,
    with_matrix_axes({&axis::m, &axis::n, &axis::side, &axis::uplo, &axis::trans}),
    {{UNITARY(mtr), Form::single, {}, not_a_product_with_q}}};
const Family larft_family{"larft",
                          larft,
                          with_reflector_axes({&axis::n, &axis::k, &backward_product}),
                          {generic(DENSE(Xlarft), {}, not_a_block)}};

}  // namespace
}  // namespace cuconform

// The extensions that add, scale or repack matrices: geam, dgmm, tpttr and trttp.
#include "reference/packing.hpp"
#include "suites/cublas/square.hpp"

namespace cuconform {
namespace {

constexpr auto geam_routines = variants(EVERY_TYPE(BOTH_WIDTHS, geam));
constexpr auto dgmm_routines = variants(EVERY_TYPE(BOTH_WIDTHS, dgmm));

// The input that is also the result.
const auto overwritten = choice_axis<Index>("in_place", {"no", "A", "B"});

void geam(Case& c) {
  const auto [m, n, transa, transb, in_place] =
      c.axes(wide::m, wide::n, axis::transa, axis::transb, overwritten);
  const auto alpha = alpha_of(c);
  const auto beta = beta_of(c);
  const auto a =
      c.in("A", transa == Op::none ? c.general(m, n) : c.general(n, m)).reads(alpha.needs());
  const auto b =
      c.in("B", transb == Op::none ? c.general(m, n) : c.general(n, m)).reads(beta.needs());
  const auto result =
      in_place == 0 ? c.out("C", m, n) : std::array{a, b}.at(in_place - 1).writes(Part::all);

  call_blas(c, geam_routines, transa, transb, m, n, alpha, a, a.ld(), beta, b, b.ld(), result,
            result.ld());
  const auto sum = alpha.times(op(transa, a.before())) + beta.times(op(transb, b.before()));
  c.control({{result, sum}});
  c.expect("product", near_sum(c, result, sum, 2));
}

const char* transposes_in_place(const CaseId& id) {
  const Index in_place = id[overwritten];
  return in_place > 0 && id[in_place == 1 ? axis::transa : axis::transb] != Op::none
             ? "geam cannot transpose in place"
             : nullptr;
}

void dgmm(Case& c) {
  const auto [m, n, side, incx] = c.axes(wide::m, wide::n, axis::side, axis::incx);
  const auto a = c.in("A", c.general(m, n));
  const Vector x(c, "x", side == Side::left ? m : n, incx, false);
  const auto result = c.id()[axis::in_place] ? a.writes(Part::all) : c.out("C", m, n);

  call_blas(c, dgmm_routines, side, m, n, a, a.ld(), x, incx, result, result.ld());
  const Op turn = side == Side::left ? Op::transpose : Op::none;
  const auto product = op(turn, scale_columns(op(turn, a.before()), x.column()));
  c.control({{result, product}});
  c.expect("product", near_sum(c, result, product, 1));
}

void repack(Case& c) {
  const auto [n, uplo] = c.axes(wide::n, axis::uplo);
  const Square packed(c, "AP", c.general(n, n), Storing::packed);
  const Square full(c, "A", c.general(n, n), Storing::full);
  const bool unpacks = c.tests(BLAS(tpttr));
  const Square& from = unpacks ? packed : full;
  const Square& to = unpacks ? full : packed;
  to.reads(Part::none).writes(to.stored_part());

  if (unpacks)
    call_blas(c, BLAS(tpttr), uplo, n, packed, full, full.ld());
  else
    call_blas(c, BLAS(trttp), uplo, n, full, full.ld(), packed);
  c.control({{to, unpacks ? packed.triangle_before() : to_packed(full.before(), uplo)}});
  c.expect("copy", equal(to.triangle_after(), from.triangle_before()).with_signs_if());
}

const Family geam_family{
    "geam",
    geam,
    level2_axes({&wide::m, &wide::n, &axis::transa, &axis::transb, &axis::alpha, &axis::beta,
                 &axis::pointers, &overwritten}),
    {{geam_routines, Form::single, with_layouts_of("ABC"), transposes_in_place}}};

const Family dgmm_family{
    "dgmm",
    dgmm,
    level2_axes({&wide::m, &wide::n, &axis::side, &axis::incx, &axis::in_place}),
    {{dgmm_routines, Form::single, {}, [](const CaseId& id) {
        return is_illegal_among(id, {"incx"});
      }}}};

const Family tpttr_family{"tpttr",
                          repack,
                          level2_axes({&wide::n, &axis::uplo}),
                          {{BLAS(trttp), Form::single}, {BLAS(tpttr), Form::single}}};

}  // namespace
}  // namespace cuconform

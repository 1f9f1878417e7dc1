// Constructing the rotation, or the modified one, that takes (a, b) to (r, 0).
#include "reference/rotations.hpp"
#include "suites/cublas/level1.hpp"

#define V2_AND_LEGACY(name, type) TYPED(name##_v2, type), TYPED(name, type)

namespace cuconform {
namespace {

constexpr auto rotg_routines = variants(EVERY_TYPE(V2_AND_LEGACY, rotg));
constexpr auto rotmg_routines = variants(REAL_TYPES(V2_AND_LEGACY, rotmg));

// The second number, or its weight, is smaller by this power of two; if negative, the first is.
const auto powers_apart = number_axis("apart", 0, -2000, 2000);
const auto zero_of_pair = choice_axis<Index>("zero", {"none", "first", "second", "both"});

Values smaller_if_asked(const Case& c, Values values, bool first) {
  const auto apart = static_cast<int>(c.id()[powers_apart]);
  return derived(std::move(values), [exponent = std::min(first ? apart : -apart, 0)](Matrix a) {
    for (double& part : a.parts()) part = std::ldexp(part, exponent);
    return a;
  });
}

Values one_of_pair(const Case& c, bool first) {
  const bool zero = (c.id()[zero_of_pair] & (first ? 1 : 2)) != 0;
  return zero ? fixed(Matrix::scalar(0)) : c.general(1, 1);
}

// A narrow type rounds each result after the arithmetic.
Limit rotation_limit(Type type) {
  return type == blas_type_of(type) ? limits::product : limits::narrow_rotation;
}

void rotg(Case& c) {
  const bool ex = takes_types(c);
  const Type type = c.type();
  const bool complex = is_complex(type);
  const auto input = [&](std::string_view name, bool first) {
    return by_pointer_mode(c, c.in_out(name, smaller_if_asked(c, one_of_pair(c, first), first)));
  };
  const auto a = input("a", true);
  const auto b = input("b", false).scratch(complex);
  const auto cosine = by_pointer_mode(c, c.out("c", 1).of_type(real_of(type)));
  const auto sine = by_pointer_mode(c, c.out("s", 1));

  if (ex)
    call_blas(c, FUNCTION(cublasRotgEx), a, b, type, cosine, sine, type, blas_type_of(type));
  else
    call_blas(c, rotg_routines, a, b, cosine, sine);
  const auto all = givens(a.before(), b.before());
  const auto entry = [&](Index i) { return submatrix(all, i, 0, 1, 1); };
  c.control(
      {{a, entry(0)}, {b, complex ? b.before() : entry(1)}, {cosine, entry(2)}, {sine, entry(3)}});

  const Limit limit = rotation_limit(type);
  c.expect("unit", near(cosine * cosine + adjoint(sine) * sine, 1, limit, 1));
  c.expect("r", near(a, cosine * a.before() + sine * b.before(), limit, 1));
  c.expect("zero",
           near(cosine * b.before(), adjoint(sine) * a.before(), limit, 1).relative_to({a}));
  // The manual's r has the phase of a, and is b where a is 0.
  if (complex)
    c.expect("phase",
             c.id()[zero_of_pair] == 1 ? near(a, b.before(), limit, 1) : at_least(cosine, 0));
  else
    c.expect("z", near(rotation_of(b), stacked(cosine, sine), limit, 1));
}

void rotmg(Case& c) {
  const bool ex = takes_types(c);
  const Type type = c.type();
  const auto weight = [&](std::string_view name, bool first) {
    const auto positive = [](const Matrix& d) { return Matrix::scalar(std::abs(d(0)) + 0.25); };
    return by_pointer_mode(
        c, c.in_out(name, smaller_if_asked(c, derived(c.unscaled(1, 1), positive), first)));
  };
  const auto d1 = weight("d1", true);
  const auto d2 = weight("d2", false);
  const auto x1 = by_pointer_mode(c, c.in_out("x1", one_of_pair(c, true)));
  const auto y1 = by_pointer_mode(c, c.in("y1", one_of_pair(c, false)));
  // The flag tells which of the other entries are results.
  const auto param = by_pointer_mode(c, c.out("param", 5).leading(1));

  if (ex)
    call_blas(c, FUNCTION(cublasRotmgEx), d1, type, d2, type, x1, type, y1, type, param, type,
              blas_type_of(type));
  else
    call_blas(c, rotmg_routines, d1, d2, x1, y1, param);
  c.control(
      [=](const Member& i) { blas::call(type, "?rotmg", d1[i], d2[i], x1[i], y1[i], param[i]); });

  // With the weights' square roots on both sides, H is an ordinary rotation.
  const auto weights = [](const Expression& first, const Expression& second, double exponent) {
    return diagonal_matrix(powers(stacked(first, second), exponent), 2);
  };
  const auto weighted_h = weights(d1, d2, 0.5) * rotm_matrix(param);
  const Limit limit = rotation_limit(type);
  c.expect("unit", orthogonal(weighted_h * weights(d1.before(), d2.before(), -0.5), limit));
  c.expect("zero", near(weighted_h * stacked(x1.before(), y1.before()),
                        stacked(powers(d1, 0.5) * x1, 0), limit, 2));
}

// The manual has no table for it, and it refuses the complex types.
const char* is_no_rotg_ex(const CaseId& id) {
  return is_complex(level1_type(id)) ? "RotgEx supports only real types"
                                     : captures_a_host_result(id);
}

const char* is_no_rotmg(const CaseId& id) {
  const Type type = level1_type(id);
  if (is_complex(type)) return "rotmg supports only real types";
  if (4 * std::abs(id[powers_apart]) > -format_of(type).min_exponent)
    return "apart= is too far from 0: the weights d1 and d2 must stay well inside the range of the "
           "type";
  if (type == Type::f16 && id.value(axis::matrix) == axis::matrix.parse("spiked_ones"))
    return "matrix=spiked_ones overflows half precision, and rotmg never returns from an infinite "
           "weight";
  return captures_a_host_result(id);
}

const Family rotg_family{
    "rotg",
    rotg,
    {&axis::matrix, &axis::scale, &powers_apart, &zero_of_pair, &axis::pointers},
    {{FUNCTION(cublasRotgEx), Form::single, {&axis::ex_type}, is_no_rotg_ex},
     {rotg_routines, Form::single, {}, captures_a_host_result}}};

const Family rotmg_family{"rotmg",
                          rotmg,
                          {&axis::matrix, &powers_apart, &zero_of_pair, &axis::pointers},
                          {{FUNCTION(cublasRotmgEx), Form::single, {&axis::ex_type}, is_no_rotmg},
                           {rotmg_routines, Form::single, {}, is_no_rotmg}}};

}  // namespace
}  // namespace cuconform

// P A = L U, and A X = B from it, on a matrix that is dealt out to several devices.
#include "suites/cusolver/dense.hpp"
#include "suites/cusolver/distributed.hpp"

namespace cuconform {
namespace {

struct DistributedLu {
  Operand input;
  mg::Distributed a;
  std::optional<mg::Distributed> pivots;
  Object<cudaLibMgMatrixDesc_t> descriptor;
  Operand info;

  // Calls `use` with the argument for IPIV, whose absence turns pivoting off.
  void with_pivots(auto use) const {
    if (pivots)
      use(pivots->pointers());
    else
      use(nullptr);
  }
  void control(const Member& i, const View& lu, const View& swaps) const {
    info[i].store(lapack::getrf(lu, swaps));
    a.store(i, lu);
    if (pivots) pivots->store(i, {swaps.type, swaps.data, 1, swaps.rows, 1});
  }
};

DistributedLu declare_lu(Case& c, const mg::Grid& grid, Index m, Index n, InfoOperand which_info) {
  const bool unpivoted = c.id()[axis::no_pivots];
  // A dominant diagonal makes pivots needless, and partial pivoting finds none.
  const auto input = grid.whole("A", unpivoted ? c.definite(n) : c.general(m, n));
  const auto a = grid.deal_out("A_parts", input, c.axes(mg::ia, mg::ja));
  return {input, a, unpivoted ? std::nullopt : std::optional(grid.pivots_for(a)), grid.describe(a),
          grid.info(which_info)};
}

void factor_distributed(Case& c, const mg::Grid& grid, const DistributedLu& lu) {
  const mg::Distributed& a = lu.a;
  const Operand& input = lu.input;
  const Index m = input.rows();
  const Index n = input.cols();
  const auto work = grid.workspace();
  lu.with_pivots([&](const auto& ipiv) {
    c.call(FUNCTION(cusolverMgGetrf_bufferSize), grid.handle(), m, n, a.pointers(), a.first_row(),
           a.first_col(), lu.descriptor, ipiv, c.type(), work.query());
    c.call(FUNCTION(cusolverMgGetrf), grid.handle(), m, n, a.pointers(), a.first_row(),
           a.first_col(), lu.descriptor, ipiv, c.type(), work, work.size(), lu.info);
  });

  const auto packed = a.value();
  const auto swapped =
      lu.pivots ? swap_rows(input.before(), transpose(lu.pivots->value())) : input.before();
  c.expect("lu-info", equal(lu.info, lu_info(input.before(), packed)));
  c.expect("lu-residual",
           near(unit_lower_factor(packed) * upper_factor(packed), swapped, limits::linear, n));
  c.expect("around-A", a.intact_around(Part::all));
  if (lu.pivots) {
    c.expect("multipliers", at_most(unit_lower_factor(packed), limits::multiplier(c.type())));
    c.expect("around-IPIV", lu.pivots->intact_around(Part::all));
  }
}

void mg_getrf(Case& c) {
  const auto [m, n] = c.axes(axis::m, axis::n);
  const mg::Grid grid(c);
  const DistributedLu lu = declare_lu(c, grid, m, n, own_info);
  factor_distributed(c, grid, lu);
  c.control([lu, type = c.type(), steps = std::min(m, n)](const Member& i) {
    lu.control(i, Storage(type, lu.a.load(i)).view(), Storage(Type::i32, steps, 1).view());
  });
}

void mg_getrs(Case& c) {
  const Index n = c.id()[axis::n];
  const Index nrhs = c.id()[axis::nrhs];
  const mg::Grid grid(c);
  const DistributedLu lu = declare_lu(c, grid, n, n, other_info("getrf_info"));
  const mg::Distributed& a = lu.a;
  const auto right_sides = grid.whole("B", c.unscaled(n, nrhs));
  const auto b = grid.deal_out("B_parts", right_sides, c.axes(mg::ib, mg::jb));
  b.parts.shows_nan();
  const auto b_descriptor = grid.describe(b);
  const auto info = grid.info();

  const auto work = grid.workspace();
  const auto call = [&](const auto& routine, const auto&... last) {
    lu.with_pivots([&](const auto& ipiv) {
      c.call(routine, grid.handle(), Op::none, n, nrhs, a.pointers(), a.first_row(), a.first_col(),
             lu.descriptor, ipiv, b.pointers(), b.first_row(), b.first_col(), b_descriptor,
             c.type(), last...);
    });
  };
  call(FUNCTION(cusolverMgGetrs_bufferSize), work.query());
  factor_distributed(c, grid, lu);
  call(FUNCTION(cusolverMgGetrs), work, work.size(), info);
  c.control([=, type = c.type()](const Member& i) {
    const Storage factors(type, a.load(i));
    const Storage swaps(Type::i32, factors.view().rows, 1);
    const Storage x(type, b.load(i));
    lu.control(i, factors.view(), swaps.view());
    info[i].store(lapack::getrs(Op::none, factors.view(), swaps.view(), x.view()));
    b.store(i, x.view());
  });

  const auto x = b.value();
  c.assumes(equal(lu.info, 0), "A is singular");
  c.expect("info", equal(info, 0));
  c.expect("residual", near(lu.input.before() * x, right_sides.before(), limits::linear, n)
                           .relative_to({lu.input.before(), x})
                           .if_zero(lu.info));
  c.expect("around-B", b.intact_around(Part::all));
}

const char* outside_mg_lu(const CaseId& id) {
  const Index m = id.has(axis::m) ? id[axis::m] : id[axis::n];
  if (id[mg::block] > 512) return "for the distributed LU, block must be at most 512";
  if (id[axis::no_pivots] && (m != id[axis::n] || id[axis::matrix] != MatrixClass::random))
    return "without pivoting, the matrix must be square and have matrix=random, so that it can be "
           "given a dominant diagonal";
  return mg::unsupported(id);
}

const std::vector<const Axis*> mg_lu_axes{&axis::type,   &mg::devices, &mg::block,
                                          &mg::ia,       &mg::ja,      &axis::no_pivots,
                                          &axis::matrix, &axis::scale, &mg::earlier_handle};

const Family mg_getrf_family{
    "mg",
    mg_getrf,
    mg_lu_axes,
    {{FUNCTION(cusolverMgGetrf), Form::single, {&axis::m, &axis::n}, outside_mg_lu}}};

const Family mg_getrs_family{"mg",
                             mg_getrs,
                             mg_lu_axes,
                             {{FUNCTION(cusolverMgGetrs),
                               Form::single,
                               {&axis::n, &axis::nrhs, &mg::ib, &mg::jb},
                               outside_mg_lu}}};

}  // namespace
}  // namespace cuconform

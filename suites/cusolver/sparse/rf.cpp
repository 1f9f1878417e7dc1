// cusolverRf: LU of new values in an old pattern and order, and A x = f. Each stage is a symbol,
// and its cases run them all.
#include "reference/sparse_solvers.hpp"
#include "suites/cusolver/sparse/rf_setup.hpp"

namespace cuconform {
namespace {

// Which values are factored: those of a reset, those of the setup, or first one and then the other.
enum class Refactor { reset, setup, both };

const auto rf_refactor = choice_axis<Refactor>("refactor", {"reset", "setup", "both"});
const auto rf_fast = choice_axis<bool>("fast", {"no", "yes"});
const auto rf_host_setup = choice_axis<bool>("setup", {"device", "host"});
const auto rf_boost = choice_axis<bool>("boost", {"no", "yes"});
// The pairs of factorisation and solve that the manual's cusolverRfRefactor section allows.
const auto rf_algorithms = choice_axis<Index>("algs", {"0_1", "1_2", "1_3", "2_2", "2_3"});

void choose_rf_modes(Case& c, Object<cusolverRfHandle_t> handle) {
  const auto [fast, pair] = c.axes(rf_fast, rf_algorithms);
  constexpr std::array factorisations{NAMED(CUSOLVERRF_FACTORIZATION_ALG1),
                                      NAMED(CUSOLVERRF_FACTORIZATION_ALG2)};
  constexpr std::array solves{NAMED(CUSOLVERRF_TRIANGULAR_SOLVE_ALG2),
                              NAMED(CUSOLVERRF_TRIANGULAR_SOLVE_ALG3)};
  if (pair > 0)
    c.call(FUNCTION(cusolverRfSetAlgs), handle, factorisations.at((pair - 1) / 2),
           solves.at((pair - 1) % 2));
  if (fast)
    c.call(FUNCTION(cusolverRfSetResetValuesFastMode), handle,
           NAMED(CUSOLVERRF_RESET_VALUES_FAST_MODE_ON));
}

struct Refactorisation {
  Index n;
  RfProblem problem;
  Object<cusolverRfHandle_t> handle;
  RfIndices at;
  Operand values;  // the last to be factored
  Operand xf;

  void reset_to(Case& c, const Operand& next) const {
    if (c.batched())
      c.call(FUNCTION(cusolverRfBatchResetValues), c.batch(), n, problem.nnz(), at.starts,
             at.indices, next, at.p, at.q, handle);
    else
      c.call(FUNCTION(cusolverRfResetValues), n, problem.nnz(), at.starts, at.indices, next, at.p,
             at.q, handle);
  }
  void refactor(Case& c) const {
    c.call(c.batched() ? FUNCTION(cusolverRfBatchRefactor) : FUNCTION(cusolverRfRefactor), handle);
  }
  // B x(Q) = f(P), for B = A(P, Q).
  void solve_on_host(const Member& i, const Matrix& b) const {
    const Matrix first = portable::first_indices(1);
    const Storage y(Type::f64, n, 1);
    solve_or_report(Factorisation::lu, b, portable::gathered(xf[i].load(), at.p[i].load(), first),
                    0, y.view());
    xf[i].store(portable::gathered(y.view().load(), inverse_permutation(at.q[i].load()), first));
  }
  Check solves(const Expression& b) const {
    const auto x = gathered(xf, at.q.before(), 0);
    return near(b * x, gathered(xf.before(), at.p.before(), 0), limits::linear, n)
        .relative_to({b, x});
  }
};

// Up to where the first values are done with.
Refactorisation start_rf(Case& c, bool defective) {
  const auto [n, refactor] = c.axes(axis::n, rf_refactor);
  const bool on_host = c.batched() || runs_on_host(c) || c.id()[rf_host_setup];
  const RfProblem problem(c.id());
  c.uses_default_stream();
  const auto handle = c.create(FUNCTION(cusolverRfCreate), FUNCTION(cusolverRfDestroy));
  choose_rf_modes(c, handle);

  const auto first = c.in("ValA0", problem.values(false)).on_host(on_host);
  const RfIndices at = problem.declare_indices(c, false);
  problem.set_up(c, handle, first, on_host ? problem.declare_indices(c, true) : at, on_host);
  c.call(c.batched() ? FUNCTION(cusolverRfBatchAnalyze) : FUNCTION(cusolverRfAnalyze), handle);

  const auto values = refactor == Refactor::setup ? first : c.in("ValA", problem.values(defective));
  Refactorisation rf{n,
                     problem,
                     handle,
                     at,
                     values.takes_nan_at(values.rows() - 1, 0),
                     c.in_out("XF", c.vector(n)).shows_nan()};
  if (refactor != Refactor::reset) rf.refactor(c);
  return rf;
}

void finish_factoring(Case& c, const Refactorisation& rf) {
  if (c.id()[rf_refactor] == Refactor::setup) return;
  rf.reset_to(c, rf.values);
  rf.refactor(c);
}

void rf_single(Case& c) {
  const bool flagged = is_singular(c.id());
  const bool boosts = c.id()[rf_boost];
  const double zero = tolerance_of(c.id());
  // As large as the other pivots, so that the matrix stays well conditioned.
  const double boost = boosts ? 2 * static_cast<double>(c.id()[axis::n] + 1) : 0;
  const Refactorisation rf = start_rf(c, boosts || !flagged);

  if (zero > 0 || boosts) c.call(FUNCTION(cusolverRfSetNumericProperties), rf.handle, zero, boost);
  // Without a boost the factorisation is refused, and the handle must go on to serve sound values.
  if (flagged && !boosts) {
    rf.reset_to(c, c.in("ValSingular", rf.problem.values(true)));
    rf.refactor(c);
    c.last_call_gives(Answer::zero_pivot);
  }
  finish_factoring(c, rf);
  c.call(FUNCTION(cusolverRfSolve), rf.handle, rf.at.p, rf.at.q, 1, c.workspace(rf.n), rf.n, rf.xf,
         rf.n);
  std::optional<Operand> report;
  if (boosts || !flagged) {
    report = c.out("report", 1).of_type(Type::i32).on_host();
    c.call(FUNCTION(cusolverRfGetNumericBoostReport), rf.handle, *report);
    c.expect("boost-report", equal(*report, flagged ? 1 : 0));
  }
  c.control([=](const Member& i) {
    const auto lu = unpivoted_lu(rf.problem.permuted_matrix(rf.values[i].load()), zero, boost);
    rf.solve_on_host(i, lu.factored);
    if (report) (*report)[i].store(lu.first_boosted < 0 ? 0 : 1);
  });

  const auto b = rf.problem.permuted_matrix(rf.values, rf.at);
  c.expect("residual", rf.solves(boosts ? boosted(b, zero, boost) : b));
}

void rf_batch(Case& c) {
  const Refactorisation rf = start_rf(c, true);
  const auto position = c.out("position", 1).of_type(Type::i32).on_host().if_all_is_well(-1);

  finish_factoring(c, rf);
  c.call(FUNCTION(cusolverRfBatchZeroPivot), rf.handle, position);
  if (is_singular(c.id())) c.last_call_gives(Answer::zero_pivot);
  // The manual asks for n values in Temp, which cannot serve a batch; it gets 2 n for each member.
  c.call(FUNCTION(cusolverRfBatchSolve), rf.handle, rf.at.p, rf.at.q, 1,
         c.workspace(2 * rf.n * c.batch()), rf.n, rf.xf, rf.n);
  c.control([=](const Member& i) {
    const Matrix b = rf.problem.permuted_matrix(rf.values[i].load());
    position[i].store(static_cast<int>(unpivoted_lu(b, 0, 1).first_boosted));
    rf.solve_on_host(i, b);
  });

  const auto b = rf.problem.permuted_matrix(rf.values, rf.at);
  const auto zero_pivot = first_zero_of_lu(b);
  rf.xf.unspecified(zero_pivot + 1, "the matrix is singular");
  c.expect("position", equal(position, zero_pivot));
  c.expect("residual", rf.solves(b).if_zero(zero_pivot + 1));
}

const char* outside_rf(const CaseId& id) {
  const Defect defect = id[sparse_axis::defect];
  if (defect == Defect::absent || defect == Defect::dependent)
    return "cusolverRf reuses the sparsity pattern of a nonsingular matrix, so defect=absent and "
           "defect=dependent cannot be used";
  if (tolerance_of(id) < 0) return "tol=negative cannot be used with cusolverRf";
  if (id[rf_refactor] == Refactor::setup &&
      (defect != Defect::none || id.symbol().name().ends_with("ResetValues")))
    return "refactor=setup never calls ResetValues, so it cannot be used to test that function, or "
           "with defect=";
  return outside_sparse_classes(id);
}

const std::vector<const Axis*> rf_axes{
    &axis::n, &sparse_axis::pattern, &axis::scale, &sparse_axis::in_order, &sparse_axis::unit,
    &rf_fast, &rf_refactor,          &axis::plant};

#define RF_STAGE(name, form, ...) \
  Symbols { TYPED(cusolverRf##name, f64), Form::form, {__VA_ARGS__}, outside_rf }

// The manual's cusolverRfBatchSetupHost section takes only rows, so a batch has no `format`.
const Family rf_batch_family{
    "rf",
    rf_batch,
    rf_axes,
    {RF_STAGE(BatchSetupHost, batched), RF_STAGE(BatchAnalyze, batched),
     RF_STAGE(BatchResetValues, batched),
     RF_STAGE(BatchRefactor, batched, &sparse_axis::defect, &sparse_axis::at),
     RF_STAGE(BatchSolve, batched)}};

const Family rf_single_family{
    "rf",
    rf_single,
    rf_axes,
    {RF_STAGE(SetupHost, single, &sparse_axis::csc, &rf_algorithms),
     RF_STAGE(SetupDevice, single, &sparse_axis::csc, &rf_algorithms),
     RF_STAGE(Analyze, single, &sparse_axis::csc, &rf_algorithms, &rf_host_setup),
     RF_STAGE(ResetValues, single, &sparse_axis::csc, &rf_algorithms, &rf_host_setup),
     RF_STAGE(Refactor, single, &sparse_axis::csc, &rf_algorithms, &rf_host_setup,
              &sparse_axis::defect, &sparse_axis::at, &sparse_axis::tol, &rf_boost),
     RF_STAGE(Solve, single, &sparse_axis::csc, &rf_algorithms, &rf_host_setup)}};

}  // namespace
}  // namespace cuconform

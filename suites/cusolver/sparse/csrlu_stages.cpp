// A(P, Q) = L U and A x = b, in the stages of the low-level preview.
#include "suites/cusolver/sparse/stages.hpp"

namespace cuconform {
namespace {

// A pivot may be this much of the largest entry of its column.
const auto pivot_threshold = choice_axis<Index>("threshold", {"1", "half", "eighth", "0"});

// With room for a full triangle, of which the library fills what it needs.
struct ExtractedFactor {
  Operand nnz;
  Operand values;
  Operand row_starts;
  Operand columns;
  Index base;

  ExtractedFactor(Case& c, const CsrMatrix& a, std::array<std::string_view, 4> names)
      : nnz(c.out(names[0], 1).of_type(Type::i32).on_host()),
        values(c.out(names[1], a.rows * (a.rows + 1) / 2).on_host().scratch()),
        row_starts(c.out(names[2], a.rows + 1).of_type(Type::i32).on_host()),
        columns(c.out(names[3], values.rows()).of_type(Type::i32).on_host().scratch()),
        base(a.base) {}

  Expression dense() const {
    return unpack_csr(values, row_starts, columns, row_starts.rows() - 1, base);
  }
  void store(const Member& i, const Matrix& factor) const {
    const CsrPattern csr(factor, base);
    const auto used = [&](View room) {
      room.rows = csr.entries();
      return room;
    };
    nnz[i].store(static_cast<int>(csr.entries()));
    used(values[i]).store(csr.values_of(factor));
    row_starts[i].store(csr.row_starts);
    used(columns[i]).store(csr.columns);
  }
};

void csrlu_stages(Case& c) {
  const double threshold = std::array{1.0, 0.5, 0.125, 0.0}.at(c.id()[pivot_threshold]);
  const SparseSystem system = declare_system(c, Factorisation::lu);
  const CsrMatrix& a = system.a;
  const Index n = a.rows;
  const auto state =
      c.create(FUNCTION(cusolverSpCreateCsrluInfoHost), FUNCTION(cusolverSpDestroyCsrluInfoHost));
  const auto internal = c.workspace();
  const auto work = c.host_workspace();

  c.call(FUNCTION(cusolverSpXcsrluAnalysisHost), n, a.nnz, a.descriptor, a.row_starts, a.columns,
         state);
  c.call(SPARSE(csrluBufferInfoHost), n, a.nnz, a.descriptor, a.values, a.row_starts, a.columns,
         state, internal.query(), work.query());
  for (const Operand& values : values_in_turn(c, a))
    c.call(SPARSE(csrluFactorHost), n, a.nnz, a.descriptor, values, a.row_starts, a.columns, state,
           threshold, work);
  c.call(SPARSE(csrluZeroPivotHost), state, system.tolerance, system.singularity);
  c.control([=](const Member& i) { system.solve_on_host(i); });
  expect_singularity(c, system);
  if (system.singular) return;

  const auto p = c.out("P", n).of_type(Type::i32).on_host();
  const auto q = c.out("Q", n).of_type(Type::i32).on_host();
  const ExtractedFactor l(c, a, {"nnzL", "csrValL", "csrRowPtrL", "csrColIndL"});
  const ExtractedFactor u(c, a, {"nnzU", "csrValU", "csrRowPtrU", "csrColIndU"});
  c.call(SPARSE(csrluSolveHost), n, system.b, system.x, state, work);
  c.call(FUNCTION(cusolverSpXcsrluNnzHost), l.nnz, u.nnz, state);
  c.call(SPARSE(csrluExtractHost), p, q, a.descriptor, l.values, l.row_starts, l.columns,
         a.descriptor, u.values, u.row_starts, u.columns, state, work);
  c.control([=, type = c.type()](const Member& i) {
    system.solve_on_host(i);
    const PivotedLu lu = pivoted_lu(a.load(i), type);
    p[i].store(lu.rows);
    q[i].store(portable::first_indices(n));
    l.store(i, lu.l);
    u.store(i, lu.u);
  });

  // L comes without its diagonal. Below a threshold of 1 the factors may outgrow A, and the errors
  // with them.
  const auto unit_l = triangle(l.dense(), Part::lower) + identity(n);
  const auto upper = triangle(u.dense(), Part::upper);
  const auto sizes = threshold == 1 ? std::vector{a.dense} : std::vector{unit_l, upper};
  auto sizes_and_x = sizes;
  sizes_and_x.push_back(system.x);
  c.expect("residual",
           near(a.dense * system.x, system.b.before(), limits::linear, n).relative_to(sizes_and_x));
  c.expect("permutation", equal(missing_indices(p) + missing_indices(q), 0));
  c.expect("entries-l", equal(l.nnz, stored_entries(l.row_starts)));
  c.expect("entries-u", equal(u.nnz, stored_entries(u.row_starts)));
  c.expect("factors",
           near(unit_l * upper, gathered(a.dense, p, q), limits::linear, n).relative_to(sizes));
  if (threshold > 0)
    c.expect("multipliers", at_most(unit_l, limits::multiplier(c.type()) / threshold));
}

const char* needs_pivoting(const CaseId& id) {
  if (id[pivot_threshold] == 3 && id[sparse_axis::values] != Entries::dominant)
    return "threshold=0 turns pivoting off, so it needs values=dominant";
  return outside_stages(id);
}

const Family csrlu_stages_family{
    "csrlu",
    csrlu_stages,
    sparse_axis::every_stage_and({&pivot_threshold}),
    {{TYPED(cusolverSpXcsrluAnalysisHost, f64), Form::single, {}, needs_pivoting},
     {SPARSE(csrluFactorHost), Form::single, sparse_axis::of_factoring, needs_pivoting},
     {SPARSE(csrluSolveHost), Form::single, {}, needs_pivoting}}};

}  // namespace
}  // namespace cuconform

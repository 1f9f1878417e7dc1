// min ‖b − A x‖ for a batch of sparse matrices of full rank that share one pattern.
#include "reference/sparse.hpp"
#include "suites/family.hpp"

namespace cuconform {
namespace {

const auto sparsity =
    choice_axis<Pattern>("pattern", {"scattered", "diagonal", "tridiagonal", "arrow", "dense"});
const auto index_base = number_axis("base", 0, 0, 1);

void csrqr(Case& c) {
  const auto [m, n, pattern, base, scale, seed] =
      c.axes(axis::m, axis::n, sparsity, index_base, axis::scale, axis::seed);
  const auto dense = c.stored("A", m, n);
  const auto csr =
      dense.empty() ? CsrPattern(pattern, m, n, base, Random(seed, 0, 0)) : CsrPattern(dense, base);
  const Index nnz = csr.entries();
  const auto dominant = [=](Type type, Random& random, bool chosen) {
    return scaled(csr.dominant_values(type, random), chosen ? scale : Scale::one, type);
  };
  const auto values =
      c.in("csrVal", {.rows = nnz, .cols = 1, .make = dominant, .replaceable = false});
  if (!dense.empty())
    values.with_values([=](Type, Index member) { return csr.values_of(dense[member]); });
  const auto row_starts = c.in("csrRowPtr", fixed(csr.row_starts)).of_type(Type::i32).shared();
  const auto columns = c.in("csrColInd", fixed(csr.columns)).of_type(Type::i32).shared();
  const auto b = c.in("b", c.vector(m));
  const auto x = c.out("x", n);

  const auto descriptor =
      c.create(FUNCTION(cusparseCreateMatDescr), FUNCTION(cusparseDestroyMatDescr));
  c.call(FUNCTION(cusparseSetMatIndexBase), descriptor,
         base == 0 ? NAMED(CUSPARSE_INDEX_BASE_ZERO) : NAMED(CUSPARSE_INDEX_BASE_ONE));
  const auto state =
      c.create(FUNCTION(cusolverSpCreateCsrqrInfo), FUNCTION(cusolverSpDestroyCsrqrInfo));
  const auto internal = c.workspace();
  const auto work = c.workspace();
  c.call(FUNCTION(cusolverSpXcsrqrAnalysisBatched), m, n, nnz, descriptor, row_starts, columns,
         state);
  c.call(SPARSE(csrqrBufferInfoBatched), m, n, nnz, descriptor, values, row_starts, columns,
         c.batch(), state, internal.query(), work.query());
  c.call(SPARSE(csrqrsvBatched), m, n, nnz, descriptor, values, row_starts, columns, b, x,
         c.batch(), state, work);
  c.control([=](const Member& i) {
    lapack::gels(csr_to_dense(values[i].load(), csr.row_starts, csr.columns, n), b[i].load(), x[i]);
  });

  const auto a = dense_from_csr(values.before(), row_starts.before(), columns.before(), n);
  c.assumes(equal(nullity(a, c.type()), 0), "A does not have full rank");
  if (m == n)
    c.expect("residual", near(a * x, b.before(), limits::linear, m).relative_to({a, x}));
  else
    c.expect("normal-equations",
             near(adjoint(a) * (a * x), adjoint(a) * b.before(), limits::linear, m)
                 .relative_to({a, b.before()}));
}

const char* not_tall(const CaseId& id) {
  if (id[axis::n] < 1 || id[axis::m] < id[axis::n]) return "the sparse QR takes m >= n >= 1";
  return id[axis::m] > 4096 ? "sparse cases are checked as dense ones, up to m = 4096" : nullptr;
}

const Family csrqr_family{"csrqr",
                          csrqr,
                          {&axis::m, &axis::n, &sparsity, &index_base, &axis::scale},
                          {{SPARSE(csrqrsvBatched), Form::batched, {}, not_tall}}};

}  // namespace
}  // namespace cuconform

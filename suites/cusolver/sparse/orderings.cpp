// Orderings, and the other routines that see only a pattern. Permutations count from 0, whatever
// the matrix's base is.
#include "reference/orderings.hpp"

#include "reference/portable/orderings.hpp"
#include "suites/cusolver/sparse/csr.hpp"

namespace cuconform {
namespace {

const auto without_diagonal = choice_axis<bool>("hollow", {"no", "yes"});
const auto lower_only = choice_axis<bool>("lower", {"no", "yes"});
const auto rows_shuffled = choice_axis<bool>("shuffle", {"no", "yes"});

const auto metis_options = choice_axis<std::size_t>(
    "options", {"null", "defaults", "random_matching", "node_growing", "two_sided", "seeded",
                "uncompressed", "by_component", "pruned", "separators"});

struct CsrStructure {
  Matrix mask;
  Index nnz;
  Index base;
  Operand row_starts;
  Operand columns;
  Object<cusparseMatDescr_t> descriptor;
  Expression before;
};

Matrix chosen_mask(Case& c) {
  const SparseRecipe recipe = recipe_of(c.id());
  const auto own = c.stored("A", recipe.rows, recipe.cols);
  const Matrix whole = own.empty() ? SparseClass(recipe).mask() : own[0];
  const bool hollow = c.id()[without_diagonal];
  const bool lower = c.id()[lower_only];
  Matrix mask = Matrix::of(recipe.rows, recipe.cols, false, [&](Index i, Index j) {
    return whole(i, j) == 0.0 || (hollow && i == j) || (lower && i < j) ? 0.0 : 1.0;
  });
  if (!c.id()[rows_shuffled]) return mask;
  return portable::gathered(mask, seeded_permutation(recipe.rows, recipe.seed, Shuffle::rows),
                            portable::first_indices(recipe.cols));
}

CsrStructure declare_structure(Case& c) {
  const Index base = c.id()[sparse_axis::base];
  Matrix mask = chosen_mask(c);
  // No routine takes a matrix without entries.
  if (largest_modulus(mask) == 0) mask.set(0, 0, 1);
  const CsrPattern csr(mask, base);
  const auto row_starts = index_array(c, "csrRowPtr", csr.row_starts).on_host();
  const auto columns = index_array(c, "csrColInd", csr.columns).on_host();
  const auto before = unpack_pattern(row_starts.before(), columns.before(), mask.cols(), base);
  return {mask, csr.entries(), base, row_starts, columns, describe_csr(c, base), before};
}

Operand index_result(Case& c, std::string_view name, Index length) {
  return c.out(name, length).of_type(Type::i32).on_host();
}

// METIS 5.1 takes 40 options, of which -1 is the default. Each choice sets one.
Matrix metis_option_array(std::size_t choice) {
  constexpr std::array<std::pair<Index, double>, 9> places_and_values{
      {{0, -1}, {2, 0}, {3, 3}, {4, 2}, {8, 7}, {12, 0}, {13, 1}, {14, 60}, {15, 3}}};
  const auto setting = places_and_values.at(choice - 1);
  return Matrix::of(40, 1, false,
                    [&](Index i, Index) { return i == setting.first ? setting.second : -1; });
}

void order_with_metis(Case& c, const CsrStructure& a, const Operand& p) {
  const auto call = [&](const auto& options) {
    c.call(FUNCTION(cusolverSpXcsrmetisndHost), p.rows(), a.nnz, a.descriptor, a.row_starts,
           a.columns, options, p);
  };
  if (const std::size_t choice = c.id()[metis_options])
    call(c.in("options", fixed(metis_option_array(choice))).of_type(Type::i64).on_host());
  else
    call(nullptr);
}

// What any sound method of its kind must reach on these graphs.
void expect_good_order(Case& c, const Expression& before, const Expression& after) {
  const auto [n, pattern, shuffled] = c.axes(axis::n, sparse_axis::pattern, rows_shuffled);
  const bool rcm = c.tests(FUNCTION(cusolverSpXcsrsymrcmHost));
  if (rcm) c.expect("breadth-first", equal(out_of_turn(after), 0));
  if (shuffled || !c.id().data().empty()) return;

  const bool path = pattern == Pattern::path || pattern == Pattern::tridiagonal;
  const bool star = pattern == Pattern::arrow;
  if (rcm && path) c.expect("bandwidth", at_most(bandwidth(after), 1));
  // Leaves go first, except in nested dissection, which cuts a long path in the middle.
  const bool dissects = c.tests(FUNCTION(cusolverSpXcsrmetisndHost));
  if (star || (!dissects && (path || pattern == Pattern::tree)))
    c.expect("fill", equal(cholesky_fill(after), 0));
  // Its nodes come in random order, which from this size on is far from the best.
  if (pattern == Pattern::grid && n >= 64)
    c.expect("fill", at_least(cholesky_fill(before), cholesky_fill(after) + 1));
}

void symmetric_ordering(Case& c) {
  const Index n = c.id()[axis::n];
  const CsrStructure a = declare_structure(c);
  const auto p = index_result(c, "p", n);

  for (const auto& routine :
       {FUNCTION(cusolverSpXcsrsymrcmHost), FUNCTION(cusolverSpXcsrsymmdqHost),
        FUNCTION(cusolverSpXcsrsymamdHost)})
    if (c.tests(routine)) c.call(routine, n, a.nnz, a.descriptor, a.row_starts, a.columns, p);
  if (c.tests(FUNCTION(cusolverSpXcsrmetisndHost))) order_with_metis(c, a, p);
  const auto method =
      c.tests(FUNCTION(cusolverSpXcsrsymrcmHost)) ? reverse_cuthill_mckee : minimum_degree;
  c.control([=](const Member& i) { p[i].store(method(a.mask)); });

  c.expect("permutation", equal(missing_indices(p), 0));
  expect_good_order(c, a.before, gathered(a.before, p, p));
}

void csrzfd(Case& c) {
  const Index n = c.id()[axis::n];
  const CsrStructure a = declare_structure(c);
  const auto values =
      c.in("csrVal", fixed(Matrix::of(a.nnz, 1, false, [](Index, Index) { return 1.0; })))
          .on_host();
  const auto p = index_result(c, "P", n);
  const auto found = index_result(c, "numnz", 1);

  c.call(SPARSE(csrzfdHost), n, a.nnz, a.descriptor, values, a.row_starts, a.columns, p, found);
  c.control([=](const Member& i) {
    const Matrix order = maximum_transversal(a.mask);
    p[i].store(order);
    found[i].store(
        portable::diagonal_entries(portable::gathered(a.mask, order, portable::first_indices(n))));
  });

  const auto most = structural_rank(a.before);
  c.expect("permutation", equal(missing_indices(p), 0));
  c.expect("count", equal(found, most));
  c.expect("diagonal", equal(diagonal_entries(gathered(a.before, p, first_indices(n))), most));
}

void csrissym(Case& c) {
  const Index n = c.id()[axis::n];
  const CsrStructure a = declare_structure(c);
  const Matrix starts = CsrPattern(a.mask, a.base).row_starts;
  const auto row_ends = index_array(c, "csrEndPtr", submatrix(starts, 1, 0, n, 1)).on_host();
  const auto answer = index_result(c, "issym", 1);

  c.call(FUNCTION(cusolverSpXcsrissymHost), n, a.nnz, a.descriptor, a.row_starts, row_ends,
         a.columns, answer);
  c.control([=](const Member& i) {
    answer[i].store(norm_1(difference(a.mask, mirrored(a.mask, Part::lower))) == 0 ? 1 : 0);
  });

  c.expect("symmetric", equal(answer, is_symmetric(a.before)));
}

void csrperm(Case& c) {
  const auto [m, n, seed] = c.axes(axis::m, axis::n, axis::seed);
  const CsrStructure a = declare_structure(c);
  const auto p = index_array(c, "p", seeded_permutation(m, seed, Shuffle::left)).on_host();
  const auto q = index_array(c, "q", seeded_permutation(n, seed, Shuffle::right)).on_host();
  const auto map = index_array(c, "map", portable::first_indices(a.nnz)).on_host();
  for (const Operand& operand : {a.row_starts, a.columns, map}) operand.writes(Part::all);

  const auto work = c.host_workspace();
  c.call(FUNCTION(cusolverSpXcsrperm_bufferSizeHost), m, n, a.nnz, a.descriptor, a.row_starts,
         a.columns, p, q, work.query());
  c.call(FUNCTION(cusolverSpXcsrpermHost), m, n, a.nnz, a.descriptor, a.row_starts, a.columns, p, q,
         map, work);
  c.control([=](const Member& i) {
    const auto moved = [&](const Matrix& x) {
      return portable::gathered(x, p[i].load(), q[i].load());
    };
    const CsrPattern csr(moved(a.mask), a.base);
    map[i].store(csr.values_of(moved(portable::dense_from_csr(
        map[i].load(), a.row_starts[i].load(), a.columns[i].load(), a.mask.cols()))));
    a.row_starts[i].store(csr.row_starts);
    a.columns[i].store(csr.columns);
  });

  const auto places =
      unpack_csr(map.before(), a.row_starts.before(), a.columns.before(), n, a.base);
  c.expect("pattern", equal(unpack_pattern(a.row_starts, a.columns, n, a.base),
                            gathered(a.before, p.before(), q.before())));
  c.expect("map", equal(unpack_csr(map, a.row_starts, a.columns, n, a.base),
                        gathered(places, p.before(), q.before())));
}

const std::vector<const Axis*> structure_axes{&axis::n,           &sparse_axis::pattern,
                                              &sparse_axis::base, &without_diagonal,
                                              &lower_only,        &rows_shuffled};

template <class... Prototypes>
Symbols on_a_pattern(const Routine<Prototypes...>& routine, std::vector<const Axis*> own = {}) {
  return {routine, Form::single, std::move(own), outside_sparse_classes};
}

const Family csrissym_family{
    "csrorder", csrissym, structure_axes, {on_a_pattern(TYPED(cusolverSpXcsrissymHost, f64))}};
const Family csrperm_family{"csrorder",
                            csrperm,
                            structure_axes,
                            {on_a_pattern(TYPED(cusolverSpXcsrpermHost, f64), {&axis::m})}};
const Family csrzfd_family{"csrorder", csrzfd, structure_axes, {on_a_pattern(SPARSE(csrzfdHost))}};
const Family symmetric_ordering_family{
    "csrorder",
    symmetric_ordering,
    structure_axes,
    {on_a_pattern(TYPED(cusolverSpXcsrsymmdqHost, f64)),
     on_a_pattern(TYPED(cusolverSpXcsrsymamdHost, f64)),
     on_a_pattern(TYPED(cusolverSpXcsrmetisndHost, f64), {&metis_options}),
     on_a_pattern(TYPED(cusolverSpXcsrsymrcmHost, f64))}};

}  // namespace
}  // namespace cuconform

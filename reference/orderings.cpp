#include "reference/orderings.hpp"

#include <algorithm>

#include "reference/portable/orderings.hpp"

namespace cuconform {
namespace {

using portable::Graph;
using portable::graph_of;

Index node_of_least_degree(const Graph& graph, const std::vector<bool>& taken) {
  Index best = -1;
  for (Index i = 0; i < std::ssize(graph); ++i)
    if (!taken[i] && (best < 0 || graph[i].size() < graph[best].size())) best = i;
  return best;
}

// Gives `column` a row, moving other columns to other rows if need be (Kuhn).
bool find_row_for(Index column, const Matrix& pattern, std::vector<Index>& column_of_row,
                  std::vector<bool>& tried) {
  for (const bool only_free : {true, false})
    for (Index i = 0; i < pattern.rows(); ++i) {
      if (pattern(i, column) == 0.0 || tried[i] || (only_free && column_of_row[i] >= 0)) continue;
      tried[i] = true;
      if (only_free || find_row_for(column_of_row[i], pattern, column_of_row, tried)) {
        column_of_row[i] = column;
        return true;
      }
    }
  return false;
}

}  // namespace

Matrix reverse_cuthill_mckee(const Matrix& pattern) {
  const Graph graph = graph_of(pattern);
  std::vector<bool> taken(graph.size());
  std::vector<double> order;
  const auto take = [&](Index node) {
    if (!taken[node]) order.push_back(static_cast<double>(node));
    taken[node] = true;
  };
  for (std::size_t next = 0; next < graph.size(); ++next) {
    if (next == order.size()) take(node_of_least_degree(graph, taken));
    std::ranges::for_each(graph[static_cast<Index>(order[next])], take);
  }
  std::ranges::reverse(order);
  return Matrix::column(order);
}

Matrix minimum_degree(const Matrix& pattern) {
  Graph graph = graph_of(pattern);
  std::vector<bool> taken(graph.size());
  std::vector<double> order;
  while (order.size() < graph.size()) {
    const Index node = node_of_least_degree(graph, taken);
    taken[node] = true;
    order.push_back(static_cast<double>(node));
    // Once all that is left is joined, it stays so.
    if (graph[node].size() + order.size() == graph.size()) continue;
    for (const Index neighbour : graph[node]) {
      graph[neighbour].insert(graph[node].begin(), graph[node].end());
      graph[neighbour].erase(neighbour);
      graph[neighbour].erase(node);
    }
  }
  return Matrix::column(order);
}

Matrix places_in_postorder(const Matrix& pattern) {
  const std::vector<Index> parents = portable::eliminate(pattern).parents;
  const Index n = pattern.rows();
  std::vector<Index> sizes(n + 1, 1);
  for (Index j = 0; j < n; ++j) sizes[parents[j]] += sizes[j];
  // From the roots down: each subtree takes the last places that its parent has left.
  std::vector<Index> ends(n + 1, n);
  Matrix places(n, 1);
  for (Index j = n - 1; j >= 0; --j) {
    ends[j] = ends[parents[j]] - 1;
    ends[parents[j]] -= sizes[j];
    places.set(j, 0, static_cast<double>(ends[j]));
  }
  return places;
}

Matrix maximum_transversal(const Matrix& pattern) {
  const Index n = pattern.rows();
  std::vector<Index> column_of_row(n, -1);
  std::vector<Index> unmatched;
  for (Index j = 0; j < n; ++j)
    if (std::vector<bool> tried(n); !find_row_for(j, pattern, column_of_row, tried))
      unmatched.push_back(j);
  Matrix order(n, 1);
  auto spare = unmatched.begin();
  for (Index i = 0; i < n; ++i)
    order.set(column_of_row[i] < 0 ? *spare++ : column_of_row[i], 0, static_cast<double>(i));
  return order;
}

Matrix filled_pattern(Matrix pattern) {
  for (Index k = 0; k < pattern.rows(); ++k)
    for (Index j = k + 1; j < pattern.cols(); ++j)
      for (Index i = k + 1; i < pattern.rows() && pattern(k, j) != 0.0; ++i)
        if (pattern(i, k) != 0.0) pattern.set(i, j, 1);
  return pattern;
}

}  // namespace cuconform

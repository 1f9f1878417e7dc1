// Measures of an ordering. A pattern is a matrix that is not zero where an entry is stored.
#pragma once

#include <set>

#include "reference/matrix.hpp"

namespace cuconform::portable {

// Of A + A^T.
using Graph = std::vector<std::set<Index>>;

inline Graph graph_of(const Matrix& pattern) {
  Graph graph(pattern.rows());
  for (Index j = 0; j < pattern.cols(); ++j)
    for (Index i = 0; i < pattern.rows(); ++i)
      if (i != j && pattern(i, j) != 0.0) {
        graph[i].insert(j);
        graph[j].insert(i);
      }
  return graph;
}

struct Elimination {
  std::vector<Index> parents;  // a root has the number of nodes
  Index fill = 0;
};

inline Elimination eliminate(const Matrix& pattern) {
  Graph graph = graph_of(pattern);
  Elimination result{std::vector<Index>(graph.size(), pattern.rows())};
  for (Index j = 0; j < pattern.cols(); ++j) {
    // The first later neighbour inherits the others, and hands them on in its turn.
    const auto parent = graph[j].upper_bound(j);
    if (parent == graph[j].end()) continue;
    result.parents[j] = *parent;
    for (auto other = std::next(parent); other != graph[j].end(); ++other)
      if (graph[*parent].insert(*other).second) ++result.fill;
  }
  return result;
}

inline Matrix bandwidth(const Matrix& pattern) {
  Index width = 0;
  for (Index j = 0; j < pattern.cols(); ++j)
    for (Index i = 0; i < pattern.rows(); ++i)
      if (pattern(i, j) != 0.0) width = std::max(width, std::abs(i - j));
  return static_cast<double>(width);
}

// The entries that Cholesky adds below the diagonal.
inline Matrix cholesky_fill(const Matrix& pattern) {
  return static_cast<double>(eliminate(pattern).fill);
}

// The nodes that are out of turn, if the order is read backwards as a breadth-first search.
inline Matrix out_of_turn(const Matrix& pattern) {
  const Graph graph = graph_of(pattern);
  Index count = 0;
  Index searching = pattern.rows();
  for (Index i = pattern.rows() - 1; i >= 0; --i) {
    const Index finder = graph[i].empty() ? i : std::max(i, *graph[i].rbegin());
    if (finder > searching) ++count;
    searching = finder;
  }
  return static_cast<double>(count);
}

inline Matrix diagonal_entries(const Matrix& pattern) {
  Index count = 0;
  for (Index i = 0; i < pattern.rows(); ++i) count += pattern(i, i) == 0.0 ? 0 : 1;
  return static_cast<double>(count);
}

}  // namespace cuconform::portable

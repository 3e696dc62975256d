// The network simplex method. Every arc leads from a column to a row, and a spanning tree carries
// all the flow. At first that is a star of dear arcs through an artificial root. Flows are whole
// numbers and the tree stays strongly feasible (Cunningham's rule), so the method cannot cycle.
#include "audit/transport.hpp"

#include <cmath>
#include <limits>
#include <utility>

#include "linalg/largest.hpp"

namespace wasserfit {
namespace {

using Flow = std::int64_t;
using Node = std::int32_t;
constexpr Node kNone = -1;
constexpr Flow kAllFlow = Flow{1} << 60;

class NetworkSimplex {
 public:
  NetworkSimplex(const Eigen::MatrixXd& costs, const Vector& row_masses,
                 const Vector& column_masses)
      : costs_(costs),
        rows_(static_cast<Node>(costs.rows())),
        root_(static_cast<Node>(costs.rows() + costs.cols())),
        links_(root_ + 1),
        flows_(root_),
        potentials_(root_ + 1),
        positions_(Vector::LinSpaced(rows_, 0, rows_ - 1)) {
    const auto [largest, barred] = reduce_rows<2>(costs.size(), 4, [&](auto at) {
      const auto finite = at(costs) < std::numeric_limits<double>::infinity();
      return std::array{finite ? at(costs) : at.all(0), finite ? at.all(0) : at.all(1)};
    });
    // Dearer than any way round, which with barred arcs may be a long one.
    detour_ = (largest > 0 ? largest : 1) * (barred > 0 ? root_ : 1);
    set_masses(0, row_masses);
    set_masses(rows_, column_masses);
    for (Node node = 0; node < root_; ++node) attach(node, root_);
    links_[root_].size = root_ + 1;
  }

  double solve() {
    // Fresh potentials, free of the updates' rounding errors, have the last word.
    do {
      refresh_potentials();
    } while (improve() > 0);
    double total = 0;
    double stranded = 0;
    for (Node node = 0; node < root_; ++node) {
      const double mass = static_cast<double>(flows_[node]) / static_cast<double>(kAllFlow);
      links_[node].parent == root_ ? stranded += mass : total += mass * cost_above(node);
    }
    return stranded > 1e-12 ? std::numeric_limits<double>::infinity() : total;
  }

 private:
  struct Link {
    Node parent = kNone;
    Node child = kNone;  // the first
    Node next = kNone;   // siblings
    Node previous = kNone;
    Node size = 1;  // of its subtree
  };

  void set_masses(Node first, const Vector& masses) {
    Flow left = kAllFlow;
    for (Index i = 0; i < masses.size(); ++i)
      left -= flows_[first + i] =
          std::max<Flow>(1, std::llround(masses[i] * static_cast<double>(kAllFlow)));
    Index heaviest = 0;
    masses.maxCoeff(&heaviest);
    flows_[first + heaviest] += left;
  }

  // A column's arc leads up to its parent, and a row's down from it.
  [[nodiscard]] bool is_row(Node node) const { return node < rows_; }

  [[nodiscard]] double cost_above(Node node) const {
    const Node parent = links_[node].parent;
    if (parent == root_) return detour_;
    return is_row(node) ? costs_(node, parent - rows_) : costs_(parent, node - rows_);
  }

  void attach(Node node, Node parent) {
    Link& link = links_[node];
    link.parent = parent;
    link.previous = kNone;
    link.next = std::exchange(links_[parent].child, node);
    if (link.next != kNone) links_[link.next].previous = node;
  }

  void detach(Node node) {
    const Link& link = links_[node];
    (link.previous != kNone ? links_[link.previous].next : links_[link.parent].child) = link.next;
    if (link.next != kNone) links_[link.next].previous = link.previous;
  }

  // Parents come before their children. Breadth first, so that the memory's latencies overlap.
  template <class Visit>
  void visit_below(Node top, const Visit& visit) {
    queue_.resize(root_ + 3);
    Node* const queue = queue_.data();
    visit(top);
    queue[0] = links_[top].child;
    for (Index done = 0, end = queue[0] != kNone ? 1 : 0; done < end; ++done) {
      const Node node = queue[done];
      visit(node);
      const Link& link = links_[node];
      queue[end] = link.next;
      end += link.next != kNone ? 1 : 0;
      queue[end] = link.child;
      end += link.child != kNone ? 1 : 0;
    }
  }

  void refresh_potentials() {
    visit_below(root_, [&](Node node) {
      potentials_[node] = node == root_ ? 0
                                        : potentials_[links_[node].parent] +
                                              (is_row(node) ? cost_above(node) : -cost_above(node));
    });
  }

  // Each column in turn offers its best arc, until none has one. Returns the number of pivots.
  Index improve() {
    const double negligible = 2e-14 * detour_;
    Index pivots = 0;
    for (Node column = rows_, idle = 0; idle < root_ - rows_;
         column = column + 1 < root_ ? column + 1 : rows_, ++idle) {
      const double* const costs = costs_.col(column - rows_).data();
      const double* const potentials = potentials_.data();
      const Largest best =
          find_largest(positions_, [=](auto at) { return at(potentials) - at(costs); });
      const double saving = best.value - potentials_[column];
      if (!(saving > negligible)) continue;
      pivot(column, static_cast<Node>(best.position), saving);
      idle = -1;
      if (++pivots % 256 == 0) checkpoint();
      if (pivots % 100000 == 0) break;
    }
    return pivots;
  }

  [[nodiscard]] Node common_ancestor(Node one, Node other) const {
    while (one != other) {
      Node& lower = links_[one].size < links_[other].size ? one : other;
      lower = links_[lower].parent;
    }
    return one;
  }

  // Flow goes round the cycle from the apex down to the column, across, and up from the row. Of the
  // arcs that it empties first, the last on that way leaves.
  void pivot(Node column, Node row, double saving) {
    const Node apex = common_ancestor(column, row);
    Flow amount = std::numeric_limits<Flow>::max();
    Node leaving = kNone;
    for (Node node = column; node != apex; node = links_[node].parent) {
      if (!is_row(node) && flows_[node] < amount) amount = flows_[leaving = node];
    }
    for (Node node = row; node != apex; node = links_[node].parent) {
      if (is_row(node) && flows_[node] <= amount) amount = flows_[leaving = node];
    }
    for (Node node = column; node != apex; node = links_[node].parent)
      flows_[node] += is_row(node) ? amount : -amount;
    for (Node node = row; node != apex; node = links_[node].parent)
      flows_[node] += is_row(node) ? -amount : amount;

    const Node inside = is_row(leaving) ? row : column;
    const Node outside = is_row(leaving) ? column : row;
    const Node size = links_[leaving].size;
    for (Node node = links_[leaving].parent; node != apex; node = links_[node].parent)
      links_[node].size -= size;
    for (Node node = outside; node != apex; node = links_[node].parent) links_[node].size += size;

    // Only differences of potentials count, so the smaller part of the tree moves.
    detach(leaving);
    const bool is_small = 2 * size < root_;
    const double shift = (is_row(leaving) == is_small) ? -saving : saving;
    visit_below(is_small ? leaving : root_, [&](Node node) { potentials_[node] += shift; });
    hang(inside, outside, leaving, amount);
  }

  // Turns the path from `node` up to the detached `top` upside down, below `parent`.
  void hang(Node node, Node parent, Node top, Flow flow) {
    const Node total = links_[top].size;
    for (Node below = 0;;) {
      const Node above = links_[node].parent;
      if (node != top) detach(node);
      attach(node, parent);
      std::swap(flow, flows_[node]);
      below = std::exchange(links_[node].size, total - below);
      if (node == top) return;
      parent = std::exchange(node, above);
    }
  }

  const Eigen::MatrixXd& costs_;
  Node rows_;  // the first nodes; then come the columns and the root
  Node root_;
  std::vector<Link> links_;
  std::vector<Flow> flows_;  // on the arc between each node and its parent
  Vector potentials_;
  Vector positions_;
  std::vector<Node> queue_;
  double detour_ = 0;
};

}  // namespace

double cheapest_transport(const Eigen::MatrixXd& costs, const Vector& row_masses,
                          const Vector& column_masses) {
  return NetworkSimplex(costs, row_masses, column_masses).solve();
}

}  // namespace wasserfit

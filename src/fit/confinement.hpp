#pragma once

#include "linalg/matrix.hpp"
#include "problem/confined.hpp"
#include "problem/losses/loss_function.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// A loss's pieces with the label kept and, unless that costs infinity, flipped.
std::vector<RowPiece> row_pieces(const Pieces& pieces, double flip_cost);

/// The change of variables from a data set and its region to a `Confined` problem, in which a move
/// costs its plain norm, and back.
class Confinement {
 public:
  struct Data {
    const Matrix& matrix;
    const Vector& targets;  ///< empty for a classifier
    const Vector& weights;
    std::span<const double> deviations;  ///< empty, or the units of moves
  };

  /// For an audit, every feature gets a coefficient and there is an intercept. A fit leaves out the
  /// features whose coefficients are known to be 0.
  Confinement(const Data& data, const Region& region, const Options& options, double label_cost,
              bool is_audit);

  /// The caller sets its signs, pieces and budget, and may change its weights.
  [[nodiscard]] Confined& problem() { return problem_; }
  [[nodiscard]] const Confined& problem() const { return problem_; }

  [[nodiscard]] Vector to_variables(const Vector& coefficients, double intercept) const;
  /// The coefficients, and then the intercept.
  [[nodiscard]] Vector to_data_units(const Vector& variables) const;
  /// The change of the features, and then of any target.
  [[nodiscard]] Vector move_in_data_units(const Eigen::Ref<const Vector>& move) const;

 private:
  void choose_coordinates(const Data& data, const Options& options, double label_cost,
                          bool is_audit);
  void place_rows(const Data& data);
  void place_region();
  [[nodiscard]] Limit placed(const Limit& limit) const;

  Region region_;
  Index features_;
  bool intercept_;
  /// By feature, and then for any target: the origin, the usual size, and the coordinate or -1.
  Vector shifts_;
  Vector sizes_;
  Indices coordinates_;
  /// By coordinate, but for the intercept's: what it stands for, and its unit.
  Indices sources_;
  Vector units_;
  /// With a matrix of costs: it takes the features, in those units, to the first coordinates.
  Eigen::MatrixXd mixing_;
  Eigen::MatrixXd unmixing_;
  Confined problem_;
};

}  // namespace wasserfit

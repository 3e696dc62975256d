#pragma once

#include "linalg/types.hpp"

namespace wasserfit {

/// The least cost of moving the columns' masses onto the rows'. Each side's are positive and add up
/// to
/// 1. Costs are not negative, and may be infinite, as may the result.
double cheapest_transport(const Eigen::MatrixXd& costs, const Vector& row_masses,
                          const Vector& column_masses);

}  // namespace wasserfit

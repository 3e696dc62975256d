#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// A matrix of up to this many entries is worth copying into the layout that is quickest to pass.
inline constexpr Index kMostPackedEntries = Index{1} << 20;

template <class Value>
MatrixPtr make_matrix(const DenseView<Value>& view);

MatrixPtr make_matrix(Eigen::MatrixXd values);

}  // namespace wasserfit

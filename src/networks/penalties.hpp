// The penalties of a layer. A matrix here is W as in the paper, with a row for each output, and is
// stored column after column.
#pragma once

#include "linalg/types.hpp"
#include "wasserfit/network.hpp"

namespace wasserfit {

template <class Value>
using Weights = Eigen::Map<Eigen::MatrixX<Value>, 0, Eigen::OuterStride<>>;

/// The proximal operator of any penalty but the spectral one, which needs a memory.
template <class Value>
void shrink(LayerPenalty penalty, Weights<Value> matrix, double eta);

/// Likewise, its value.
template <class Value>
double penalty_of(LayerPenalty penalty, const Weights<Value>& matrix);

}  // namespace wasserfit

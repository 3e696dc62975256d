// What a support set asks of the rows and of the loss.
#pragma once

#include "linalg/matrix.hpp"
#include "problem/losses/loss_function.hpp"
#include "problem/region.hpp"
#include "wasserfit/options.hpp"

namespace wasserfit {

/// A row's features, and then any target. `all` numbers the columns.
void read_row(const Matrix& matrix, const Vector& targets, const Indices& all, Index row,
              Vector& point);

/// Throws InvalidInput, naming the first row outside. `targets` is empty for a classifier, and
/// `origins` is empty or has the caller's numbers for the rows.
void require_inside(const Region& region, const Matrix& matrix, const Vector& targets,
                    const Indices& origins = {});

/// Throws InvalidInput unless it is piecewise affine.
LossPtr make_confined_loss(const Loss& loss);

}  // namespace wasserfit

// The one direction in which a linear model's adversary moves rows.
#pragma once

#include "audit/subject.hpp"

namespace wasserfit {

struct RowMove {
  Vector features;
  double target = 0;
};

/// It costs 1, and raises the score less the target by the subject's size.
RowMove steepest_row_move(const Subject& subject);

/// False if moving so many rows would fill a sparse matrix with too many values.
bool moves_fit(const Subject& subject, Index rows);

/// Each of those rows plus its step times the direction. Sparse if the matrix is.
Rows moved_rows(const Matrix& matrix, const Indices& rows, const std::vector<double>& steps,
                const Vector& direction);

}  // namespace wasserfit

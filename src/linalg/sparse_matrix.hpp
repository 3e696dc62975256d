#pragma once

#include "linalg/matrix.hpp"

namespace wasserfit {

/// Checks the structure, and copies the matrix only if indices are unsorted or repeated.
template <class Value, class Integer>
MatrixPtr make_matrix(const SparseView<Value, Integer>& view);

}  // namespace wasserfit

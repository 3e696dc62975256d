// The ways of holding the kernel matrix of the training rows.
#pragma once

#include "kernels/values.hpp"
#include "linalg/kernel_matrix.hpp"

namespace wasserfit {

/// Computes its lower triangle at once.
std::shared_ptr<KernelMatrix> make_stored_kernel(const KernelValues& values, Vector diagonal);

/// Computes columns as they are needed, and keeps the recent ones in up to `most_values` numbers.
std::shared_ptr<KernelMatrix> make_cached_kernel(ValuesPtr values, Vector diagonal,
                                                 Index most_values);

/// The min kernel of these places, in linear time after a sort.
std::shared_ptr<KernelMatrix> make_min_kernel(Vector places);

/// `KernelValues::combine` for the min kernel, in the same time.
Eigen::MatrixXd combine_min_kernel(const Vector& left, const Vector& right,
                                   const Eigen::Ref<const Eigen::MatrixXd>& factors);

}  // namespace wasserfit

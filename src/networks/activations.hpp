#pragma once

#include "networks/product.hpp"
#include "wasserfit/network.hpp"

namespace wasserfit {

/// Applies it to those rows, in place. The last column is not a unit but the bias's input, and is
/// set to 1.
template <class Value>
void activate(Activation activation, Range rows, Sheet<Value>& values);

/// From the gradient by the activated values to that by the values before.
void pull_through(Activation activation, Range rows, const Sheet<float>& activated,
                  Sheet<float>& gradient);

}  // namespace wasserfit

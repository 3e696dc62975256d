#include "networks/activations.hpp"

#include "linalg/elementary.hpp"
#include "wasserfit/operators.hpp"

namespace wasserfit {
namespace {

// Each has its function of a pack, and its slope in terms of its own value.
struct Relu {
  static constexpr double kModulus = 1;
  static auto value(auto x) { return simd::max(x, 0.0); }
  template <class Pack>
  static Pack slope(Pack y) {
    return y > 0 ? simd::broadcast<Pack>(1) : Pack{};
  }
};

struct Sigmoid {
  static constexpr double kModulus = 0.25;
  static auto value(auto x) { return 1 / (1 + simd::exp_or_zero(simd::min(-x, 60.0))); }
  static auto slope(auto y) { return y * (1 - y); }
};

struct Tanh {
  static constexpr double kModulus = 1;
  static auto value(auto x) { return 2 * Sigmoid::value(2 * x) - 1; }
  static auto slope(auto y) { return 1 - y * y; }
};

struct Elu {
  static constexpr double kModulus = 1;
  static auto value(auto x) { return x > 0 ? x : simd::exp_or_zero(simd::min(x, 0.0)) - 1; }
  static auto slope(auto y) { return simd::min(y + 1, 1.0); }
};

// Its units depend on each other: these are its parts before a row is shifted and normalised.
struct Softmax {
  static constexpr double kModulus = 0.5;
  static auto value(auto x) { return simd::exp_or_zero(simd::clamp(x, -60.0, 0.0)); }
  static auto slope(auto y) { return y; }
};

template <class Body>
auto with_function(Activation activation, const Body& body) {
  switch (activation) {
    case Activation::relu:
      return body(Relu{});
    case Activation::tanh:
      return body(Tanh{});
    case Activation::sigmoid:
      return body(Sigmoid{});
    case Activation::softmax:
      return body(Softmax{});
    default:
      return body(Elu{});
  }
}

template <class Value, class Pack>
[[gnu::always_inline]] inline void narrow_into(Value* place, Pack pack) {
  using Own = simd::PackOf<Value, simd::kWidth<Pack>>;
  *reinterpret_cast<typename Own::Unaligned*>(place) =
      __builtin_convertvector(pack, typename Own::Type);
}

}  // namespace

template <class Value>
void activate(Activation activation, Range rows, Sheet<Value>& values) {
  const Index units = values.columns - 1;
  auto table = values.transposed().block(0, rows.begin, units, rows.size()).array();
  if (activation == Activation::softmax) table.rowwise() -= table.colwise().maxCoeff().eval();
  with_function(activation, [&]<class Function>(Function) {
    simd::vectorised([&]<class Pack>() {
      for (Index i = rows.begin; i < rows.end; ++i) {
        Value* const row = values.row(i);
        for (Index j = 0; j < units; j += simd::kWidth<Pack>)
          narrow_into(row + j, Function::value(simd::load<Pack>(row + j)));
        row[units] = 1;
      }
    });
  });
  for (Index i = 0; i < rows.size() && activation == Activation::softmax; ++i)
    table.col(i) /= table.col(i).sum();
}

template void activate(Activation, Range, Sheet<float>&);
template void activate(Activation, Range, Sheet<double>&);

void pull_through(Activation activation, Range rows, const Sheet<float>& activated,
                  Sheet<float>& gradient) {
  const Index units = gradient.columns;
  for (Index i = rows.begin; i < rows.end && activation == Activation::softmax; ++i) {
    auto own = gradient.transposed().col(i);
    own.array() -= own.dot(Eigen::Map<const Eigen::VectorXf>(activated.row(i), units));
  }
  with_function(activation, [&]<class Function>(Function) {
    simd::vectorised([&]<class Pack>() {
      for (Index i = rows.begin; i < rows.end; ++i) {
        float* const row = gradient.row(i);
        for (Index j = 0; j < units; j += simd::kWidth<Pack>)
          narrow_into(row + j, simd::load<Pack>(row + j) *
                                   Function::slope(simd::load<Pack>(activated.row(i) + j)));
      }
    });
  });
}

double lipschitz_of::activation(Activation activation, double elu_alpha) {
  if (activation == Activation::elu) return std::max(1.0, std::abs(elu_alpha));
  return with_function(activation, []<class Function>(Function) { return Function::kModulus; });
}

}  // namespace wasserfit

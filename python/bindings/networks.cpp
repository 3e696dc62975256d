// Networks, and the operators of their layers.
#include <nanobind/stl/array.h>

#include "module.hpp"

namespace wasserfit::python {
namespace {

using Axes = std::vector<std::array<Index, 4>>;

std::vector<lipschitz_of::Axis> axes_of(const Axes& given) {
  std::vector<lipschitz_of::Axis> axes;
  for (const auto [length, taps, stride, dilation] : given)
    axes.push_back({length, taps, stride, dilation});
  return axes;
}

void bind_operators(nb::module_& module) {
  using Writable = nb::ndarray<double, nb::ndim<2>, nb::c_contig, nb::device::cpu>;
  module.def(
      "prox",
      [](std::string_view penalty, const Writable& matrix, double eta, const Doubles& guess) {
        std::vector<double> directions(guess.data(), guess.data() + guess.size());
        return array_without_gil([&] {
          prox(layer_penalty_from_name(penalty), {matrix.data(), matrix.size()},
               static_cast<Index>(matrix.shape(0)), eta, &directions);
          return directions;
        });
      },
      "penalty"_a, "matrix"_a.noconvert(), "eta"_a, "directions"_a);
  module.def("matrix_modulus", [](const Doubles& matrix, double norm) {
    return interruptibly([&] {
      return lipschitz_of::matrix(span_of(matrix), static_cast<Index>(matrix.shape(0)), norm);
    });
  });
  module.def("activation_modulus", [](std::string_view name, double elu_alpha) {
    return lipschitz_of::activation(activation_from_name(name), elu_alpha);
  });
  module.def("convolution_modulus", [](const Doubles& weights, Index groups, const Axes& axes,
                                       double norm) {
    return interruptibly([&] {
      return lipschitz_of::convolution(span_of(weights), static_cast<Index>(weights.shape(0)),
                                       groups, axes_of(axes), norm);
    });
  });
  module.def("max_pooling_modulus", [](const Axes& axes, double norm) {
    return lipschitz_of::max_pooling(axes_of(axes), norm);
  });
  module.def("average_pooling_modulus", [](const Axes& axes, double divisor, double norm) {
    return lipschitz_of::average_pooling(axes_of(axes), divisor, norm);
  });
}

}  // namespace

void bind_networks(nb::module_& module) {
  nb::class_<Network> network(module, "Network");
  network.def(nb::init<>())
      .def_rw("hidden_layer_sizes", &Network::hidden_layer_sizes)
      .def_rw("alpha", &Network::alpha, nb::for_setter("value"_a.none()))
      .def_rw("learning_rate", &Network::learning_rate, nb::for_setter("value"_a.none()))
      .def_rw("momentum", &Network::momentum)
      .def_rw("batch_size", &Network::batch_size, nb::for_setter("value"_a.none()))
      .def_rw("n_iter_no_change", &Network::n_iter_no_change)
      .def_rw("early_stopping", &Network::early_stopping)
      .def_rw("validation_fraction", &Network::validation_fraction)
      .def_rw("seed", &Network::seed)
      .def_prop_ro("norm", [](const Network& self) { return norm_of(self.penalty); });
  bind_named<&Network::activation>(network, "activation", activation_from_name);
  bind_named<&Network::penalty>(network, "penalty", layer_penalty_from_name);
  bind_named<&Network::schedule>(network, "schedule", schedule_from_name);

  nb::class_<Layer> layer(module, "Layer");
  layer.def(nb::init<>());
  bind_array<&Layer::weights>(layer, "weights");
  bind_array<&Layer::biases>(layer, "biases");

  module.def("network_scores", [](const Model& model, nb::handle matrix) {
    const Features features = features_of(matrix);
    return array_without_gil([&] { return decision_function(model, features); });
  });
  module.def("lipschitz_bound", [](const Model& model) {
    return interruptibly([&] { return lipschitz_bound(model); });
  });
  bind_operators(module);
}

}  // namespace wasserfit::python

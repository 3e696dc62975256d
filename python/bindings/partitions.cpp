// Fits to partitions, whose messages Python carries.
#include "module.hpp"

namespace wasserfit::python {

void bind_partitions(nb::module_& module) {
  nb::class_<Layout>(module, "Layout")
      .def(nb::init<Index, std::vector<double>, std::vector<Label>, Index>());
  module.def("answer", [](const Doubles& question, const Arrays& arrays, Index first_row,
                          const Layout& layout, const Options& options) {
    const Dataset data = dataset_of(arrays);
    return array_without_gil(
        [&] { return answer(span_of(question), data, first_row, layout, options); });
  });
  module.def(
      "fit_partitions",
      [](const nb::callable& ask, const Layout& layout, Options options, const Reporter& report) {
        const AskAll ask_all = [&](const Message& question) {
          const nb::gil_scoped_acquire acquire;
          std::vector<Message> answers;
          for (const nb::handle one : ask(array_of(question))) {
            const auto values = nb::cast<Doubles>(one);
            answers.emplace_back(values.data(), values.data() + values.size());
          }
          return answers;
        };
        report_to(report, options);
        return interruptibly([&] { return fit_partitions(ask_all, layout, options); });
      },
      "ask"_a, "layout"_a, "options"_a, "progress"_a.none());
  module.def("condense", [](const Doubles& values, const Doubles& weights) {
    Tally tally = interruptibly([&] { return condense(span_of(values), span_of(weights)); });
    return std::pair(array_of(std::move(tally.values)), array_of(std::move(tally.weights)));
  });
}

}  // namespace wasserfit::python

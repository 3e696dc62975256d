// `fit` and `cross_validate`, which let other Python threads run and answer Ctrl-C.
#include "module.hpp"

namespace wasserfit::python {
namespace {

using RowNumbers = nb::ndarray<const Index, nb::ndim<1>, nb::c_contig, nb::device::cpu>;

Fit fit_arrays(const Arrays& arrays, Options options,
               const std::optional<std::pair<Doubles, Doubles>>& start, const Reporter& report) {
  const Dataset data = dataset_of(arrays);
  report_to(report, options);
  return interruptibly([&] {
    return fit(data, options,
               start ? WarmStart{span_of(start->first), span_of(start->second)} : WarmStart{});
  });
}

std::pair<Fit, Selection> cross_validate_arrays(const Arrays& arrays, const Options& options,
                                                Search search,
                                                const std::function<double(FoldModel)>& scorer,
                                                const std::function<void(Index, Index)>& progress) {
  const Dataset data = dataset_of(arrays);
  if (scorer) search.scorer = std::cref(scorer);
  if (progress) search.progress = std::cref(progress);
  TunedFit tuned = interruptibly([&] { return cross_validate(data, options, search); });
  return {std::move(tuned.fit), std::move(tuned.selection)};
}

void bind_search(nb::module_& module) {
  nb::class_<Search>(module, "Search")
      .def(nb::init<>())
      .def_rw("radii", &Search::radii)
      .def_rw("radius_count", &Search::radius_count)
      .def_rw("label_costs", &Search::label_costs)
      .def_rw("alphas", &Search::alphas)
      .def_rw("seed", &Search::seed)
      .def_rw("kernels", &Search::kernels)
      .def("set_scoring",
           [](Search& self, std::string_view name) { self.scoring = scoring_from_name(name); })
      .def("add_fold", [](Search& self, const RowNumbers& training, const RowNumbers& validation) {
        const auto list = [](const RowNumbers& rows) {
          return std::vector(rows.data(), rows.data() + rows.size());
        };
        self.folds.push_back({list(training), list(validation)});
      });

  nb::class_<FoldModel> model(module, "FoldModel");
  model.def_ro("fold", &FoldModel::fold)
      .def_ro("radius", &FoldModel::radius)
      .def_ro("label_cost", &FoldModel::label_cost)
      .def_ro("alpha", &FoldModel::alpha)
      .def_ro("kernel", &FoldModel::kernel)
      .def_ro("basis", &FoldModel::basis);
  bind_array<&FoldModel::coefficients>(model, "coefficients");
  bind_array<&FoldModel::intercepts>(model, "intercepts");

  nb::class_<Trial>(module, "Trial")
      .def_ro("radius", &Trial::radius)
      .def_ro("label_cost", &Trial::label_cost)
      .def_ro("alpha", &Trial::alpha)
      .def_ro("kernel", &Trial::kernel)
      .def_ro("scores", &Trial::scores)
      .def_ro("mean", &Trial::mean)
      .def_ro("deviation", &Trial::deviation);

  nb::class_<Selection>(module, "Selection")
      .def_prop_ro("sign",
                   [](const Selection& self) {
                     return !self.scoring || larger_is_better(*self.scoring) ? 1 : -1;
                   })
      .def_ro("radii", &Selection::radii)
      .def_ro("label_costs", &Selection::label_costs)
      .def_ro("alphas", &Selection::alphas)
      .def_ro("trials", &Selection::trials, nb::rv_policy::copy)
      .def_ro("best", &Selection::best);
}

}  // namespace

void bind_fitting(nb::module_& module) {
  bind_search(module);
  module.def("fit", fit_arrays, "data"_a, "options"_a, "start"_a.none(), "progress"_a.none());
  module.def("cross_validate", cross_validate_arrays, "data"_a, "options"_a, "search"_a,
             "scorer"_a.none(), "progress"_a.none());
  module.def("validation_rows",
             [](const Arrays& arrays, const Options& options, const Search& search) {
               std::vector<nb::object> folds;
               for (Fold& fold : make_folds(dataset_of(arrays), options, search))
                 folds.push_back(array_of(std::move(fold.validation)));
               return folds;
             });
}

}  // namespace wasserfit::python

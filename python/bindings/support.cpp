// Support sets, as their kind and their members by name.
#include <nanobind/stl/map.h>

#include "module.hpp"

namespace wasserfit::python {

void bind_support(nb::class_<Options>& options) {
  using Members = std::map<std::string, std::vector<double>>;
  using Sets = std::vector<std::pair<std::string, Members>>;
  const auto get = [](const Options& self) {
    Sets sets;
    for (const support::Set& set : self.support) {
      Members& members = sets.emplace_back(support::name_of(set), Members()).second;
      const auto write = [&](const char* name, const auto& value) { members[name] = {value}; };
      std::visit([&](const auto& kind) { support::set_fields(write, kind); }, set);
    }
    return sets;
  };
  const auto set = [](Options& self, const Sets& sets) {
    self.support.clear();
    for (const auto& given : sets) {
      const auto read = [&]<class Value>(const char* name, Value& value) {
        if constexpr (std::is_same_v<Value, double>) {
          value = given.second.at(name).at(0);
        } else {
          value = given.second.at(name);
        }
      };
      std::visit([&](auto& kind) { support::set_fields(read, kind); },
                 self.support.emplace_back(support::set_from_name(given.first)));
    }
  };
  options.def_prop_rw("support", get, set);
}

}  // namespace wasserfit::python

#include "commands/support_flags.hpp"

#include <algorithm>
#include <cmath>
#include <locale>

#include "commands/fit_options.hpp"
#include "output/json.hpp"

namespace wasserfit::cli {
namespace {

bool names_file(std::string setting) {
  for (char& letter : setting) letter = std::tolower(letter, std::locale::classic());
  return setting.ends_with(".json");
}

double bound_from(std::string_view text, double open) {
  if (text.empty()) return open;
  return text == "-inf" ? -infinity : number_for("--support", text);
}

class SupportReader {
 public:
  SupportReader(const Examples& examples, const Schema& schema, std::span<const double> targets)
      : examples_(examples), targets_(targets), columns_(source_columns(examples)) {
    for (Index j = 0; j < examples.feature_count(); ++j) names_.push_back(feature_name(schema, j));
    if (!targets.empty()) names_.push_back(schema.target_name.value_or("target"));
    columns_.resize(names_.size());
    box_ = {std::vector(names_.size(), -infinity), std::vector(names_.size(), infinity)};
    for (const TypedColumn& column : examples.table.columns) {
      is_indicator_.insert(is_indicator_.end(), column.encoding.features(),
                           column.encoding.kind == ColumnKind::category);
    }
    is_indicator_.resize(names_.size());
    for (std::size_t j = 0; j < names_.size(); ++j) {
      if (is_indicator_[j]) box_.lower[j] = 0, box_.upper[j] = 1;
    }
  }

  // Those for all columns come first, so that one for a name overrules them.
  std::vector<support::Set> read(std::vector<std::string> settings,
                                 const std::vector<support::Set>& earlier) {
    const auto stage = [](const std::string& one) {
      return names_file(one) ? 1 : one.find('=') == std::string::npos ? 0 : 2;
    };
    std::ranges::stable_sort(settings, {}, stage);
    for (const support::Set& set : earlier) {
      if (stage(settings[0]) == 2) add(set);
    }
    for (const std::string& setting : settings) {
      const std::size_t sign = setting.rfind('=');
      if (names_file(setting)) {
        read_file(setting);
      } else if (sign != std::string::npos) {
        bound(setting.substr(sign + 1), coordinates_named(setting.substr(0, sign)));
      } else if (setting.starts_with("ball:")) {
        add_ball(setting);
      } else if (setting != "indicators") {
        std::vector<Index> all;
        for (Index j = 0; j < std::ssize(names_); ++j) {
          if (!is_indicator_[j]) all.push_back(j);
        }
        bound(setting, all);
      }
    }
    const auto is_finite = [](double value) { return std::isfinite(value); };
    if (sets_.empty() || std::ranges::any_of(box_.lower, is_finite) ||
        std::ranges::any_of(box_.upper, is_finite))
      sets_.emplace_back(box_);
    return sets_;
  }

 private:
  // A box joins the one that the flags make.
  void add(const support::Set& set) {
    const auto* box = std::get_if<support::Box>(&set);
    const auto fits = [&](const std::vector<double>& bounds) {
      return bounds.size() == 1 || bounds.size() == names_.size();
    };
    if (box == nullptr || !fits(box->lower) || !fits(box->upper)) return sets_.push_back(set);
    for (std::size_t j = 0; j < names_.size(); ++j) {
      box_.lower[j] = std::max(box_.lower[j], box->lower[j % box->lower.size()]);
      box_.upper[j] = std::min(box_.upper[j], box->upper[j % box->upper.size()]);
    }
  }

  [[nodiscard]] std::vector<Index> coordinates_named(const std::string& name) const {
    std::vector<Index> found;
    for (Index j = 0; j < std::ssize(names_); ++j) {
      if (names_[j] == name || (!name.empty() && columns_[j] == name)) found.push_back(j);
    }
    if (found.empty()) refuse("--support: {} is not among {}", quote(name), quote_some(names_));
    return found;
  }

  void bound(std::string_view text, const std::vector<Index>& coordinates) {
    const std::string_view given = text;
    if (text.starts_with("box:")) text.remove_prefix(4);
    if (text == "range") {
      support::Box range = support::range_of(examples_.features, targets_);
      for (const Index j : coordinates)
        box_.lower[j] = range.lower[j], box_.upper[j] = range.upper[j];
      return;
    }
    const std::size_t colon = text.find(':');
    if (colon == std::string_view::npos || text.find(':', colon + 1) != std::string_view::npos)
      refuse(
          "--support takes box:LOW:HIGH, range, indicators, NAME=LOW:HIGH, NAME=range, "
          "ball:CENTER:RADIUS[:NORM] or FILE.json, not {}",
          quote(given));
    for (const Index j : coordinates) {
      box_.lower[j] = bound_from(text.substr(0, colon), -infinity);
      box_.upper[j] = bound_from(text.substr(colon + 1), infinity);
      if (box_.lower[j] > box_.upper[j])
        refuse("--support {} is empty: its lower bound is above its upper one", quote(given));
    }
  }

  void add_ball(const std::string& setting) {
    const std::vector<std::string_view> parts = split(setting, ':');
    if (parts.size() != 3 && parts.size() != 4)
      refuse("--support takes ball:CENTER:RADIUS[:NORM], not {}", quote(setting));
    sets_.emplace_back(support::Ball{{number_for("--support", parts[1])},
                                     number_for("--support", parts[2]),
                                     parts.size() == 4 ? number_for("--support", parts[3]) : 2});
  }

  void read_file(const std::string& path) {
    try {
      const Json all = Json::parse(as_text(read_bytes(path), path, "UTF-8"));
      for (const Json& entry : all.is_array() ? all : Json::array({all})) read_set(entry);
    } catch (const Json::exception& error) {
      refuse(
          R"({} must hold sets such as {{"kind": "box", "lower": 0, "upper": {{"age": "inf"}}}}: {})",
          path, printable(error.what()));
    } catch (const InvalidInput& error) {
      refuse("{}: {}", path, error.what());
    }
  }

  void read_set(Json entry) {
    support::Set set = support::set_from_name(entry.at("kind").get<std::string>());
    entry.erase("kind");
    const auto field = [&]<class Value>(const std::string& key, Value& value) {
      const double unnamed = key == "lower" ? -infinity : key == "upper" ? infinity : 0;
      if (unnamed == 0 && key != "norm" && !entry.contains(key))
        refuse("a {} needs its {}", support::name_of(set), quote(key));
      if constexpr (std::is_same_v<Value, double>) {
        if (entry.contains(key)) value = number_in(entry[key], infinity);
      } else {
        append(entry[key], unnamed, value, false);
      }
      entry.erase(key);
    };
    std::visit([&](auto& kind) { support::set_fields(field, kind); }, set);
    if (!entry.empty()) refuse("a {} has no {}", support::name_of(set), quote(entry.begin().key()));
    add(set);
  }

  static double number_in(const Json& json, double unnamed) {
    if (json.is_null() && unnamed != 0) return unnamed;
    return json.is_string() ? bound_from(json.get<std::string>(), unnamed) : json.get<double>();
  }

  // A number, a list, an object by the columns' names, or a list of such rows.
  void append(const Json& json, double unnamed, std::vector<double>& values, bool is_row) const {
    const std::size_t first = values.size();
    if (json.is_object()) {
      values.resize(first + names_.size(), unnamed);
      for (const auto& item : json.items()) {
        for (const Index j : coordinates_named(item.key()))
          values[first + j] = number_in(item.value(), unnamed);
      }
    } else if (!json.is_array()) {
      values.push_back(number_in(json, unnamed));
    } else {
      if (is_row && json.size() != names_.size())
        refuse("a row has {} entries, but needs one for each of {}", json.size(),
               quote_some(names_));
      for (const Json& entry : json) {
        if (is_row) values.push_back(number_in(entry, unnamed));
        if (!is_row) append(entry, unnamed, values, true);
      }
    }
  }

  const Examples& examples_;
  std::span<const double> targets_;
  std::vector<std::string> columns_;
  std::vector<std::string> names_;
  std::vector<bool> is_indicator_;
  support::Box box_;
  std::vector<support::Set> sets_;
};

}  // namespace

std::vector<support::Set> parse_support(const std::vector<std::string>& settings,
                                        const Examples& examples, const Schema& schema,
                                        std::span<const double> targets,
                                        const std::vector<support::Set>& earlier) {
  if (settings.empty() || settings == std::vector<std::string>{"none"}) return {};
  return SupportReader(examples, schema, targets).read(settings, earlier);
}

}  // namespace wasserfit::cli

#include "input/targets.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "input/text.hpp"

namespace wasserfit::cli {
namespace {

constexpr std::size_t kFewLabels = 30;  // a LIBSVM file with more whole numbers is a regression

bool is_whole(double value) { return value == std::floor(value) && std::abs(value) < 9e15; }

using Key = std::variant<double, std::string>;

bool has_several_labels(const Examples& examples) {
  return !examples.is_table && std::ranges::any_of(examples.targets, [](std::string_view cell) {
    return cell.find(',') != std::string_view::npos;
  });
}

void require_present(const Examples& examples, Index row) {
  if (!is_missing(examples.targets[row])) return;
  refuse("{}, line {}: the target is missing; remove that row, or name another --target",
         examples.path, examples.lines[row]);
}

// Calls `visit(row, label)` for each label of each row.
template <class Visit>
void for_labels(const Examples& examples, bool multi_label, const Visit& visit) {
  for (Index row = 0; row < examples.rows(); ++row) {
    if (!multi_label) {
      visit(row, examples.targets[row]);
      continue;
    }
    for (const std::string_view label : split(examples.targets[row], ',')) visit(row, label);
  }
}

void assign_codes(const Examples& examples, Classes& classes) {
  std::map<Key, Index> positions;
  std::map<std::string, Index, std::less<>> exact;
  std::vector<std::string> spellings;
  for (const Label& name : classes.names) {
    const Index position = std::ssize(spellings);
    spellings.push_back(to_string(name));
    exact.emplace(spellings.back(), position);
    positions.emplace(class_key(spellings.back(), '.'), position);
    if (const bool* flag = std::get_if<bool>(&name)) positions.emplace(*flag ? 1.0 : 0.0, position);
  }
  const auto position_of = [&](Index row, std::string_view label) {
    if (const auto found = exact.find(label); found != exact.end()) return found->second;
    if (!classes.multi_label) require_present(examples, row);
    const auto found = positions.find(class_key(label, examples.decimal_mark));
    if (found == positions.end()) {
      refuse("{}, line {}: the model never saw the class {}; its classes are {}", examples.path,
             examples.lines[row], quote(label), quote_some(spellings));
    }
    return exact.emplace(label, found->second).first->second;
  };
  const Index width = classes.multi_label ? std::ssize(classes.names) : 1;
  classes.codes.resize(examples.rows() * width);
  for_labels(examples, classes.multi_label, [&](Index row, std::string_view label) {
    if (classes.multi_label) {
      classes.codes[row * width + position_of(row, label)] = 1;
    } else {
      classes.codes[row] = position_of(row, label);
    }
  });
}

}  // namespace

TaskGuess guess_task(const Examples& examples) {
  if (has_several_labels(examples)) return {Task::classification, "rows have several labels"};
  std::set<double> values;
  Index words = 0;
  bool whole = true;
  for (const std::string_view cell : examples.targets) {
    const auto number = parse_amount(cell, examples.decimal_mark);
    words += number || is_missing(cell) ? 0 : 1;
    if (!number) continue;
    whole = whole && is_whole(*number);
    if (values.size() <= kFewLabels) values.insert(*number);
  }
  // A stray word does not turn a column of numbers into classes.
  if (words > 0 && (whole ? 20 : 2) * words <= examples.rows()) numeric_targets(examples);
  if (words > 0) return {Task::classification, "the target has text"};
  if (values.size() == 2) return {Task::classification, "the target has two values"};
  if (!examples.is_table && whole && values.size() <= kFewLabels) {
    return {Task::classification, "the labels are a few whole numbers"};
  }
  return {Task::regression, "the target is a number"};
}

std::vector<double> numeric_targets(const Examples& examples) {
  std::vector<double> values;
  for (Index row = 0; row < examples.rows(); ++row) {
    if (const auto number = parse_amount(examples.targets[row], examples.decimal_mark)) {
      values.push_back(*number);
      continue;
    }
    require_present(examples, row);
    refuse(
        "{}, line {}: the target {} is not a number; correct it, or if the target is a class, "
        "fit with --task classification",
        examples.path, examples.lines[row], quote(examples.targets[row]));
  }
  return values;
}

Classes find_classes(const Examples& examples) {
  Classes classes{{}, has_several_labels(examples)};
  std::map<std::string_view, Index> counts;
  for_labels(examples, classes.multi_label, [&](Index row, std::string_view label) {
    if (++counts[label] == 1 && !classes.multi_label) require_present(examples, row);
  });
  std::map<Key, std::string_view> spellings;  // each class's commonest
  for (const auto& [label, count] : counts) {
    std::string_view& spelling =
        spellings.emplace(class_key(label, examples.decimal_mark), label).first->second;
    if (count > counts[spelling]) spelling = label;
  }
  const auto all_are = [&](const auto& test) {
    return std::ranges::all_of(spellings, [&](const auto& entry) {
      return entry.first.index() == 0 && test(std::get<double>(entry.first));
    });
  };
  const bool numbers = all_are([](double) { return true; });
  const bool whole = all_are(is_whole);
  const bool flags =
      spellings.size() == 2 && spellings.contains("false") && spellings.contains("true");
  for (const auto& [key, spelling] : spellings) {
    if (flags) {
      classes.names.emplace_back(key == Key("true"));
    } else if (whole) {
      classes.names.emplace_back(static_cast<std::int64_t>(std::get<double>(key)));
    } else {
      classes.names.push_back(numbers ? Label(std::get<double>(key))
                                      : Label(std::string(spelling)));
    }
  }
  if (classes.names.size() == 1 && examples.schema.target_column) {
    refuse("the target, {}, has only one class, {}; if another column is the target, give --target",
           column_label(examples, *examples.schema.target_column),
           quote(to_string(classes.names[0])));
  }
  std::ranges::sort(classes.names);
  assign_codes(examples, classes);
  return classes;
}

std::optional<std::string> doubt_about(const Classes& classes, const Examples& examples) {
  if (classes.multi_label || classes.names.size() < 3) return std::nullopt;
  std::vector<Index> counts(classes.names.size());
  for (const Index code : classes.codes) ++counts[code];
  for (Index row = 0; row < examples.rows(); ++row) {
    if (counts[classes.codes[row]] > 1) continue;
    return fmt::format("{}, line {}: the class {} has no other row; if it is misspelt, correct it",
                       examples.path, examples.lines[row], quote(examples.targets[row]));
  }
  return std::nullopt;
}

const Examples& require_target(const Examples& examples, const Model& model) {
  if (!examples.targets.empty()) return examples;
  refuse("{} has no target column{}; name it with --target", examples.path,
         model.schema.target_name ? " " + quote(*model.schema.target_name) : "");
}

Classes match_classes(const Examples& examples, const Model& model) {
  Classes classes{model.classes, model.multi_label};
  assign_codes(examples, classes);
  return classes;
}

}  // namespace wasserfit::cli

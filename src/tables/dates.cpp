#include <algorithm>
#include <array>
#include <chrono>
#include <utility>

#include "wasserfit/cells.hpp"

namespace wasserfit::cells {
namespace {

constexpr std::array<std::string_view, 12> kMonths = {
    "january", "february", "march",     "april",   "may",      "june",
    "july",    "august",   "september", "october", "november", "december"};
constexpr std::size_t kLongest = 48;

bool is_digit(char letter) { return letter >= '0' && letter <= '9'; }
bool is_letter(char letter) { return letter >= 'a' && letter <= 'z'; }

struct Field {
  int value = 0;
  std::size_t digits = 0;  // 0 for a month's name
};

class Scanner {
 public:
  explicit Scanner(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool at_end() const { return rest_.empty(); }

  bool take(std::string_view word) { return rest_.starts_with(word) && !cut(word.size()).empty(); }
  bool skip(std::string_view letters) { return !cut(rest_.find_first_not_of(letters)).empty(); }

  std::optional<Field> number(std::size_t most_digits) {
    Field field;
    for (; !at_end() && is_digit(rest_[0]) && field.digits < most_digits; ++field.digits) {
      field.value = 10 * field.value + (cut(1)[0] - '0');
    }
    return field.digits > 0 ? std::optional(field) : std::nullopt;
  }

  std::optional<Field> number_or_month() {
    const std::string_view word = cut(std::ranges::find_if_not(rest_, is_letter) - rest_.begin());
    if (word.empty()) return number(8);
    for (int month = 0; month < 12 && word.size() >= 3; ++month) {
      if (kMonths[month].starts_with(word)) return Field{month + 1};
    }
    return std::nullopt;
  }

 private:
  std::string_view cut(std::size_t size) {
    const std::string_view part = rest_.substr(0, size);
    rest_.remove_prefix(part.size());
    return part;
  }

  std::string_view rest_;
};

std::optional<double> days_of(Field year, Field month, Field day) {
  namespace chrono = std::chrono;
  if (year.digits == 2) year.value += year.value < 69 ? 2000 : 1900;  // as in strptime
  if ((year.digits != 2 && year.digits != 4) || month.digits > 2 || day.digits > 2 ||
      day.digits == 0)
    return std::nullopt;
  const chrono::year_month_day date{chrono::year(year.value), chrono::month(month.value),
                                    chrono::day(day.value)};
  if (!date.ok()) return std::nullopt;
  return static_cast<double>(chrono::sys_days(date).time_since_epoch().count());
}

std::optional<double> take_day(Scanner& text, bool day_first) {
  const auto next = [&] { return text.skip("-/., ") ? text.number_or_month() : std::nullopt; };
  const auto first = text.number_or_month();
  if (!first) return std::nullopt;
  if (first->digits == 8)
    return days_of({first->value / 10000, 4}, {first->value / 100 % 100, 2},
                   {first->value % 100, 2});
  const auto second = next();
  if (!second) return std::nullopt;
  if (text.at_end()) {  // a month
    if (first->digits == 4)
      return second->digits != 1 ? days_of(*first, *second, {1, 1}) : std::nullopt;
    return second->digits == 4 ? days_of(*second, *first, {1, 1}) : std::nullopt;
  }
  const auto third = next();
  if (!third) return std::nullopt;
  if (first->digits == 4) return days_of(*first, *second, *third);
  const bool month_first = first->digits == 0 || (second->digits != 0 && !day_first);
  return month_first ? days_of(*third, *first, *second) : days_of(*third, *second, *first);
}

// In days, and in UTC if it names a zone.
std::optional<double> take_time(Scanner& text) {
  if (!text.skip("t, ")) return std::nullopt;
  const auto hour = text.number(2);
  const auto minute = text.take(":") ? text.number(2) : std::nullopt;
  if (!hour || !minute || hour->value > 24 || minute->value > 59) return std::nullopt;
  int seconds = 3600 * hour->value + 60 * minute->value;
  if (text.take(":")) seconds += text.number(2).value_or(Field{}).value;
  if (text.take(".")) text.skip("0123456789");
  text.skip(" ");
  if (text.take("am") && hour->value == 12) seconds -= 12 * 3600;
  if (text.take("pm") && hour->value < 12) seconds += 12 * 3600;
  if (const int ahead = text.take("+") ? 1 : text.take("-") ? -1 : 0; ahead != 0) {
    seconds -= ahead * 3600 * text.number(2).value_or(Field{}).value;
    text.take(":");
    seconds -= ahead * 60 * text.number(2).value_or(Field{}).value;
  } else if (!text.take("z")) {
    text.take("utc");
  }
  return text.at_end() ? std::optional(seconds / 86400.0) : std::nullopt;
}

}  // namespace

std::optional<double> parse_date(std::string_view text, bool day_first) {
  if (text.size() > kLongest) return std::nullopt;
  const std::string folded = fold_spelling(text);
  Scanner scanner(folded);
  const auto day = take_day(scanner, day_first);
  if (!day || scanner.at_end()) return day;
  const auto time = take_time(scanner);
  return time ? std::optional(*day + *time) : std::nullopt;
}

}  // namespace wasserfit::cells

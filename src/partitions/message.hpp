// Records as flat lists of numbers. A record lists its members once, in `fields`, for both ways.
#pragma once

#include "linalg/types.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/partitions.hpp"

namespace wasserfit {

struct MessageWriter {
  Message message = {};

  template <class... Values>
  void operator()(const Values&... values) {
    (write(values), ...);
  }

 private:
  template <class Value>
  void write(const Value& value) {
    if constexpr (std::is_arithmetic_v<Value> || std::is_enum_v<Value>) {
      message.push_back(static_cast<double>(value));
    } else if constexpr (std::is_same_v<Value, Rows>) {
      (*this)(value.count, value.columns, value.values, value.column_indices, value.row_starts);
    } else if constexpr (requires { value.data(); }) {
      write(value.size());
      if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
        message.insert(message.end(), value.data(), value.data() + value.size());
      } else {
        for (const auto& item : value) write(item);
      }
    } else {
      Value::fields(*this, value);
    }
  }
};

struct MessageReader {
  std::span<const double> rest;

  template <class... Values>
  void operator()(Values&... values) {
    (read(values), ...);
  }

 private:
  std::span<const double> take(double count) {
    if (!(count >= 0 && count <= static_cast<double>(rest.size())))
      throw InvalidInput(
          "a message is cut short; all machines must have the same version of wasserfit");
    const auto taken = rest.first(static_cast<std::size_t>(count));
    rest = rest.subspan(taken.size());
    return taken;
  }

  template <class Value>
  void read(Value& value) {
    if constexpr (std::is_enum_v<Value>) {
      value = static_cast<Value>(static_cast<int>(take(1)[0]));
    } else if constexpr (std::is_arithmetic_v<Value>) {
      value = static_cast<Value>(take(1)[0]);
    } else if constexpr (std::is_same_v<Value, Rows>) {
      (*this)(value.count, value.columns, value.values, value.column_indices, value.row_starts);
    } else if constexpr (requires { value.data(); }) {
      const double count = take(1)[0];
      if constexpr (std::is_arithmetic_v<typename Value::value_type>) {
        const auto items = take(count);
        value.resize(std::ssize(items));
        std::ranges::copy(items, value.data());
      } else {
        while (static_cast<double>(value.size()) < count) read(value.emplace_back());
      }
    } else {
      Value::fields(*this, value);
    }
  }
};

template <class... Values>
Message pack(const Values&... values) {
  MessageWriter writer;
  writer(values...);
  return std::move(writer.message);
}

template <class Record>
Record unpack(std::span<const double> message) {
  Record record{};
  MessageReader{message}(record);
  return record;
}

}  // namespace wasserfit

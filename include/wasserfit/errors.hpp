#pragma once

#include <stdexcept>

namespace wasserfit {

/// Data, options or a model that cannot be used. The message names the cause.
class InvalidInput : public std::invalid_argument {
 public:
  using std::invalid_argument::invalid_argument;
};

/// A file that cannot be read or written.
class FileError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

/// Thrown by a fit once `Options::interrupt` has returned true.
class Interrupted : public std::runtime_error {
 public:
  Interrupted() : std::runtime_error("interrupted") {}
};

}  // namespace wasserfit

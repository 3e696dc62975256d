#pragma once

#include <memory>
#include <optional>

#include "linalg/parallel.hpp"
#include "linalg/types.hpp"

namespace wasserfit {

class Matrix;
using MatrixPtr = std::shared_ptr<const Matrix>;

/// Weighted, by the population formula. A constant column has a variance of exactly 0.
struct Moments {
  Vector means;
  Vector variances;
};

/// The rows of a matrix, one at a time.
class Lines {
 public:
  [[nodiscard]] virtual double dot(Index line, const double* vector) const = 0;
  /// The sum over the line's entries of weights[j] value^2.
  [[nodiscard]] virtual double square(Index line, const double* weights) const = 0;
  /// result[j] += factor weights[j] value; no weights means ones.
  virtual void add(Index line, double factor, const double* weights, double* result) const = 0;
  /// Asks the processor to fetch the line.
  virtual void prefetch(Index line) const = 0;

 protected:
  ~Lines() = default;
};

class SparseLines : public Lines {
 public:
  /// Appends the line's entries to those of compressed rows.
  virtual void append(Index line, Rows& rows) const = 0;
  /// A copy, whose rows are the columns.
  [[nodiscard]] virtual MatrixPtr transposed() const = 0;

 protected:
  ~SparseLines() = default;
};

/// A data matrix X, known by what it does. Vectors are passed by their first entry's address.
class Matrix {
 public:
  virtual ~Matrix() = default;

  [[nodiscard]] Index rows() const { return rows_; }
  [[nodiscard]] Index columns() const { return columns_; }
  /// The rough cost of `multiply`, in the units of `Blocks`.
  [[nodiscard]] virtual double pass_cost() const = 0;
  /// The same for `column_gram`.
  [[nodiscard]] virtual double column_gram_cost() const = 0;

  /// result = X vector
  void multiply(const double* vector, double* result) const;
  /// result = X' vector
  void multiply_transposed(const double* vector, double* result) const;
  /// The same for some of the rows, on this thread; the second adds to `result`.
  virtual void multiply(Range rows, const double* vector, double* result) const = 0;
  virtual void add_transposed(Range rows, const double* vector, double* result) const = 0;

  /// result = [X 1]' diag(weights) [X 1]. Rows of weight 0 cost nothing.
  virtual void column_gram(const Vector& weights, Symmetric& result) const = 0;
  /// result = X diag(weights) X'
  virtual void row_gram(const Vector& weights, Symmetric& result) const = 0;
  /// The diagonal of X' diag(weights) X.
  [[nodiscard]] virtual Vector column_squares(const Vector& weights) const = 0;
  /// The weights are positive and add up to 1.
  [[nodiscard]] virtual Moments moments(const Vector& weights) const = 0;
  /// One row, with its zeros.
  [[nodiscard]] Vector row(Index index) const;
  /// Writes its entries in these columns.
  virtual void gather(Index row, std::span<const Index> columns, double* result) const = 0;
  /// The same for ascending columns that are most of them.
  void read_row(Index row, std::span<const Index> columns, double* result) const;

  /// Copies of a part; the indices ascend. The columns of `more` become further rows.
  [[nodiscard]] virtual MatrixPtr select_rows(const Indices& rows,
                                              const Eigen::MatrixXd& more) const = 0;
  [[nodiscard]] virtual MatrixPtr select_columns(const Indices& columns) const = 0;

  /// For methods that visit a row at a time. A matrix that is stored by columns is copied.
  [[nodiscard]] virtual std::shared_ptr<const Lines> lines() const = 0;
  /// Null for a dense matrix.
  [[nodiscard]] virtual const SparseLines* sparse_rows() const { return nullptr; }

  /// X less `shifts` in each row, stored as is best for many passes. A shift that would destroy
  /// sparsity is not made, and set to 0.
  [[nodiscard]] virtual MatrixPtr centred(Vector& shifts, const Vector& variances) const = 0;

  /// Sums, over blocks of rows, what `add(range, sums)` adds to `size` zeros.
  void sum_over_blocks(double work, Index size, const std::function<void(Range, double*)>& add,
                       double* result) const;

 protected:
  Matrix(Index rows, Index columns) : rows_(rows), columns_(columns) {}

 private:
  Index rows_;
  Index columns_;
};

/// The values that the caller stores.
double stored_values(const Features& features);

/// Reads the caller's memory in place wherever its layout allows. Throws InvalidInput.
MatrixPtr view_of(const Features& features);

/// Throws InvalidInput, naming the place, if a value is NaN or infinite.
void require_finite(const Matrix& matrix, Index first_row = 0);

}  // namespace wasserfit

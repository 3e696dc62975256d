#pragma once

#include "audit/fixed_model.hpp"
#include "audit/subject.hpp"
#include "fit/confinement.hpp"
#include "wasserfit/audit.hpp"

namespace wasserfit {

/// The audits of a linear model whose adversary stays within a region. Each is given its answer
/// without the region, which bounds it.
class WithinSupport {
 public:
  /// The subject outlives it. Throws InvalidInput.
  WithinSupport(const Subject& subject, Region region);

  void require_inside(const Matrix& matrix, const Vector& targets) const;

  /// As `Subject::standings`, and infinite where the boundary is out of reach.
  [[nodiscard]] Vector standings() const;
  [[nodiscard]] Interval error_bounds(double radius, Interval plain);
  [[nodiscard]] double breaking_radius(double limit, double plain);
  [[nodiscard]] double worst_case_loss(double radius, double plain);
  [[nodiscard]] Distribution distribution(double radius, double plain);
  [[nodiscard]] bool is_tight() const { return is_tight_; }

 private:
  /// For one output, less a rival if there is one.
  [[nodiscard]] Vector variables_of(Index output, std::optional<Index> rival = std::nullopt) const;
  [[nodiscard]] Confined with_pieces(std::vector<RowPiece> pieces) const;
  FixedModel& of_loss();
  FixedModel& of_error();
  double least_error(double radius, double plain);
  double noted(FixedModel::Outcome outcome);

  const Subject& subject_;
  Region region_;
  Confinement confinement_;
  std::optional<FixedModel> loss_;
  std::optional<FixedModel> error_;
  std::optional<FixedModel> improvement_;
  std::optional<BoxWorstCase> improvement_in_box_;
  bool is_tight_ = true;
};

}  // namespace wasserfit

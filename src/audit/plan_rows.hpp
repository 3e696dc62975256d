#pragma once

#include "audit/subject.hpp"
#include "fit/confinement.hpp"
#include "wasserfit/audit.hpp"

namespace wasserfit {

struct PlanSetting {
  const Subject& subject;
  const Region& region;  ///< in the data's units
  const Confinement& confinement;
  const Confined& problem;
};

/// Theorems 9(i) and 20(i): a plan as rows within the region and the budget. It has no value yet.
Distribution rows_of(Plan plan, const PlanSetting& setting);

}  // namespace wasserfit

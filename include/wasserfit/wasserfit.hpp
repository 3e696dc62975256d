// Everything that wasserfit offers to a C++ program.
#pragma once

#include "wasserfit/cells.hpp"
#include "wasserfit/data.hpp"
#include "wasserfit/errors.hpp"
#include "wasserfit/files.hpp"
#include "wasserfit/fit.hpp"
#include "wasserfit/kernels.hpp"
#include "wasserfit/losses.hpp"
#include "wasserfit/metrics.hpp"
#include "wasserfit/model.hpp"
#include "wasserfit/model_file.hpp"
#include "wasserfit/options.hpp"
#include "wasserfit/runtime.hpp"
#include "wasserfit/schema.hpp"
#include "wasserfit/selection.hpp"
#include "wasserfit/summary.hpp"
#include "wasserfit/table.hpp"

#pragma once

#include "report/findings.hpp"

namespace wasserfit::cli {

/// An SVG element: the bounds against the radius, with any shift marked. It holds none of the
/// user's text.
std::string bounds_chart(const Findings& findings);

}  // namespace wasserfit::cli

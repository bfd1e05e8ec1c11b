// NLopt's BOBYQA: a search within bounds that needs no derivatives.
#pragma once

#include <cstddef>
#include <functional>
#include <span>
#include <vector>

namespace launchsim::study {

// Starts at the origin, and keeps each coordinate within `reach` of it. An exception from `objective` ends the search.
std::vector<double> minimise(const std::function<double(std::span<const double>)>& objective, std::size_t dimensions,
                             double reach);

}  // namespace launchsim::study

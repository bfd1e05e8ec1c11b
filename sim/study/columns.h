// The columns of a sweep, each drawn from a run's result.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "sim/scenario/scenario.h"

namespace launchsim::study {

struct Column {
  std::string name;
  std::string pointer;
  std::string since;  // a pointer to a number that is subtracted, or empty

  // Empty if a pointer leads nowhere. A list gives its items, or their kinds, without repeats.
  std::string text_in(const Json& result) const;
};

// "NAME=POINTER" or "NAME=POINTER since POINTER". Throws InputError.
Column parse_column(std::string_view text);

// Those of its commands and its job stream, and those that every run has.
std::vector<Column> standard_columns(const Scenario& scenario, bool has_workload);

}  // namespace launchsim::study

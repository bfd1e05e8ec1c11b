// Every combination of some params' values, for each of some seeds, as rows of a table.
#pragma once

#include "sim/run/run.h"
#include "sim/study/campaign.h"

namespace launchsim::study {

struct SweepRequest {
  ScenarioSource source;
  RunOptions options;
  std::vector<std::string> varied;   // NAME=A,B,...; the last changes fastest
  std::vector<std::string> columns;  // for parse_column
  std::size_t seeds = 1;             // counted up from the scenario's
};

// Its preamble is the CSV header: run, the varied params, seed, passed, `columns`, the standard ones, and error.
// It reads the scenario with each value, so that a bad one is refused before any run. Throws InputError.
Campaign plan_sweep(const SweepRequest& request);

// The worst of the rows.
Status status_of_sweep(const Records& rows);

}  // namespace launchsim::study

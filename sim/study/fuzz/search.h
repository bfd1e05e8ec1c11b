// A fault campaign: many runs that each give a line, and what is made of the lines.
#pragma once

#include <filesystem>

#include "sim/run/run.h"
#include "sim/study/campaign.h"

namespace launchsim::study::fuzz {

inline constexpr std::string_view campaign_kind = "fuzz";

struct Request {
  ScenarioSource source;
  RunOptions options;
  std::size_t runs = 0;
};

struct Workplace {
  std::filesystem::path folder;  // for the scenarios of failures
  unsigned jobs = 1;
};

// Each new kind of failure is written to the folder as soon as it is seen, and passed to `announce`.
// Throws InputError.
Campaign plan_search(const Request& request, const Workplace& workplace,
                     std::function<void(std::string_view)> announce);

// Groups, shrinks, confirms and writes the failures, and gives the campaign's result; see docs/campaigns.md.
void conclude_search(const Records& records, const Workplace& workplace, const ShowProgress& show_progress,
                     Json& result);

}  // namespace launchsim::study::fuzz

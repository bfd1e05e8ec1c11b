// One PMI server with two ranks, whose bytes a test writes. Its host ends fences at once and refuses the rest.
#pragma once

#include <string>
#include <vector>

#include "models/pmi/job.h"

namespace launchsim::testing {

struct Write {
  std::uint32_t local;
  std::string bytes;
};

struct Served {
  std::vector<std::string> replies;  // to either rank, in order
  std::vector<std::string> findings;
};

inline constexpr pmi::ServerQuirks no_quirks{false, false, false, false, false, false, false, false};

Served serve(const pmi::ServerQuirks& quirks, const std::vector<Write>& writes);

}  // namespace launchsim::testing

// The first byte chooses the version and quirks; 0xFE and 0xFF start a write by rank 0 and rank 1.
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size);

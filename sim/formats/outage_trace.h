// Logs of when nodes failed and came back.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "models/core/units.h"
#include "sim/formats/table.h"

namespace launchsim {

struct Outage {
  std::size_t node;
  Time start;
  Time end;  // `never` if it did not come back
};

struct OutageTrace {
  std::vector<std::string> nodes;  // in order of first appearance
  std::vector<Outage> outages;
  Duration length{};  // up to its last event
  SkippedRows skipped;
};

// A table with the columns node, start_s and end_s; or, in a .json file, the events of the InfiniteHBD trace.
// Throws InputError, also if there is no outage in it.
OutageTrace read_outage_trace(const std::filesystem::path& path);

}  // namespace launchsim

// Logs of the jobs that a machine ran: Standard Workload Format, and dumps of `sacct -P`.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "models/core/units.h"
#include "sim/formats/table.h"

namespace launchsim {

inline constexpr std::size_t max_trace_jobs = 10'000'000;
inline constexpr double max_trace_seconds = 1e9;

struct TraceJob {
  Time submitted{};
  Duration run{};
  std::uint32_t cpus = 0;   // 0 if only the nodes are known
  std::uint32_t nodes = 0;  // 0 if only the CPUs are
  std::optional<Duration> limit;
};

struct JobTrace {
  std::vector<TraceJob> jobs;
  SkippedRows skipped;
};

// Tells the two formats apart, and orders the jobs by submission. Throws InputError, also if no row is usable.
JobTrace read_job_trace(const std::filesystem::path& path);

JobTrace parse_swf(std::string_view text);
// Times count from the first submission.
JobTrace read_sacct(const std::filesystem::path& path);

}  // namespace launchsim

// The Standard Workload Format, version 2.2: 18 numbers a job, with -1 for what is not known.
#include <array>

#include "models/core/text.h"
#include "sim/formats/job_trace.h"

namespace launchsim {
namespace {

using SwfFields = std::array<double, 18>;

std::optional<SwfFields> split_swf_fields(std::string_view line) {
  SwfFields fields{};
  for (double& field : fields) {
    const std::string_view word = line.substr(0, line.find_first_of(" \t"));
    const auto number = parse_finite(word);
    if (!number) return std::nullopt;
    field = *number;
    line = trimmed(line.substr(word.size()));
  }
  return line.empty() ? std::optional(fields) : std::nullopt;
}

// Returns why the row is skipped, or null.
const char* add_swf_job(const SwfFields& fields, std::vector<TraceJob>& jobs) {
  const double submitted = fields[1];
  const double run = fields[3];
  const double cpus = fields[4] > 0 ? fields[4] : fields[7];
  const double limit = fields[8];
  const double status = fields[10];
  if (status >= 2 && status <= 4) return "part of a job that has its own row";
  if (submitted < 0) return "no submit time";
  if (run < 0) return "no run time";
  if (cpus < 1) return "no processor count";
  if (submitted > max_trace_seconds || run > max_trace_seconds || cpus > 1e9) return "a number above 1e9";
  TraceJob& job =
      jobs.emplace_back(TraceJob{from_seconds(submitted), from_seconds(run), static_cast<std::uint32_t>(cpus)});
  if (limit > 0 && limit <= max_trace_seconds) job.limit = from_seconds(limit);
  return nullptr;
}

}  // namespace

JobTrace parse_swf(std::string_view text) {
  JobTrace trace;
  std::size_t number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    ++number;
    const std::string_view line = trimmed(whole.substr(0, whole.find(';')));
    if (line.empty()) continue;
    const auto fields = split_swf_fields(line);
    if (const char* reason = fields ? add_swf_job(*fields, trace.jobs) : "not 18 numbers")
      trace.skipped.add(reason, number);
  }
  return trace;
}

}  // namespace launchsim

#include "sim/formats/job_trace.h"

#include <algorithm>

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/format.h>

#include "models/core/text.h"
#include "sim/formats/files.h"

namespace launchsim {
namespace {

bool has_sacct_header(std::string_view text) {
  constexpr std::size_t head = 16384;
  return std::ranges::any_of(split(text.substr(0, head), '\n'), [](std::string_view line) {
    return !trimmed(line).starts_with(';') && boost::icontains(line, "JobID");
  });
}

JobTrace read_either_format(const std::filesystem::path& path) {
  if (const std::string text = read_text_file(path, max_trace_size); !has_sacct_header(text)) return parse_swf(text);
  return read_sacct(path);
}

}  // namespace

JobTrace read_job_trace(const std::filesystem::path& path) {
  JobTrace trace = read_either_format(path);
  const Place file{.file = path.string()};
  if (trace.jobs.empty()) {
    file.fail(fmt::format("there is no job in it; expected Standard Workload Format, or `sacct -P` with its header{}{}",
                          trace.skipped.by_reason().empty() ? "" : ". Skipped ",
                          fmt::join(trace.skipped.describe(path), "; ")));
  }
  if (trace.jobs.size() > max_trace_jobs) file.fail(fmt::format("it has more than {} jobs", max_trace_jobs));
  std::ranges::stable_sort(trace.jobs, {}, &TraceJob::submitted);
  return trace;
}

}  // namespace launchsim

// sacct does not escape its separator, so a job's name or command line can add cells to a row. Each run of columns
// between two of free text is therefore read at the first offset at which its cells have the right form.
#include <algorithm>
#include <array>
#include <ctime>
#include <set>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/job_trace.h"
#include "sim/formats/slurm_time.h"

namespace launchsim {
namespace {

constexpr std::string_view free_text_columns[] = {"AdminComment", "Comment",    "Constraints",   "Container", "Extra",
                                                  "JobName",      "SubmitLine", "SystemComment", "WCKey",     "WorkDir",
                                                  "StdErr",       "StdIn",      "StdOut"};

std::optional<double> sacct_instant(const std::string& text) {
  if (const auto epoch = parse_integer<std::uint32_t>(text); epoch && text.size() > 8) return *epoch;
  for (const char* format : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%d %H:%M:%S"}) {
    std::tm parts{};
    const char* end = strptime(text.c_str(), format, &parts);
    if (end != nullptr && *end == '\0') return timegm(&parts);
  }
  return std::nullopt;
}

std::optional<double> sacct_length(const std::string& text) try {
  if (text.find(':') == std::string::npos) return std::nullopt;
  return to_seconds(parse_slurm_time(text));
} catch (const InputError&) {
  return std::nullopt;
}

// sacct abbreviates 2048 as 2K.
std::optional<double> sacct_count(const std::string& text) {
  const bool kilo = text.ends_with('K');
  const auto number = parse_finite(std::string_view(text).substr(0, text.size() - (kilo ? 1 : 0)));
  if (!number || *number < 0 || *number > 1e9) return std::nullopt;
  return kilo ? std::min(*number * 1024, 1e9) : *number;
}

std::optional<double> sacct_minutes(const std::string& text) {
  const auto minutes = sacct_count(text);
  return minutes ? std::optional(*minutes * 60) : std::nullopt;
}

enum Quantity : std::uint8_t { submit_time, start_time, end_time, elapsed_time, time_limit, cpu_count, node_count };
using Quantities = std::array<std::optional<double>, node_count + 1>;

struct KnownColumn {
  std::string_view name;
  Quantity quantity;  // the first column that gives it wins
  std::optional<double> (*parse)(const std::string&);
};

constexpr KnownColumn known_columns[] = {
    {"Submit", submit_time, sacct_instant},  {"Start", start_time, sacct_instant},
    {"End", end_time, sacct_instant},        {"ElapsedRaw", elapsed_time, sacct_count},
    {"Elapsed", elapsed_time, sacct_length}, {"TimelimitRaw", time_limit, sacct_minutes},
    {"Timelimit", time_limit, sacct_length}, {"NCPUS", cpu_count, sacct_count},
    {"AllocCPUS", cpu_count, sacct_count},   {"ReqCPUS", cpu_count, sacct_count},
    {"NNodes", node_count, sacct_count},     {"AllocNodes", node_count, sacct_count},
    {"ReqNodes", node_count, sacct_count},
};

bool means_no_value(std::string_view cell) {
  constexpr std::string_view words[] = {"Unknown", "None", "UNLIMITED", "Partition_Limit", "INVALID"};
  return std::ranges::any_of(words, [&](std::string_view word) { return equal_ignoring_case(word, cell); });
}

class SacctReader {
 public:
  explicit SacctReader(const std::filesystem::path& path) : table_(path, "Submit"), known_(table_.header().size()) {
    id_ = table_.find("JobID") ? table_.require("JobID") : table_.require("JobIDRaw");
    if (!table_.find("ElapsedRaw") && !(table_.find("Start") && table_.find("End"))) table_.require("Elapsed");
    for (const KnownColumn& column : known_columns) {
      if (const auto at = table_.find(column.name)) known_[*at] = &column;
    }
    for (const std::string_view name : free_text_columns) {
      if (const auto at = table_.find(name)) run_ends_.insert(*at + 1);
    }
  }

  JobTrace read() {
    while (const auto row = table_.next_row()) {
      if (const std::string reason = add(*row); !reason.empty()) trace_.skipped.add(reason, row->line);
    }
    if (trace_.jobs.empty()) return std::move(trace_);
    const Time first = std::ranges::min(trace_.jobs, {}, &TraceJob::submitted).submitted;
    for (TraceJob& job : trace_.jobs) job.submitted -= first;
    return std::move(trace_);
  }

 private:
  bool fits(std::size_t column, const std::string& cell) const {
    if (column == id_) return !cell.empty() && std::isdigit(static_cast<unsigned char>(cell[0])) != 0;
    if (known_[column] == nullptr || means_no_value(cell) || known_[column]->parse(cell)) return true;
    return cell.empty() && known_[column]->quantity == time_limit;  // steps have none
  }

  // One cell for each column. Returns the first column that fits at no offset, if any.
  std::optional<std::size_t> align(const TableRow& row, std::vector<const std::string*>& cells) const {
    const std::size_t columns = known_.size();
    const std::size_t surplus = row.cells.size() - columns;
    for (std::size_t first = 0, offset = 0; first < columns; first = cells.size()) {
      const auto run_end = run_ends_.upper_bound(first);
      const std::size_t end = run_end == run_ends_.end() ? columns : *run_end;
      if (run_end == run_ends_.end() && first != 0) offset = surplus;
      for (std::size_t column = first; column < end;) {
        if (fits(column, row.cells[column + offset])) {
          ++column;
        } else if (first == 0 || ++offset > surplus) {
          return column;
        } else {
          column = first;
        }
      }
      for (std::size_t column = first; column < end; ++column) cells.push_back(&row.cells[column + offset]);
    }
    return std::nullopt;
  }

  // Returns why the row is skipped, if it is.
  std::string add(const TableRow& row) {
    if (row.cells.size() < known_.size()) return "fewer cells than the header";
    std::vector<const std::string*> cells;
    if (const auto column = align(row, cells)) {
      const bool instant = known_[*column] != nullptr && known_[*column]->parse == sacct_instant;
      return fmt::format("{} is not {}", table_.header()[*column],
                         instant ? "a time such as 2021-12-10T14:23:28" : "as sacct writes it");
    }
    if (cells[id_]->find('.') != std::string::npos) return "a step, not a job";
    Quantities values;
    for (const KnownColumn& column : known_columns) {
      const auto at = std::ranges::find(known_, &column);
      if (at != known_.end() && !values[column.quantity])
        values[column.quantity] = column.parse(*cells[at - known_.begin()]);
    }
    return add_job(*cells[id_], values);
  }

  std::string add_job(const std::string& id, Quantities values) {
    auto& [submitted, start, end, elapsed, limit, cpus, nodes] = values;
    if (!submitted) return "no submit time";
    if (!start && table_.find("Start")) return "never started";
    if (!elapsed && start && end) elapsed = *end - *start;
    if (!elapsed || *elapsed < 0 || *elapsed > max_trace_seconds) return "no run time";
    if (cpus.value_or(0) < 1 && nodes.value_or(0) < 1) return "no NCPUS or NNodes";
    if (!first_seen_) first_seen_ = submitted;
    if (std::abs(*submitted - *first_seen_) > max_trace_seconds) return "submitted decades from the first row";
    if (!seen_.emplace(id, *submitted).second) return "repeats an earlier row";
    TraceJob& job = trace_.jobs.emplace_back(TraceJob{from_seconds(*submitted - *first_seen_), from_seconds(*elapsed),
                                                      static_cast<std::uint32_t>(cpus.value_or(0)),
                                                      static_cast<std::uint32_t>(nodes.value_or(0))});
    if (limit && *limit > 0 && *limit <= max_trace_seconds) job.limit = from_seconds(*limit);
    return {};
  }

  Table table_;
  std::size_t id_ = 0;
  std::vector<const KnownColumn*> known_;  // by column
  std::set<std::size_t> run_ends_;         // each is just past a column of free text
  std::set<std::pair<std::string, double>> seen_;
  std::optional<double> first_seen_;
  JobTrace trace_;
};

}  // namespace

JobTrace read_sacct(const std::filesystem::path& path) { return SacctReader(path).read(); }

}  // namespace launchsim

#include "sim/formats/outage_trace.h"

#include <deque>
#include <map>

#include <fmt/core.h>

#include "models/core/text.h"
#include "sim/formats/files.h"
#include "sim/formats/form.h"
#include "sim/formats/job_trace.h"
#include "sim/formats/value.h"

namespace launchsim {
namespace {

class OutageCollector {
 public:
  OutageTrace from_table(const std::filesystem::path& path) {
    Table table(path, "node");
    const std::size_t node = table.require("node");
    const std::size_t start = table.require("start_s");
    const std::size_t end = table.require("end_s");
    while (const auto row = table.next_row()) {
      table.place_of(*row).blame([&] {
        const Time from = instant(table.number(*row, start));
        const Time to = table.text(*row, end).empty() ? never : instant(table.number(*row, end));
        if (table.text(*row, node).empty()) return trace_.skipped.add("no node", row->line);
        if (to < from) return trace_.skipped.add("ends before it starts", row->line);
        trace_.outages.push_back({position(table.text(*row, node)), from, to});
      });
    }
    return std::move(trace_);
  }

  OutageTrace from_events(const std::filesystem::path& path) {
    const Value events = parse_json(read_text_file(path), path.string());
    if (events.type != Value::Type::list) events.reject("a list of events");
    for (const Value& event : events.items) event.place.blame([&] { add_event(event); });
    return std::move(trace_);
  }

 private:
  void add_event(const Value& event) {
    const auto member = [&](std::string_view key) -> const std::string& {
      const Value* found = event.find(key);
      if (found == nullptr) throw InputError(fmt::format("the key '{}' is missing", key));
      return found->text;
    };
    const auto days = parse_finite(member("event_time"));
    if (!days) throw InputError("event_time is not a number of days");
    const Time time = instant(*days * 86400);
    const std::size_t node = position(member("node_id"));
    std::deque<std::size_t>& open = open_[node];
    if (position_of("event_type", member("event_type"), {"fault_start", "fault_end"}) == 0) {
      open.push_back(trace_.outages.size());
      trace_.outages.push_back({node, time, never});
    } else if (open.empty() || time < trace_.outages[open.front()].start) {
      trace_.skipped.add("an end with no start", event.place.line);
    } else {
      trace_.outages[open.front()].end = time;
      open.pop_front();
    }
  }

  Time instant(double seconds) {
    if (seconds < 0 || seconds > max_trace_seconds) {
      throw InputError("times count from the start of the trace, up to 1e9 seconds");
    }
    trace_.length = std::max(trace_.length, from_seconds(seconds));
    return from_seconds(seconds);
  }

  std::size_t position(const std::string& name) {
    const auto [known, added] = positions_.emplace(name, trace_.nodes.size());
    if (added) trace_.nodes.push_back(name);
    return known->second;
  }

  OutageTrace trace_;
  std::map<std::string, std::size_t> positions_;
  std::map<std::size_t, std::deque<std::size_t>> open_;  // by node: its outages that have not ended
};

}  // namespace

OutageTrace read_outage_trace(const std::filesystem::path& path) {
  OutageCollector collector;
  const bool json = equal_ignoring_case(path.extension().string(), ".json");
  OutageTrace trace = json ? collector.from_events(path) : collector.from_table(path);
  if (trace.outages.empty()) Place{.file = path.string()}.fail("there is no outage in it");
  return trace;
}

}  // namespace launchsim

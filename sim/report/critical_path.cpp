#include "sim/report/critical_path.h"

#include <algorithm>
#include <map>

#include <nlohmann/json.hpp>

#include "sim/report/event_graph.h"

namespace launchsim {
namespace {

enum class PathPart : std::uint8_t { network, command_cpu, daemon_cpu, rank_cpu, timer, sleep };

class CriticalPath final : public Section {
 public:
  explicit CriticalPath(const Scenario& scenario)
      : scenario_(scenario), spans_(scenario.plan().commands.size()), unfinished_(spans_.size()) {}

  void observe(const Event& event) override {
    if (unfinished_ == 0 || events_.size() == max_path_events) return;
    const bool typed = event.process != nullptr && is_typed_command(*event.process);
    if (events_.empty() && !typed) return;
    if (events_.empty()) first_id_ = event.id;
    const auto index = static_cast<Index>(events_.size());
    keep(event);
    if (!typed) return;
    Span& span = spans_[index_of(event.process->command) - 1];
    if (std::holds_alternative<fact::Started>(event.fact)) span.start = index;
    if (!std::holds_alternative<fact::Exited>(event.fact)) return;
    span.end = index;
    --unfinished_;
  }

  void write(Json& result, Time /*end*/) const override {
    for (std::size_t at = 0; at < spans_.size(); ++at) {
      Json& path = result["commands"][scenario_.plan().commands[at].name]["critical_path"];
      if (spans_[at].end != GraphEvent::none) path = describe(stretches_of(spans_[at]));
    }
  }

 private:
  using Index = GraphEvent::Index;

  struct Span {
    Index start = GraphEvent::none;
    Index end = GraphEvent::none;
  };
  struct Actor {
    std::string_view name;
    HostId host{};
    Role role = Role::helper;
    Index latest = GraphEvent::none;
  };
  struct Stretch {
    Time from;
    Time to;
    PathPart part;
    std::uint32_t process;
    std::uint16_t label;
  };

  std::uint16_t label_of(std::string_view text) {
    if (const auto known = labels_.find(text); known != labels_.end()) return known->second;
    if (label_texts_.size() > UINT16_MAX) return 0;
    label_texts_.emplace_back(text);
    return labels_[std::string(text)] = static_cast<std::uint16_t>(label_texts_.size() - 1);
  }

  void keep(const Event& event) {
    GraphEvent kept{event.time, 0s,
                    event.cause >= first_id_ ? static_cast<Index>(event.cause - first_id_) : GraphEvent::none,
                    GraphEvent::none};
    if (const auto* received = std::get_if<fact::Received>(&event.fact)) {
      kept.kind = GraphEvent::Kind::arrival;
      kept.label = label_of(received->message);
    } else if (const auto* fired = std::get_if<fact::TimerFired>(&event.fact)) {
      kept.kind = GraphEvent::Kind::timer;
      kept.label = label_of(fired->timer);
    } else if (std::holds_alternative<fact::Disconnected>(event.fact)) {
      kept.kind = GraphEvent::Kind::arrival;
    } else if (event.process == nullptr) {
      kept.kind = GraphEvent::Kind::timer;
    }
    if (const ProcessInfo* process = event.process) {
      kept.process = static_cast<std::uint32_t>(process->id);
      kept.cpu = process->cpu_time;
      if (kept.process >= actors_.size()) actors_.resize(kept.process + 1);
      const Index latest = actors_[kept.process].latest;
      if (latest != GraphEvent::none && kept.time - events_[latest].time == kept.cpu - events_[latest].cpu)
        kept.previous = latest;
      actors_[kept.process] = {process->name, process->host, process->role, static_cast<Index>(events_.size())};
    }
    events_.push_back(kept);
  }

  PathPart cpu_of(std::uint32_t process) const {
    const Role role = actors_[process].role;
    return role == Role::command ? PathPart::command_cpu
           : role == Role::rank  ? PathPart::rank_cpu
                                 : PathPart::daemon_cpu;
  }

  std::vector<Stretch> stretches_of(const Span& span) const {
    std::vector<Stretch> stretches;
    Time reached = events_[span.start].time;
    const auto extend = [&](Time to, PathPart part, std::uint32_t process, std::uint16_t label) {
      if (to <= reached) return;
      Stretch* last = stretches.empty() ? nullptr : &stretches.back();
      if (last != nullptr && last->part == part && last->process == process && last->label == label) {
        last->to = to;
      } else {
        stretches.push_back({reached, to, part, process, label});
      }
      reached = to;
    };
    const std::vector<Index> chain = tightest_chain(events_, span.start, span.end);
    for (std::size_t at = chain.size(); at-- > 0;) {
      const GraphEvent& event = events_[chain[at]];
      const Index earlier = at + 1 < chain.size() ? chain[at + 1] : GraphEvent::none;
      if (earlier != GraphEvent::none && earlier == event.previous) {
        extend(event.time, cpu_of(event.process), event.process, 0);
      } else if (earlier == GraphEvent::none || event.kind == GraphEvent::Kind::timer) {
        const bool rank = actors_[event.process].role == Role::rank;
        extend(event.time, rank ? PathPart::sleep : PathPart::timer, event.process, event.label);
      } else if (event.kind == GraphEvent::Kind::arrival) {
        extend(event.time, PathPart::network, event.process, event.label);
      } else if (const GraphEvent& cause = events_[earlier]; cause.process != event.process) {
        extend(event.time, cpu_of(cause.process), cause.process, 0);
      } else {
        // A process waits without an event only for a connection to stand.
        extend(event.time - (event.cpu - cause.cpu), PathPart::network, event.process, 0);
        extend(event.time, cpu_of(event.process), event.process, 0);
      }
    }
    return stretches;
  }

  Json describe(std::vector<Stretch> stretches) const {
    std::array<Duration, path_parts.size()> totals{};
    for (const Stretch& stretch : stretches) totals[index_of(stretch.part)] += stretch.to - stretch.from;
    Json path;
    for (std::size_t part = 0; part < totals.size(); ++part)
      path["split_s"][std::string(path_parts[part])] = to_seconds(totals[part]);
    constexpr std::size_t most_listed = 200;
    std::ranges::stable_sort(stretches, {}, [](const Stretch& stretch) { return stretch.from - stretch.to; });
    stretches.resize(std::min(stretches.size(), most_listed));
    std::ranges::sort(stretches, {}, &Stretch::from);
    Json& segments = path["segments"] = Json::array();
    for (const Stretch& stretch : stretches) {
      const Actor& actor = actors_[stretch.process];
      segments.push_back({{"from_s", to_seconds(stretch.from)},
                          {"to_s", to_seconds(stretch.to)},
                          {"part", path_parts[index_of(stretch.part)]},
                          {"process", actor.name},
                          {"host", stretch.process == 0 ? "" : scenario_.hosts()[actor.host].name},
                          {"what", label_texts_[stretch.label]}});
    }
    return path;
  }

  const Scenario& scenario_;
  std::vector<Span> spans_;  // by command
  std::size_t unfinished_;
  EventId first_id_ = 0;
  std::deque<GraphEvent> events_;
  std::vector<Actor> actors_;  // by process
  std::map<std::string, std::uint16_t, std::less<>> labels_;
  std::vector<std::string> label_texts_{""};
};

}  // namespace

std::unique_ptr<Section> make_critical_path(const Scenario& scenario) {
  return std::make_unique<CriticalPath>(scenario);
}

}  // namespace launchsim

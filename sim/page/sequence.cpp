#include "sim/page/sequence.h"

#include <algorithm>

#include <nlohmann/json.hpp>

namespace launchsim::page {
namespace {

using Kind = LoggedEvent::Kind;

constexpr std::size_t most_arrows = 70;
constexpr std::size_t arrows_before_failure = 10;

// Messages of one name between the same lanes, until something notable has happened and a second has passed.
struct Arrow {
  std::uint32_t from;
  std::uint32_t to;
  EventId first;
  EventId last;
  bool arrived;
  std::size_t count = 0;
};

std::vector<bool> arrivals_of(const EventLog& log) {
  std::vector<bool> arrived(log.last() + 1);
  for (EventId id = 1; id <= log.last(); ++id) {
    if (log[id].kind == Kind::receive) arrived[log[id].cause] = true;
  }
  return arrived;
}

std::deque<Arrow> arrows_around(const EventLog& log, const Lanes& lanes, Time end, EventId focus, std::size_t before) {
  const std::vector<bool> arrived = arrivals_of(log);
  std::deque<Arrow> arrows;
  EventId last_milestone = 0;
  for (EventId id = 1; id <= log.last(); ++id) {
    const LoggedEvent& event = log[id];
    if (event.kind == Kind::milestone || event.kind == Kind::failure) last_milestone = id;
    if ((event.kind != Kind::send && event.kind != Kind::broken_connection) || event.time > end) continue;
    const Arrow own{lanes.lane_of(log.process_of(event).host), lanes.lane_of(event.peer), id, id, arrived[id]};
    auto arrow = std::ranges::find_if(arrows, [&](const Arrow& other) {
      const LoggedEvent& last = log[other.last];
      return other.from == own.from && other.to == own.to && other.arrived == own.arrived &&
             last.words == event.words && (other.first > focus || id < focus) &&
             (last_milestone < other.last || event.time - last.time < 1s);
    });
    if (arrow == arrows.end()) {
      if (id < focus && arrows.size() == before) arrows.pop_front();
      if (arrows.size() == most_arrows) break;
      arrow = arrows.insert(arrows.end(), own);
    }
    arrow->last = id;
    ++arrow->count;
  }
  return arrows;
}

}  // namespace

Json describe_sequence(const EventLog& log, const Lanes& lanes, Time end, bool hung, std::vector<EventId>& shown) {
  EventId failure = 1;
  while (failure <= log.last() && log[failure].kind != Kind::failure) ++failure;
  const bool failed = failure <= log.last();
  Json arrows = Json::array();
  for (const Arrow& arrow :
       arrows_around(log, lanes, end, failed || hung ? failure : 0, failed ? arrows_before_failure : most_arrows)) {
    const LoggedEvent& first = log[arrow.first];
    shown.push_back(arrow.first);
    arrows.push_back({{"from", lanes.title_of(arrow.from)},
                      {"to", lanes.title_of(arrow.to)},
                      {"sender", log.process_of(first).name.substr(0, 60)},
                      {"text", log.words_of(first)},
                      {"at", to_seconds(first.time)},
                      {"arrived", arrow.arrived},
                      {"count", arrow.count},
                      {"event", arrow.first}});
  }
  return {{"around", failed ? "the first failure" : hung ? "the hang" : "the start"}, {"arrows", std::move(arrows)}};
}

}  // namespace launchsim::page

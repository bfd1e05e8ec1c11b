#include "sim/page/lanes.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/checks/process_group.h"

namespace launchsim::page {
namespace {

using Alike = std::vector<const Track*>;

// A launch reaches a large machine's nodes over seconds, but with no pause as long as this.
constexpr Duration parting_gap = 500ms;

std::vector<Alike> parted_at_gaps(std::vector<Alike> groups, std::size_t change) {
  const auto time_of = [change](const Track* track) { return track->changes[change].time; };
  std::vector<Alike> parts;
  for (Alike& group : groups) {
    std::ranges::stable_sort(group, {}, time_of);
    for (std::size_t at = 0; at < group.size(); ++at) {
      if (at == 0 || time_of(group[at]) - time_of(group[at - 1]) > parting_gap) parts.emplace_back();
      parts.back().push_back(group[at]);
    }
  }
  return parts;
}

// In the order in which they began.
std::vector<Alike> behaviours_of(const Tracks& tracks) {
  std::map<std::vector<Label>, Alike> by_states;
  for (const Track& track : tracks.all()) {
    if (track.changes.empty()) continue;
    std::vector<Label> states{track.name};
    for (const Change& change : track.changes) states.push_back(change.state);
    by_states[states].push_back(&track);
  }
  std::vector<Alike> behaviours;
  for (auto& [states, alike] : by_states) {
    std::vector<Alike> parts{std::move(alike)};
    for (std::size_t change = states.size() - 1; change-- > 0;) parts = parted_at_gaps(std::move(parts), change);
    std::ranges::move(parts, std::back_inserter(behaviours));
  }
  std::ranges::sort(behaviours, {}, [](const Alike& alike) {
    return std::pair(alike.front()->changes.front().time, alike.front()->changes.front().event);
  });
  return behaviours;
}

}  // namespace

Lanes::Lanes(const Tracks& tracks, const Hosts& hosts)
    : labels_(tracks.labels()), hosts_(hosts), lane_of_(hosts.cluster().hosts.size()) {
  const std::vector<Alike> behaviours = behaviours_of(tracks);
  std::vector<std::vector<std::uint32_t>> shown_by(lane_of_.size());
  std::vector<Time> first_trouble(lane_of_.size(), never);
  for (std::uint32_t behaviour = 0; behaviour < behaviours.size(); ++behaviour) {
    for (const Track* track : behaviours[behaviour]) {
      std::vector<std::uint32_t>& shown = shown_by[index_of(track->host)];
      if (shown.empty() || shown.back() != behaviour) shown.push_back(behaviour);
      const Change& last = track->changes.back();
      Time& trouble = first_trouble[index_of(track->host)];
      if (last.tone == Tone::failed || last.tone == Tone::stopped) trouble = std::min(trouble, last.time);
    }
  }
  std::map<std::vector<std::uint32_t>, std::vector<HostId>> alike_hosts;
  for (std::size_t host = 0; host < shown_by.size(); ++host) {
    alike_hosts[shown_by[host]].push_back(static_cast<HostId>(host));
  }
  for (auto& [shown, members] : alike_hosts) lanes_.push_back({std::move(members)});
  // Controllers and login hosts are numbered after the nodes.
  std::ranges::sort(lanes_, {}, [&](const Lane& lane) {
    const bool node = std::ranges::binary_search(hosts.nodes(), lane.hosts.front());
    return std::tuple(node, lane.hosts.size(), first_trouble[index_of(lane.hosts.front())], lane.hosts.front());
  });
  for (std::uint32_t lane = 0; lane < lanes_.size(); ++lane) {
    for (const HostId host : lanes_[lane].hosts) lane_of_[index_of(host)] = lane;
  }
  for (const Alike& behaviour : behaviours) {
    std::map<std::uint32_t, Row> rows;
    for (const Track* track : behaviour) rows[lane_of(track->host)].push_back(track);
    for (auto& [lane, row] : rows) lanes_[lane].rows.push_back(std::move(row));
  }
}

std::string Lanes::title_of(std::uint32_t lane) const { return describe_hosts(hosts_, lanes_[lane].hosts); }

Json Lanes::describe(const Row& row, std::vector<EventId>& shown) const {
  constexpr std::size_t most_changes = 24;
  constexpr std::array tones{"plain", "stopped", "ended", "failed"};
  const Track& first = *row.front();
  std::vector<Rank> ranks;
  for (const Track* track : row) {
    if (track->rank) ranks.push_back(*track->rank);
  }
  Json changes = Json::array();
  for (std::size_t at = 0; at < std::min(first.changes.size(), most_changes); ++at) {
    const auto [earliest, latest] =
        std::ranges::minmax(row, {}, [at](const Track* track) { return track->changes[at].time; });
    const Change& change = latest->changes[at];
    shown.push_back(change.event);
    changes.push_back({{"first", to_seconds(earliest->changes[at].time)},
                       {"last", to_seconds(change.time)},
                       {"state", labels_[change.state]},
                       {"tone", tones.at(index_of(change.tone))},
                       {"event", change.event}});
  }
  Json described{{"name", labels_[first.name]}, {"count", row.size()}, {"changes", std::move(changes)}};
  if (!ranks.empty()) described["ranks"] = describe_ranks(std::move(ranks));
  if (const auto forgotten = row.back()->forgotten_at()) described["until"] = to_seconds(*forgotten);
  if (first.changes.size() > most_changes) described["until"] = to_seconds(first.changes[most_changes].time);
  return described;
}

Json Lanes::describe(std::vector<EventId>& shown) const {
  constexpr std::size_t most_lanes = 40;
  constexpr std::size_t most_rows = 24;
  Json lanes = Json::array();
  for (std::uint32_t at = 0; at < lanes_.size(); ++at) {
    // The oddest lanes, and the most common one to compare them with.
    if (at + 1 >= most_lanes && at + 1 != lanes_.size()) continue;
    const Lane& lane = lanes_[at];
    Json rows = Json::array();
    for (const Row& row : std::span(lane.rows).first(std::min(lane.rows.size(), most_rows))) {
      rows.push_back(describe(row, shown));
    }
    lanes.push_back({{"title", title_of(at)},
                     {"hosts", lane.hosts.size()},
                     {"rows_omitted", lane.rows.size() - rows.size()},
                     {"rows", std::move(rows)}});
  }
  return {{"omitted", lanes_.size() - lanes.size()}, {"shown", std::move(lanes)}};
}

}  // namespace launchsim::page

#include "sim/report/event_graph.h"

#include <algorithm>
#include <unordered_map>

#include <boost/graph/adjacency_list.hpp>
#include <boost/graph/dag_shortest_paths.hpp>

namespace launchsim {

// An edge weighs nothing if the later event came as soon as the earlier one allowed, and otherwise the time between
// them. The critical path is the lightest way back.
std::vector<GraphEvent::Index> tightest_chain(const std::deque<GraphEvent>& events, GraphEvent::Index start,
                                              GraphEvent::Index end) {
  using Index = GraphEvent::Index;
  using Graph = boost::adjacency_list<boost::vecS, boost::vecS, boost::directedS, boost::no_property,
                                      boost::property<boost::edge_weight_t, std::int64_t>>;
  constexpr std::size_t origin = 0;
  constexpr std::size_t last = 1;
  Graph graph(2);
  std::vector<Index> event_of{GraphEvent::none, end};
  std::unordered_map<Index, std::size_t> vertex_of{{GraphEvent::none, origin}, {end, last}};
  const auto link = [&](std::size_t from, Index to, Duration slack) {
    const auto [known, added] = vertex_of.emplace(to, event_of.size());
    if (added) event_of.push_back(to);
    boost::add_edge(from, known->second, slack.count(), graph);
  };
  for (std::size_t vertex = last; vertex < event_of.size(); ++vertex) {
    const GraphEvent& event = events[event_of[vertex]];
    if (event_of[vertex] <= start) {
      link(vertex, GraphEvent::none, 0s);
      continue;
    }
    const Duration since_cause = event.cause == GraphEvent::none ? event.time : event.time - events[event.cause].time;
    const bool queued = event.previous != GraphEvent::none && since_cause > 0s;
    if (queued) link(vertex, event.previous, 0s);
    link(vertex, event.cause, queued ? since_cause : 0s);
  }

  std::vector<std::size_t> later(event_of.size());
  std::vector<std::int64_t> slack(event_of.size());
  boost::dag_shortest_paths(graph, last, boost::predecessor_map(later.data()).distance_map(slack.data()));
  std::vector<Index> chain;
  for (std::size_t vertex = origin; vertex != last; vertex = later[vertex]) chain.push_back(event_of[later[vertex]]);
  std::ranges::reverse(chain);
  return chain;
}

}  // namespace launchsim

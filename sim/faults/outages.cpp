#include "sim/faults/outages.h"

#include <algorithm>
#include <numeric>
#include <tuple>

#include <fmt/core.h>

namespace launchsim::faults {
namespace {

void limit_outages(std::size_t count) {
  if (count > max_outages) throw InputError(fmt::format("node_failures would make more than {} outages", max_outages));
}

std::vector<std::size_t> shuffled(std::size_t count, RandomStream& random) {
  std::vector<std::size_t> order(count);
  std::iota(order.begin(), order.end(), 0);
  for (std::size_t rest = count; rest > 1; --rest) std::swap(order[rest - 1], order[random.below(rest)]);
  return order;
}

}  // namespace

std::vector<Outage> scale_trace(const OutageTrace& trace, std::size_t population, std::size_t hosts, Duration window,
                                std::uint64_t seed) {
  const Duration period = std::max<Duration>(trace.length, 1s);
  std::vector<Outage> outages;
  for (std::size_t first = 0; first < hosts; first += population) {
    RandomStream random(seed, fmt::format("trace block {}", first / population));
    const Duration shift = scaled(period, random.next());
    const std::vector<std::size_t> places = shuffled(population, random);
    for (const Outage& outage : trace.outages) {
      const std::size_t host = first + places[outage.node];
      if (host >= hosts) continue;
      const Duration length = std::min(outage.end, period) - outage.start;
      for (Time start = outage.start - shift; start < window; start += period) {
        if (start + length >= 0s) outages.push_back({host, std::max<Time>(start, 0s), start + length});
        limit_outages(outages.size());
      }
    }
  }
  return outages;
}

void draw_outages(std::span<const std::size_t> group, const RandomVariable& time_to_failure,
                  const RandomVariable& repair, Duration window, RandomStream random, std::vector<Outage>& into) {
  for (Time start = time_to_failure.duration(random.next()); start < window;) {
    const Time end = start + repair.duration(random.next());
    for (const std::size_t host : group) into.push_back({host, start, end});
    limit_outages(into.size());
    start = end + time_to_failure.duration(random.next());
  }
}

std::vector<Outage> merge_outages(std::vector<Outage> outages) {
  std::ranges::sort(outages, {}, [](const Outage& outage) { return std::tuple(outage.node, outage.start); });
  std::vector<Outage> merged;
  for (const Outage& outage : outages) {
    if (!merged.empty() && merged.back().node == outage.node && outage.start <= merged.back().end) {
      merged.back().end = std::max(merged.back().end, outage.end);
    } else {
      merged.push_back(outage);
    }
  }
  std::ranges::stable_sort(merged, {}, &Outage::start);
  return merged;
}

}  // namespace launchsim::faults

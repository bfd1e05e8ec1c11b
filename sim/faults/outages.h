// When each host is down, from a trace or from distributions. Outage::node is a position in the hosts given.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "sim/formats/distribution.h"
#include "sim/formats/outage_trace.h"
#include "sim/world/random.h"

namespace launchsim::faults {

inline constexpr std::size_t max_outages = 2'000'000;

// Hosts are taken in blocks of `population`. Each block replays the whole trace, wrapped round, from a random instant
// and with its nodes in a random order, so that failures which came together still do. Outages under way at that
// instant start at 0.
std::vector<Outage> scale_trace(const OutageTrace& trace, std::size_t population, std::size_t hosts, Duration window,
                                std::uint64_t seed);

// Adds the outages of hosts that fail and are repaired together.
void draw_outages(std::span<const std::size_t> group, const RandomVariable& time_to_failure,
                  const RandomVariable& repair, Duration window, RandomStream random, std::vector<Outage>& into);

// Joins a host's outages that overlap, and orders all by their start.
std::vector<Outage> merge_outages(std::vector<Outage> outages);

}  // namespace launchsim::faults

#include "sim/world/fabric.h"

namespace launchsim {

bool Fabric::reachable(HostId from, HostId to) const {
  const Link& a = link(from);
  const Link& b = link(to);
  return a.powered && b.powered && (from == to || (!a.cut && !b.cut && !crosses_cut_switch(from, to)));
}

void Fabric::set_switch_cut(SwitchId id, bool cut) {
  if (cut) {
    cut_switches_.insert(id);
  } else {
    cut_switches_.erase(id);
  }
}

bool Fabric::behind(HostId host, SwitchId id) const {
  SwitchId above = network_.switch_of(host);
  while (above != no_switch && above != id) above = network_.switches[above].parent;
  return above == id;
}

// A route climbs from each end to the first switch that the other end is behind.
bool Fabric::crosses_cut_switch(HostId from, HostId to) const {
  if (cut_switches_.empty()) return false;
  for (const auto& [start, goal] : {std::pair(from, to), std::pair(to, from)}) {
    for (SwitchId at = network_.switch_of(start); at != no_switch; at = network_.switches[at].parent) {
      if (cut_switches_.contains(at)) return true;
      if (behind(goal, at)) break;
    }
  }
  return false;
}

Route Fabric::route(HostId from, HostId to) {
  constexpr Route loopback{10us, 5e9};  // assumed
  return from == to ? loopback : backend_.route(from, to);
}

void Fabric::blame(HostId host) {
  if (link(host).last_fault != 0) timeline_.lineage.origin = link(host).last_fault;
}

void Fabric::carry(HostId from, HostId to, const Route& route, Bytes size, Callback arrive) {
  const bool uncontended = size == 0 || from == to;
  if (uncontended || size <= small_message_) {
    took_shortcut_ |= !uncontended;
    return timeline_.chore(to, timeline_.now + route.transit(size), std::move(arrive));
  }
  // The sender's clock may be ahead of the network's, so the transfer starts in a turn of its own.
  timeline_.chore(from, timeline_.now, [this, from, to, size, arrive = std::move(arrive)]() mutable {
    transfers_.emplace(++last_transfer_, Transfer{to, timeline_.lineage, std::move(arrive)});
    if (!timeline_.lineage.idle) ++active_transfers_;
    backend_.start_transfer(last_transfer_, from, to, size, timeline_.now);
  });
}

void Fabric::transfer_ended(std::uint64_t transfer, Time at) {
  auto ended = transfers_.extract(transfer);
  Transfer& done = ended.mapped();
  if (!done.lineage.idle) --active_transfers_;
  timeline_.post(done.to, at, {input::Chore{std::move(done.arrive)}, done.lineage});
}

}  // namespace launchsim

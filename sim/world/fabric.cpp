#include "sim/world/fabric.h"

namespace launchsim {

bool Fabric::reachable(HostId from, HostId to) const {
  const Link& a = link(from);
  const Link& b = link(to);
  return a.powered && b.powered && (from == to || (!a.cut && !b.cut));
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
    const Duration transit = route.latency + from_seconds(static_cast<double>(size) / route.bandwidth);
    return timeline_.chore(to, timeline_.now + transit, std::move(arrive));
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

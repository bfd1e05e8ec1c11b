#include "sim/world/fabric.h"

#include <algorithm>

namespace launchsim {

bool Fabric::reachable(HostId from, HostId to) const {
  const Link& a = link(from);
  const Link& b = link(to);
  if (!a.powered || !b.powered) return false;
  return from == to || (!a.cut && !b.cut && !crosses_cut_switch(from, to) && blocker(from, to) == nullptr);
}

void Fabric::add(std::shared_ptr<Interference> interference) {
  interferences_.push_back({std::move(interference), timeline_.lineage.origin});
}

void Fabric::remove(const Interference& interference) {
  std::erase_if(interferences_, [&](const Standing& each) { return each.interference.get() == &interference; });
}

bool Fabric::only_split() const {
  return std::ranges::all_of(interferences_, [](const Standing& each) { return each.interference->is_split(); });
}

Duration Fabric::longest_period() const {
  Duration longest{};
  for (const Standing& each : interferences_) longest = std::max(longest, each.interference->period());
  return longest;
}

const Fabric::Standing* Fabric::blocker(HostId from, HostId to) const {
  for (const Standing& each : interferences_) {
    if (each.interference->blocks() && each.interference->covers(from, to)) return &each;
  }
  return nullptr;
}

bool Fabric::any_agrees(const Frame& frame, bool (Interference::*question)(const Frame&)) {
  return frame.from != frame.to && std::ranges::any_of(interferences_, [&](const Standing& each) {
           return each.interference->covers(frame.from, frame.to) && (*each.interference.*question)(frame);
         });
}

Duration Fabric::total_delay(const Frame& frame) {
  Duration total{};
  for (const Standing& each : interferences_) {
    if (frame.from == frame.to || !each.interference->covers(frame.from, frame.to)) continue;
    total = std::min(total + each.interference->delays(frame), never);
  }
  return total;
}

void Fabric::set_switch_cut(SwitchId id, bool cut) {
  if (cut) {
    cut_switches_.insert(id);
  } else {
    cut_switches_.erase(id);
  }
}

// A route climbs from each end to the first switch that the other end is behind.
bool Fabric::crosses_cut_switch(HostId from, HostId to) const {
  if (cut_switches_.empty()) return false;
  for (const auto& [start, goal] : {std::pair(from, to), std::pair(to, from)}) {
    for (SwitchId at = network_.switch_of(start); at != no_switch; at = network_.switches[at].parent) {
      if (cut_switches_.contains(at)) return true;
      if (network_.behind(goal, at)) break;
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

void Fabric::blame_path(HostId near, HostId far) {
  const Standing* block = near == far ? nullptr : blocker(near, far);
  if (block == nullptr && near != far) block = blocker(far, near);
  if (block == nullptr) return blame(link(near).cut ? near : far);
  timeline_.lineage.origin = block->fault;
}

void Fabric::carry(const Frame& frame, const Route& route, Callback arrive) {
  const HostId from = frame.from;
  const HostId to = frame.to;
  const Bytes size = frame.message != nullptr ? std::max<Bytes>(frame.message->size(), 1) : 0;
  const Time leaves = timeline_.now + delay_of(frame);
  const bool uncontended = size == 0 || from == to;
  if (uncontended || size <= shortcuts_.small_message) {
    took_shortcut_ |= !uncontended;
    return timeline_.chore(to, leaves + route.transit(size), std::move(arrive));
  }
  // The sender's clock may be ahead of the network's, so the transfer starts in a turn of its own.
  timeline_.chore(from, leaves, [this, from, to, size, arrive = std::move(arrive)]() mutable {
    transfers_.emplace(++last_transfer_, Transfer{from, to, size, timeline_.lineage, std::move(arrive)});
    if (!timeline_.lineage.idle) ++active_transfers_;
    Sender& sender = senders_[from];
    if (sender.flows > 0 && flows_ >= shortcuts_.most_flows) {
      queued_transfers_ = true;
      return sender.queue.push_back(last_transfer_);
    }
    ++sender.flows;
    ++flows_;
    start_flow(last_transfer_);
  });
}

void Fabric::start_flow(std::uint64_t transfer) {
  const Transfer& flow = transfers_.at(transfer);
  backend_.start_transfer(transfer, flow.from, flow.to, flow.size, timeline_.now);
}

void Fabric::transfer_ended(std::uint64_t transfer, Time at) {
  auto ended = transfers_.extract(transfer);
  Transfer& done = ended.mapped();
  if (!done.lineage.idle) --active_transfers_;
  timeline_.post(done.to, at, input::Chore{std::move(done.arrive)}, done.lineage);

  Sender& sender = senders_[done.from];
  if (sender.queue.empty()) {
    --sender.flows;
    --flows_;
    return;
  }
  const std::uint64_t next = sender.queue.front();
  sender.queue.pop_front();
  timeline_.post(done.from, at, input::Chore{[this, next] { start_flow(next); }}, transfers_.at(next).lineage);
}

}  // namespace launchsim

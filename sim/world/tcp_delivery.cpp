// Ordering, retransmission and keepalive.
#include <algorithm>

#include "sim/world/tcp.h"

namespace launchsim {
namespace {

constexpr Duration least_retransmission_timeout = 200ms;  // TCP_RTO_MIN
constexpr Duration most_retransmission_timeout = 120s;    // TCP_RTO_MAX
constexpr int orphan_retries = 8;                         // what tcp_orphan_retries=0 means

Duration retransmission_timeout(int attempt) {
  constexpr int doublings_to_most = 10;
  return std::min(least_retransmission_timeout * (1 << std::min(attempt, doublings_to_most)),
                  most_retransmission_timeout);
}

}  // namespace

void Tcp::queue(const Side& side, Segment::Kind kind, Message message, const Lineage& lineage) {
  End& end = side.near();
  if (end.broken || !exists(end)) return;
  Segment segment{kind, end.next_sequence++, std::move(message), lineage};
  if (end.holding) return end.held.push_back(std::move(segment));
  transmit(side, std::move(segment));
}

void Tcp::transmit(const Side& side, Segment segment) {
  const Frame frame{side.near().host, side.far().host, segment.message.get()};
  if (!fabric_.reachable(frame.from, frame.to) || fabric_.loses(frame)) return lose(side, std::move(segment));
  const Lineage trunk = std::exchange(timeline_.lineage, segment.lineage);
  fabric_.carry(frame, side.connection->route,
                [this, side, segment = std::move(segment)]() mutable { arrive(side, std::move(segment)); });
  timeline_.lineage = trunk;
}

void Tcp::flush(const Side& side) {
  side.near().holding = false;
  for (Segment& segment : std::exchange(side.near().held, {})) transmit(side, std::move(segment));
}

void Tcp::arrive(const Side& sender, Segment segment) {
  if (!exists(sender.near())) return;
  End& end = sender.far();
  if (!fabric_.reachable(sender.near().host, end.host)) return lose(sender, std::move(segment));
  if (fabric_.interfered() && !fabric_.reachable(end.host, sender.near().host)) {
    // It has arrived, but no answer gets back, so the sender holds the rest and retransmits.
    if (!std::exchange(sender.near().holding, true)) retransmit_later(sender, 0);
    if (end.socket == Socket::none || end.broken) return;
  }
  sender.near().losses = 0;
  if (end.socket == Socket::none || end.broken) {
    // If the peer closed in good order, what it sent before that is still on its way, and is not overtaken.
    const bool orderly = exists(end) && !end.broken && sender.near().expected < end.next_sequence;
    if (segment.kind != Segment::Kind::data || orderly) return;
    return timeline_.chore(sender.near().host, timeline_.now + sender.connection->route.latency,
                           [this, sender] { fail(sender, SocketError::reset); });
  }

  end.last_heard = sender.near().last_heard = timeline_.now;
  if (segment.sequence != end.expected) {
    // Sorted with the next one last. Late arrivals are mostly in order, so this stays cheap.
    const auto place = std::ranges::upper_bound(end.early, segment.sequence, std::greater{}, &Segment::sequence);
    end.early.insert(place, std::move(segment));
    return;
  }
  const Side receiver = sender.opposite();
  accept(receiver, std::move(segment));
  for (; !end.early.empty() && end.early.back().sequence == end.expected; end.early.pop_back()) {
    accept(receiver, std::move(end.early.back()));
  }
}

void Tcp::accept(const Side& receiver, Segment segment) {
  End& end = receiver.near();
  ++end.expected;
  timeline_.lineage = segment.lineage;
  switch (segment.kind) {
    case Segment::Kind::data:
      ++end.unread;
      return notify(end, input::Received{end.socket, std::move(segment.message)});
    case Segment::Kind::finish:
      return notify(end, input::Closed{end.socket, SocketError::closed});
    case Segment::Kind::reset:
      return notify(end, input::Closed{end.socket, SocketError::reset});
  }
}

void Tcp::lose(const Side& side, Segment segment) {
  End& end = side.near();
  if (end.broken) return;
  end.held.push_back(std::move(segment));
  if (!std::exchange(end.holding, true)) retransmit_later(side, end.losses);
}

void Tcp::retransmit_later(const Side& side, int attempt) {
  timeline_.chore(side.near().host, timeline_.now + retransmission_timeout(attempt), [this, side, attempt] {
    End& end = side.near();
    if (end.broken || !exists(end)) return;
    if (attempt >= (end.socket == Socket::none ? std::min(orphan_retries, retries_) : retries_)) {
      return fail(side, SocketError::timed_out);
    }
    if (!reachable(side)) return retransmit_later(side, attempt + 1);
    end.losses = static_cast<std::uint8_t>(std::min(attempt + 1, UINT8_MAX));
    flush(side);
  });
}

void Tcp::keep_alive(Socket socket, KeepAlive settings) {
  const Side* side = find(socket);
  if (side == nullptr) return;
  side->near().keep_alive = settings;
  kept_alive_[side->near().host].push_back(socket);
  kept_alive_[side->far().host].push_back(socket);
  if (!reachable(*side)) watch(*side);
}

void Tcp::watch_connections_of(HostId host) {
  auto& sockets = kept_alive_[host];
  std::erase_if(sockets, [this](Socket socket) { return find(socket) == nullptr; });
  for (const Socket socket : sockets) watch(*find(socket));
}

void Tcp::reset_connections(const std::function<bool(HostId, HostId)>& chosen) {
  for (const Descriptor& descriptor : descriptors_) {
    const Side& side = descriptor.side;
    if (!side.connection || side.near().broken || side.far().process == ProcessId::none) continue;
    if (side.near().host == side.far().host || !chosen(side.near().host, side.far().host)) continue;
    fail(side, SocketError::reset);
    fail(side.opposite(), SocketError::reset);
  }
}

// Probes that are answered change nothing, so only those from now on are simulated.
void Tcp::watch(const Side& side) {
  End& end = side.near();
  if (std::exchange(end.probing, true)) return;
  const Duration idle = std::max<Duration>(end.keep_alive->idle, 1s);
  const Time next = end.last_heard + idle * ((timeline_.now - end.last_heard) / idle + 1);
  timeline_.chore(end.host, next, [this, side] { probe(side, 0); });
}

void Tcp::probe(const Side& side, int sent) {
  End& end = side.near();
  end.probing = false;
  // With data unacknowledged the kernel sends no probes, and retransmission decides.
  if (end.socket == Socket::none || end.holding) return;
  if (sent >= end.keep_alive->probes) return fail(side, SocketError::timed_out);
  if (reachable(side) && !loses_round_trip(side)) {
    end.last_heard = timeline_.now;
    if (side.far().socket == Socket::none || side.far().broken) fail(side, SocketError::reset);
    return;
  }
  end.probing = true;
  timeline_.chore(end.host, timeline_.now + end.keep_alive->interval, [this, side, sent] { probe(side, sent + 1); });
}

}  // namespace launchsim

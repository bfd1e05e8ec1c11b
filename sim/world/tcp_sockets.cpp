// Descriptors, listeners and the handshake.
#include <algorithm>

#include "sim/world/tcp.h"

namespace launchsim {
namespace {

constexpr std::uint32_t first_ephemeral_port = 32768;
constexpr Duration address_probe_interval = 1s;  // net.ipv4.neigh.default.retrans_time_ms
constexpr Duration address_resolution = 3060ms;  // three probes, as recorded
constexpr Duration address_lifetime = 30s;       // base_reachable_time_ms
constexpr Duration address_doubt = 5s;           // delay_first_probe_time
constexpr int syn_retries = 6;                   // net.ipv4.tcp_syn_retries

}  // namespace

std::optional<Port> Tcp::listen(const ProcessInfo& process, Port port, SocketHandler& handler) {
  if (port == Port::any) port = Port{first_ephemeral_port + ports_given_[process.host]++};
  if (!listeners_[index_of(process.host)].try_emplace(port, Listener{process.id, &handler}).second) {
    return std::nullopt;
  }
  holdings_of(process.id).ports.push_back(port);
  return port;
}

Socket Tcp::connect(const ProcessInfo& process, Address to, SocketHandler& handler, Duration timeout) {
  const Side side{std::make_shared<Connection>()};
  side.connection->route = fabric_.route(process.host, to.host);
  open(side, process.host, process.id, handler);
  side.near().holding = true;
  side.far().host = to.host;
  send_syn(side, to.port, timeline_.now + timeout);
  return side.near().socket;
}

void Tcp::send_syn(const Side& side, Port port, Time deadline) {
  End& near = side.near();
  const HostId to = side.far().host;
  Time next = timeline_.now + 2 * side.connection->route.latency;
  if (fabric_.interfered()) {
    const bool lost = loses_round_trip(side);
    next = lost ? timeline_.now + 1s * (1 << near.losses++)
                : next + fabric_.delay_of({near.host, to, nullptr}) + fabric_.delay_of({to, near.host, nullptr});
    if (next > deadline || near.losses > syn_retries) {
      return timeline_.chore(near.host, std::min(next, deadline), [this, side] { fail(side, SocketError::timed_out); });
    }
    if (lost) return timeline_.chore(near.host, next, [=, this] { send_syn(side, port, deadline); });
    near.losses = 0;
  }
  timeline_.chore(near.host, next, [=, this] { try_handshake(side, port, deadline, never); });
}

void Tcp::try_handshake(const Side& side, Port port, Time deadline, Time unresolved_at) {
  End& near = side.near();
  const HostId to = side.far().host;
  const bool abandoned = near.socket == Socket::none && std::ranges::none_of(near.held, [](const Segment& segment) {
                           return segment.kind == Segment::Kind::data;
                         });
  if (abandoned || !exists(near)) return;
  if (timeline_.now >= unresolved_at) return fail(side, SocketError::no_route);
  if (unresolved_at != never && timeline_.now >= deadline) return fail(side, SocketError::timed_out);

  if (!reachable(side)) {
    if (unresolved_at == never) unresolved_at = resolution_fails_at(near.host, to);
    const Time next = std::min({timeline_.now + address_probe_interval, deadline, unresolved_at});
    return timeline_.chore(near.host, std::max(next, timeline_.now),
                           [=, this] { try_handshake(side, port, deadline, unresolved_at); });
  }

  const auto listener = listeners_[index_of(to)].find(port);
  if (listener == listeners_[index_of(to)].end()) return fail(side, SocketError::refused);
  confirmed_[key(index_of(near.host), index_of(to))] = timeline_.now;
  open(side.opposite(), to, listener->second.process, *listener->second.handler);
  notify(near, input::Connected{near.socket});
  flush(side);
}

// Connects from one host wait on the same ARP query, and fail together. An address that an earlier connect has
// confirmed is believed for a while first, and until then connects can only time out.
Time Tcp::resolution_fails_at(HostId from, HostId to) {
  Time& fails_at = resolving_[key(index_of(from), index_of(to))];
  if (fails_at > timeline_.now) return fails_at;
  const auto known = confirmed_.extract(key(index_of(from), index_of(to)));
  const Time doubted =
      known ? std::max(known.mapped() + address_lifetime, timeline_.now) + address_doubt : timeline_.now;
  fails_at = doubted + address_resolution;
  return fails_at;
}

void Tcp::send(const ProcessInfo& process, Socket socket, Message message) {
  const Side* side = find(socket);
  if (side == nullptr) return;
  const Lineage sent =
      timeline_.record_branch(&process, fact::Sent{message->name(), side->far().host, message->size()});
  if (fabric_.swallows({process.host, side->far().host, message.get()})) return;
  queue(*side, Segment::Kind::data, std::move(message), sent);
}

void Tcp::close(Socket socket) {
  const Side* found = find(socket);
  if (found == nullptr) return;
  const Side side = *found;
  release(side.near());
  if (side.far().socket == Socket::none && !side.near().holding) return;
  queue(side, side.near().unread > 0 ? Segment::Kind::reset : Segment::Kind::finish, nullptr, timeline_.lineage);
}

std::optional<Tcp::Owner> Tcp::owner(Socket socket) const {
  const Side* side = find(socket);
  if (side == nullptr) return std::nullopt;
  return Owner{side->near().handler, side->far().host};
}

void Tcp::mark_read(Socket socket) { --find(socket)->near().unread; }

void Tcp::process_ended(const ProcessInfo& process) {
  const Holdings& held = holdings_of(process.id);
  for (const Port port : held.ports) listeners_[index_of(process.host)].erase(port);
  while (!held.sockets.empty()) close(held.sockets.back());
  holdings_[index_of(process.id)].reset();
}

Tcp::Holdings& Tcp::holdings_of(ProcessId process) {
  if (holdings_.size() <= index_of(process)) holdings_.resize(index_of(process) + 1);
  std::unique_ptr<Holdings>& held = holdings_[index_of(process)];
  if (!held) held = std::make_unique<Holdings>();
  return *held;
}

const Tcp::Side* Tcp::find(Socket socket) const {
  if (socket == Socket::none) return nullptr;
  const Descriptor& descriptor = descriptors_[static_cast<std::uint32_t>(socket)];
  return descriptor.generation == index_of(socket) >> 32 ? &descriptor.side : nullptr;
}

void Tcp::open(const Side& side, HostId host, ProcessId process, SocketHandler& handler) {
  if (free_descriptors_.empty()) {
    free_descriptors_.push_back(static_cast<std::uint32_t>(descriptors_.size()));
    descriptors_.emplace_back();
  }
  const std::uint32_t index = free_descriptors_.back();
  free_descriptors_.pop_back();

  Descriptor& descriptor = descriptors_[index];
  End& end = side.near();
  end.host = host;
  end.incarnation = fabric_.link(host).incarnation;
  end.process = process;
  end.handler = &handler;
  end.socket = Socket{key(descriptor.generation, index)};
  end.last_heard = timeline_.now;
  auto& sockets = holdings_of(process).sockets;
  descriptor.side = side;
  descriptor.position = static_cast<std::uint32_t>(sockets.size());
  sockets.push_back(end.socket);
}

void Tcp::release(End& end) {
  const auto index = static_cast<std::uint32_t>(end.socket);
  Descriptor& descriptor = descriptors_[index];
  auto& sockets = holdings_of(end.process).sockets;
  descriptors_[static_cast<std::uint32_t>(sockets.back())].position = descriptor.position;
  sockets[descriptor.position] = sockets.back();
  sockets.pop_back();
  end.socket = Socket::none;
  ++descriptor.generation;
  descriptor.side = {};
  free_descriptors_.push_back(index);
}

void Tcp::fail(const Side& side, SocketError error) {
  End& end = side.near();
  if (std::exchange(end.broken, true)) return;
  end.held.clear();
  fabric_.blame_path(end.host, side.far().host);
  notify(end, input::Closed{end.socket, error});
}

bool Tcp::loses_round_trip(const Side& side) {
  return fabric_.loses({side.near().host, side.far().host, nullptr}) ||
         fabric_.loses({side.far().host, side.near().host, nullptr});
}

bool Tcp::reachable(const Side& side) const {
  return fabric_.reachable(side.near().host, side.far().host) && fabric_.reachable(side.far().host, side.near().host);
}

}  // namespace launchsim

#include "models/orte/daemon/router.h"

#include "models/core/errors.h"

namespace launchsim::orte {

Router::Router(Context& os, EventLoop& loop, const Vm& vm, Vpid self, Listener& listener)
    : os_(os), loop_(loop), vm_(vm), self_(self), listener_(listener) {}

Port Router::listen() { return os_.listen(Port::any, *this).value_or(Port::any); }

void Router::connect_lifeline(Vpid peer, Address address) {
  lifeline_ = peer;
  open(peer, address);
}

Socket Router::open(Vpid peer, Address address) {
  const Socket socket = os_.connect(address, *this);
  connections_[socket] = {peer, false};
  socket_to_[peer] = socket;
  os_.send(socket, std::make_shared<Envelope>(self_, peer, peer::Ident{}));
  return socket;
}

void Router::keep_alive(Socket socket) {
  const Parameters& parameters = vm_.parameters();
  if (parameters.keepalive_time == 0) return;
  os_.keep_alive(socket,
                 {std::chrono::seconds(parameters.keepalive_time), std::chrono::seconds(parameters.keepalive_intvl),
                  static_cast<int>(parameters.keepalive_probes)});
}

void Router::send(Vpid destination, Envelope::Body body) {
  const auto envelope = std::make_shared<const Envelope>(self_, destination, std::move(body));
  if (destination == self_) return loop_.run([this, envelope] { listener_.on_envelope(envelope); });
  route(envelope);
}

void Router::route(const EnvelopePtr& envelope) {
  const Vpid destination = envelope->destination;
  if (destination == hnp) return send_to_neighbour(lifeline_, envelope);
  if (!knows_addresses_ && socket_to_.contains(destination)) return send_to_neighbour(destination, envelope);

  const auto child = vm_.tree.child_towards(self_, destination);
  if (!child) return send_to_neighbour(vm_.tree.parent(self_), envelope);
  if (children_.contains(*child)) return send_to_neighbour(*child, envelope);
  // A daemon would hand it to its parent, which hands it back, so it never arrives.
  if (self_ == hnp) fail(destination, ProcState::no_path_to_target);
}

void Router::send_to_neighbour(Vpid peer, const EnvelopePtr& envelope) {
  Socket socket = Socket::none;
  if (const auto known = socket_to_.find(peer); known != socket_to_.end()) {
    socket = known->second;
    if (socket == Socket::none) return fail(peer, ProcState::unable_to_send_msg);
  } else if (const Vm::Member& member = vm_.daemons[peer];
             knows_addresses_ && member.host && member.port != Port::any) {
    socket = open(peer, {*member.host, member.port});
  } else {
    return fail(peer, self_ == hnp ? ProcState::no_path_to_target : ProcState::peer_unknown);
  }
  os_.busy(vm_.costs().message);
  os_.send(socket, envelope);
}

void Router::fail(Vpid peer, ProcState error) {
  loop_.run([=, this] { listener_.on_peer_error(peer, error); });
}

void Router::on_connected(Socket socket) {
  connections_.at(socket).established = true;
  keep_alive(socket);
}

void Router::on_message(Socket socket, const Message& message) {
  if (closed_) return os_.close(socket);
  ensure(message_as<Envelope>(message) != nullptr, "an ORTE daemon got a message of another protocol");
  auto envelope = std::static_pointer_cast<const Envelope>(message);
  if (connections_.try_emplace(socket, Connection{envelope->origin, true}).second) {
    socket_to_.try_emplace(envelope->origin, socket);
    return keep_alive(socket);
  }
  loop_.run([this, envelope = std::move(envelope)] {
    const bool arrived = envelope->destination == self_ || envelope->destination == Envelope::next_hop;
    arrived ? listener_.on_envelope(envelope) : route(envelope);
  });
}

void Router::on_closed(Socket socket, SocketError /*error*/) {
  const auto closed = connections_.extract(socket);
  if (closed.empty()) return;
  loop_.run([this, connection = closed.mapped()] {
    const Vpid peer = connection.peer;
    if (std::exchange(socket_to_[peer], Socket::none) == Socket::none) return;
    if (!connection.established) return listener_.on_peer_error(peer, ProcState::failed_to_connect);
    drop_route(peer);
    listener_.on_peer_error(peer, peer == lifeline_ ? ProcState::lifeline_lost : ProcState::comm_failed);
  });
}

void Router::close_all() {
  closed_ = true;
  for (const auto& [socket, connection] : std::exchange(connections_, {})) os_.close(socket);
}

}  // namespace launchsim::orte

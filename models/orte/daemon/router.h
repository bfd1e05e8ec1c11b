// A daemon's TCP connections and its routes through the tree (oob/tcp, routed/radix).
#pragma once

#include <map>
#include <set>

#include "models/orte/daemon/event_loop.h"
#include "models/orte/messages.h"
#include "models/orte/vm.h"

namespace launchsim::orte {

class Router final : private SocketHandler {
 public:
  class Listener {
   public:
    virtual ~Listener() = default;
    virtual void on_envelope(const EnvelopePtr& envelope) = 0;
    // COMM_FAILED, LIFELINE_LOST, or one of the four ways in which a send fails.
    virtual void on_peer_error(Vpid peer, ProcState error) = 0;
  };

  Router(Context& os, EventLoop& loop, const Vm& vm, Vpid self, Listener& listener);

  Port listen();
  // Reports to mpirun go this way, and the daemon does not outlive it.
  void connect_lifeline(Vpid peer, Address address);
  // The launch message has brought the other daemons' addresses.
  void learn_addresses() { knows_addresses_ = true; }

  void send(Vpid destination, Envelope::Body body);
  void send_to_neighbour(Vpid peer, const EnvelopePtr& envelope);

  const std::set<Vpid>& children() const { return children_; }  // those not lost
  void add_child(Vpid child) { children_.insert(child); }
  void drop_route(Vpid child) { children_.erase(child); }
  void close_all();

 private:
  void on_connected(Socket socket) override;
  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;

  void route(const EnvelopePtr& envelope);
  Socket open(Vpid peer, Address address);
  void keep_alive(Socket socket);
  void fail(Vpid peer, ProcState error);

  struct Connection {
    Vpid peer;
    bool established;
  };

  Context& os_;
  EventLoop& loop_;
  const Vm& vm_;
  Vpid self_;
  Listener& listener_;
  Vpid lifeline_ = hnp;
  bool knows_addresses_ = false;
  bool closed_ = false;
  std::set<Vpid> children_;
  std::map<Socket, Connection> connections_;
  std::map<Vpid, Socket> socket_to_;  // none once the connection has been lost
};

}  // namespace launchsim::orte

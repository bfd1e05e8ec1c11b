// Connections that fail as Linux's TCP does on one Ethernet segment: refused, reset, no route, connect timeout, and
// silence until retransmission or keepalive gives up. Windows and congestion control are left out, a message is lost
// or not as one frame, and a listener's backlog has no limit.
#pragma once

#include <array>
#include <memory>
#include <optional>
#include <unordered_map>
#include <vector>

#include <boost/container/flat_map.hpp>

#include "sim/world/fabric.h"

namespace launchsim {

class Tcp {
 public:
  struct Owner {
    SocketHandler* handler;
    HostId peer;
  };

  Tcp(const Cluster& cluster, Timeline& timeline, Fabric& fabric)
      : timeline_(timeline),
        fabric_(fabric),
        retries_(cluster.network.tcp_retries2),
        listeners_(cluster.hosts.size()) {}

  std::optional<Port> listen(const ProcessInfo& process, Port port, SocketHandler& handler);
  Socket connect(const ProcessInfo& process, Address to, SocketHandler& handler, Duration timeout);
  void send(const ProcessInfo& process, Socket socket, Message message);
  void close(Socket socket);
  void keep_alive(Socket socket, KeepAlive settings);

  std::optional<Owner> owner(Socket socket) const;  // nothing if it is closed
  void mark_read(Socket socket);
  void process_ended(const ProcessInfo& process);
  // Some connections may have gone silent, so keepalive probes start to matter.
  void watch_connections_of(HostId host);
  // Resets each connection between two hosts for which `chosen` says so, at both ends.
  void reset_connections(const std::function<bool(HostId, HostId)>& chosen);

 private:
  struct Segment {
    enum class Kind : std::uint8_t { data, finish, reset };
    Kind kind;
    std::uint32_t sequence;
    Message message;
    Lineage lineage;
  };
  struct End {
    HostId host{};
    std::uint32_t incarnation = 0;
    ProcessId process = ProcessId::none;
    SocketHandler* handler = nullptr;
    Socket socket = Socket::none;  // none once it is closed
    std::uint32_t next_sequence = 0;
    std::uint32_t expected = 0;
    std::uint32_t unread = 0;
    std::uint8_t losses = 0;  // in a row, of its frames
    bool holding = false;     // connecting or retransmitting
    bool probing = false;
    bool broken = false;
    Time last_heard{};
    std::vector<Segment> held;
    std::vector<Segment> early;
    std::optional<KeepAlive> keep_alive;
  };
  struct Connection {
    std::array<End, 2> ends;
    Route route{};
  };
  // One end of a connection.
  struct Side {
    std::shared_ptr<Connection> connection;
    std::uint8_t index = 0;
    End& near() const { return connection->ends[index]; }
    End& far() const { return connection->ends[1 - index]; }
    Side opposite() const { return {connection, static_cast<std::uint8_t>(1 - index)}; }
  };
  struct Descriptor {
    Side side;
    std::uint32_t generation = 1;
    std::uint32_t position = 0;  // in its process's list
  };
  struct Listener {
    ProcessId process;
    SocketHandler* handler;
  };
  struct Holdings {
    std::vector<Socket> sockets;
    std::vector<Port> ports;
  };

  static std::uint64_t key(std::size_t high, std::size_t low) { return std::uint64_t{high} << 32 | low; }
  const Side* find(Socket socket) const;
  void open(const Side& side, HostId host, ProcessId process, SocketHandler& handler);
  void release(End& end);
  Holdings& holdings_of(ProcessId process);
  template <class Kind>
  void notify(const End& end, Kind&& input) {
    if (end.socket != Socket::none)
      timeline_.post(end.host, timeline_.now, std::forward<Kind>(input), timeline_.lineage, end.process);
  }
  void fail(const Side& side, SocketError error);
  bool exists(const End& end) const { return fabric_.link(end.host).incarnation == end.incarnation; }
  bool reachable(const Side& side) const;  // both ways
  bool loses_round_trip(const Side& side);

  void try_handshake(const Side& side, Port port, Time deadline, Time unresolved_at);
  void send_syn(const Side& side, Port port, Time deadline);
  Time resolution_fails_at(HostId from, HostId to);

  void queue(const Side& side, Segment::Kind kind, Message message, const Lineage& lineage);
  void transmit(const Side& side, Segment segment);
  void flush(const Side& side);
  void arrive(const Side& sender, Segment segment);
  void accept(const Side& receiver, Segment segment);
  void lose(const Side& side, Segment segment);
  void retransmit_later(const Side& side, int attempt);

  void watch(const Side& side);
  void probe(const Side& side, int sent);

  Timeline& timeline_;
  Fabric& fabric_;
  int retries_;
  std::vector<Descriptor> descriptors_;
  std::vector<std::uint32_t> free_descriptors_;
  std::vector<boost::container::flat_map<Port, Listener>> listeners_;  // by host
  std::vector<std::unique_ptr<Holdings>> holdings_;                    // by process
  std::unordered_map<HostId, std::uint32_t> ports_given_;
  std::unordered_map<std::uint64_t, Time> confirmed_;           // when a connect last worked, by the two hosts
  std::unordered_map<std::uint64_t, Time> resolving_;           // by the two hosts
  std::unordered_map<HostId, std::vector<Socket>> kept_alive_;  // under the hosts of both ends
};

}  // namespace launchsim

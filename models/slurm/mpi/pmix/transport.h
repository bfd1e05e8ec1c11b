// Messages between the PMIx plugins of one step. The first to a peer goes by RPC through its slurmd and offers a port;
// the peer connects back, and from then on both use that connection. With direct connections off, all go by RPC.
#pragma once

#include <map>
#include <variant>

#include "models/slurm/mpi/agent.h"
#include "models/slurm/mpi/pmix/plugin.h"
#include "models/slurm/mpi/retry.h"

namespace launchsim::slurm::pmixp {

struct Hello {};
struct CollectiveData {
  const fence::Algorithm* algorithm;
  fence::Packet packet;
};
struct ModexRequest {
  std::uint64_t number;
  Rank rank;
};
struct ModexReply {
  std::uint64_t number;
  pmix::Status status;
  Bytes data;
};
struct Ping {
  Bytes data;
  bool last;
};

using Body = std::variant<Hello, CollectiveData, ModexRequest, ModexReply, Ping>;

class Transport final : private SocketHandler {
 public:
  using Receive = std::function<void(std::uint32_t from, const Body&)>;

  // `receive` and every `sent` run on `agent`.
  Transport(MpiHost& host, const Step& step, std::uint32_t node, Agent& agent, Receive receive);

  // From the agent. An RPC blocks it until it has been acknowledged or has failed for good.
  void send(std::uint32_t to, const Body& body, Outcome sent = {});
  void broadcast(const Body& body, Outcome sent);
  void connect_early(std::uint32_t to);

  void on_forwarded(const Message& message) { on_message(Socket::none, message); }

 private:
  struct Envelope;
  struct Link {
    Socket socket = Socket::none;  // none while the offer stands
    bool connecting = false;
    std::vector<std::pair<Body, Outcome>> queued;
  };

  void transmit(std::uint32_t to, const Body& body, Outcome sent);
  void send_by_rpc(std::vector<HostId> to, const Body& body, std::optional<Port> offer, Outcome sent);
  void write(Socket socket, const Body& body, const Outcome& sent);
  void take_offer(std::uint32_t from, Port port);
  void link_up(std::uint32_t peer, Socket socket);

  void on_connected(Socket socket) override;
  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;

  MpiHost& host_;
  Context& os_;
  const Step& step_;
  std::uint32_t node_;
  Agent& agent_;
  Receive receive_;
  std::optional<Port> port_;
  std::map<std::uint32_t, Link> links_;
  std::map<Socket, std::uint32_t> peers_;
};

}  // namespace launchsim::slurm::pmixp

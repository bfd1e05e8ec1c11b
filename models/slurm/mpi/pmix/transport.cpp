#include "models/slurm/mpi/pmix/transport.h"

#include <utility>

#include <fmt/core.h>

#include "models/core/overloaded.h"

namespace launchsim::slurm::pmixp {
namespace {

constexpr Backoff rpc_backoff{7, 500ms};
constexpr Bytes base_header = 21;
constexpr Bytes port_header = 6;

Bytes payload_size(const Body& body, Bytes namespace_size) {
  const Bytes modex_prefix = 2 * namespace_size + 19;
  return std::visit(Overloaded{
                        [](Hello) { return Bytes{0}; },
                        [&](const CollectiveData& data) {
                          return namespace_size + 17 + data.packet.type->header +
                                 data.packet.blob.size / data.packet.stands_for;
                        },
                        [&](ModexRequest) { return modex_prefix; },
                        [&](ModexReply reply) { return modex_prefix + 4 + reply.data; },
                        [](Ping ping) { return ping.data; },
                    },
                    body);
}

}  // namespace

struct Transport::Envelope final : Payload {
  Envelope(const Transport& sender, const Body& contents, std::optional<Port> port)
      : from(sender.node_),
        body(contents),
        offer(port),
        bytes(base_header + (port ? port_header : 0) + payload_size(body, sender.step_.group->name().size())) {}

  std::string_view name() const override {
    if (const auto* data = std::get_if<CollectiveData>(&body)) return data->packet.type->name;
    if (std::holds_alternative<Hello>(body)) return "PMIXP_MSG_INIT_DIRECT";
    return std::holds_alternative<Ping>(body) ? "PMIXP_MSG_PINGPONG" : "PMIXP_MSG_DMDX";
  }
  Bytes size() const override { return bytes; }

  std::uint32_t from;
  Body body;
  std::optional<Port> offer;
  Bytes bytes;
};

Transport::Transport(MpiHost& host, const Step& step, std::uint32_t node, Agent& agent, Receive receive)
    : host_(host), os_(host.context()), step_(step), node_(node), agent_(agent), receive_(std::move(receive)) {}

void Transport::send(std::uint32_t to, const Body& body, Outcome sent) {
  agent_.then([this, to, body, sent = std::move(sent)]() mutable { transmit(to, body, std::move(sent)); });
}

void Transport::broadcast(const Body& body, Outcome sent) {
  std::vector<HostId> others = step_.layout().hosts();
  others.erase(others.begin() + node_);
  agent_.then([this, others = std::move(others), body, sent = std::move(sent)] {
    send_by_rpc(others, body, std::nullopt, sent);
  });
}

void Transport::connect_early(std::uint32_t to) {
  agent_.then([this, to] {
    if (to != node_ && !links_.contains(to)) transmit(to, Hello{}, {});
  });
}

void Transport::transmit(std::uint32_t to, const Body& body, Outcome sent) {
  const HostId host = step_.layout().hosts()[to];
  if (!step_.settings.direct) return send_by_rpc({host}, body, std::nullopt, std::move(sent));
  const auto [link, is_new] = links_.try_emplace(to);
  if (is_new) {
    if (!port_) port_ = os_.listen(Port::any, *this);
    send_by_rpc({host}, body, port_, std::move(sent));
  } else if (link->second.socket == Socket::none || link->second.connecting) {
    link->second.queued.emplace_back(body, std::move(sent));
  } else {
    write(link->second.socket, body, sent);
  }
}

void Transport::send_by_rpc(std::vector<HostId> to, const Body& body, std::optional<Port> offer, Outcome sent) {
  agent_.block();
  os_.busy(step_.message_cost / 2);
  const HostId first = to.front();
  forward_with_retries(host_, rpc_backoff, std::move(to), std::make_shared<Envelope>(*this, body, offer),
                       [this, first, sent = std::move(sent)](bool succeeded) {
                         if (!succeeded && step_.is_news("send")) {
                           const std::string text = fmt::format("gave up on a message for {} after {} tries",
                                                                os_.host_name(first), rpc_backoff.tries);
                           os_.note("the PMIx plugin " + text);
                           print_plugin_error(host_, "pmix", text);
                         }
                         agent_.unblock([sent, succeeded] {
                           if (sent) sent(succeeded);
                         });
                       });
}

void Transport::write(Socket socket, const Body& body, const Outcome& sent) {
  os_.busy(step_.message_cost / 2);
  os_.send(socket, std::make_shared<Envelope>(*this, body, std::nullopt));
  if (sent) sent(true);
}

// If both have made an offer, the higher node connects.
void Transport::take_offer(std::uint32_t from, Port port) {
  const auto [link, is_new] = links_.try_emplace(from);
  if (link->second.socket != Socket::none || (!is_new && node_ < from)) return;
  link->second.socket = os_.connect({step_.layout().hosts()[from], port}, *this);
  link->second.connecting = true;
  peers_[link->second.socket] = from;
}

void Transport::link_up(std::uint32_t peer, Socket socket) {
  Link& link = links_[peer];
  link.socket = socket;
  link.connecting = false;
  peers_[socket] = peer;
  for (const auto& [body, sent] : std::exchange(link.queued, {})) write(socket, body, sent);
}

void Transport::on_connected(Socket socket) {
  // Upstream connects and greets in one blocking call, so the greeting does not wait for the agent.
  write(socket, Hello{}, {});
  agent_.handle([this, socket] { link_up(peers_.at(socket), socket); });
}

void Transport::on_message(Socket socket, const Message& message) {
  if (message_as<Envelope>(message) == nullptr) return;
  agent_.handle([this, socket, message] {
    const auto& envelope = static_cast<const Envelope&>(*message);
    os_.busy(step_.message_cost / 2);
    if (envelope.offer) take_offer(envelope.from, *envelope.offer);
    if (socket != Socket::none && std::holds_alternative<Hello>(envelope.body)) link_up(envelope.from, socket);
    receive_(envelope.from, envelope.body);
  });
}

void Transport::on_closed(Socket socket, SocketError /*error*/) {
  agent_.handle([this, socket] {
    const auto peer = peers_.extract(socket);
    if (!peer) return;
    const auto link = links_.extract(peer.mapped());
    if (!link || !link.mapped().connecting) return;
    kill_step(host_, step_,
              fmt::format("it cannot connect to {}", os_.host_name(step_.layout().hosts()[peer.mapped()])));
  });
}

}  // namespace launchsim::slurm::pmixp

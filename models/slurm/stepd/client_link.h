// A slurmstepd's links to srun and any sattach: stdio streams, and messages sent one at a time.
#pragma once

#include <functional>
#include <vector>

#include "models/slurm/rpc/caller.h"

namespace launchsim::slurm {

class ClientLink final : private SocketHandler {
 public:
  ClientLink(Caller& caller, const LaunchPlan& plan, std::uint32_t node) : caller_(caller), plan_(plan), node_(node) {}

  // Recent output is replayed to it. `done` hears whether the stream stands, and may be empty.
  void attach(const StepClient& client, std::function<void(bool)> done);
  void print(Rank rank, const std::string& line);
  void close_streams();

  // To every client, after `delay`. Each is retried a few times and then dropped.
  void post(msg::Body message, Duration delay = {});
  void when_all_sent(Callback done);

 private:
  struct Client {
    Address messages;
    Socket stream;
  };
  struct Letter {
    Address to;
    Message message;
    Duration delay;
  };

  void send_next(std::uint32_t tries);
  void on_connected(Socket socket) override;
  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;

  Caller& caller_;
  const LaunchPlan& plan_;
  std::uint32_t node_;
  std::vector<Client> clients_;
  std::vector<Message> recent_output_;
  std::vector<Letter> outbox_;
  std::function<void(bool)> attached_;
  Callback all_sent_;
};

}  // namespace launchsim::slurm

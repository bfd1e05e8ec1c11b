// The client's end of the stdio streams, one from each slurmstepd (step_io.c).
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "models/slurm/commands/client.h"
#include "models/slurm/protocol/messages.h"

namespace launchsim::slurm {

class StdioServer final : private SocketHandler {
 public:
  // A node's stream has closed or broken.
  using OnChange = std::function<void(std::uint32_t node)>;

  StdioServer(Context& os, const Client& client, std::uint32_t nodes, bool label, OnChange on_change);

  Address open();
  std::size_t open_streams() const { return node_of_.size(); }
  bool is_broken(std::uint32_t node) const { return streams_[node].broken; }
  bool is_being_tested(std::uint32_t node) const { return streams_[node].being_tested; }

  // False if there is no open stream to send the test on.
  bool test(std::uint32_t node);
  void abandon(std::uint32_t node);

 private:
  struct Stream {
    Socket socket = Socket::none;
    bool broken = false;
    bool being_tested = false;
  };

  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;

  Context& os_;
  const Client& client_;
  bool label_;
  OnChange on_change_;
  std::vector<Stream> streams_;
  std::unordered_map<Socket, std::uint32_t> node_of_;
};

}  // namespace launchsim::slurm

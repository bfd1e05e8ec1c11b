// One message to srun over a connection of its own.
#pragma once

#include <map>

#include "models/core/context.h"

namespace launchsim::slurm {

class Dialer final : private SocketHandler {
 public:
  using Done = std::function<void(const Message&)>;

  explicit Dialer(Context& os) : os_(os) {}

  // `done` gets the message itself once it is written, or null if no connection could be made.
  void post(Address to, const Message& message, Done done) { dial(to, message, {message, std::move(done)}); }
  // `done` gets the reply, or null if the connection failed first.
  void ask(Address to, const Message& message, Done done) { dial(to, message, {nullptr, std::move(done)}); }

 private:
  struct Pending {
    Message posted;
    Done done;
  };

  void dial(Address to, const Message& message, Pending pending);
  void hang_up(Socket socket, const Message& result);
  void on_connected(Socket socket) override;
  void on_message(Socket socket, const Message& message) override { hang_up(socket, message); }
  void on_closed(Socket socket, SocketError /*error*/) override { hang_up(socket, nullptr); }

  Context& os_;
  std::map<Socket, Pending> pending_;
};

}  // namespace launchsim::slurm

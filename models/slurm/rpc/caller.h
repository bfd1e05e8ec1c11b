// Slurm's calls: a connection for each request, and the reply on the same connection.
#pragma once

#include <functional>
#include <optional>
#include <unordered_map>

#include "models/core/context.h"
#include "models/slurm/installation.h"
#include "models/slurm/protocol/messages.h"

namespace launchsim::slurm {

struct Answer {
  Error error = Error::none;               // of the call, or else of a ReturnCode
  Message reply;                           // null if none came
  std::optional<SocketError> unconnected;  // why the request never left
};

using OnAnswer = std::function<void(const Answer&)>;

class Caller final : private SocketHandler {
 public:
  Caller(Context& context, const Installation& installation) : os(context), site(installation) {}

  // One attempt to connect, then up to `timeout` for the reply. `done` may be empty.
  void call(Address to, Message request, Duration timeout, OnAnswer done);
  // For messages that have no reply: it has worked once the peer closes.
  void notify(Address to, Message notice, OnAnswer done = {});

  Context& os;
  const Installation& site;

 private:
  struct Call {
    Message request;  // null once sent
    Duration timeout;
    OnAnswer done;
    bool expects_reply;
    TimerId timer = TimerId::none;
  };

  void begin(Address to, Call call);
  void finish(Socket socket, const Answer& answer);
  void on_connected(Socket socket) override;
  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;

  std::unordered_map<Socket, Call> calls_;
};

// The other end. The handler replies or closes, now or later.
class Listener final : public SocketHandler {
 public:
  using Handler = std::function<void(Socket, const Message&)>;

  explicit Listener(Handler handler) : handler_(std::move(handler)) {}
  Address open(Context& os) { return {os.host(), *os.listen(Port::any, *this)}; }
  void on_message(Socket socket, const Message& message) override { handler_(socket, message); }

 private:
  Handler handler_;
};

void reply(Context& os, Socket socket, msg::Body body);

}  // namespace launchsim::slurm

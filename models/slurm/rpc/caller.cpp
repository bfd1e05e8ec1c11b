#include "models/slurm/rpc/caller.h"

namespace launchsim::slurm {

void Caller::call(Address to, Message request, Duration timeout, OnAnswer done) {
  begin(to, {std::move(request), timeout, std::move(done), true});
}

void Caller::notify(Address to, Message notice, OnAnswer done) {
  begin(to, {std::move(notice), site.config.message_timeout, std::move(done), false});
}

void Caller::begin(Address to, Call call) {
  const Socket socket = os.connect(to, *this, site.config.tcp_timeout);
  if (socket != Socket::none) calls_.emplace(socket, std::move(call));
}

void Caller::on_connected(Socket socket) {
  Call& call = calls_.at(socket);
  os.busy(site.costs.send);
  os.send(socket, std::move(call.request));
  call.request = nullptr;
  call.timer = os.after(call.timeout, "MessageTimeout", [this, socket] {
    os.attribute_to(os.peer(socket));
    finish(socket, {Error::socket_timeout});
  });
}

void Caller::on_message(Socket socket, const Message& message) {
  const auto* code = unpack<msg::ReturnCode>(message);
  finish(socket, {code != nullptr ? code->error : Error::none, message});
}

void Caller::on_closed(Socket socket, SocketError error) {
  const Call& call = calls_.at(socket);
  if (call.request) return finish(socket, {Error::connection, nullptr, error});
  if (error != SocketError::closed) return finish(socket, {Error::receive});
  finish(socket, {call.expects_reply ? Error::zero_bytes : Error::none});
}

void Caller::finish(Socket socket, const Answer& answer) {
  const auto entry = calls_.extract(socket);
  os.cancel(entry.mapped().timer);
  os.close(socket);
  if (entry.mapped().done) entry.mapped().done(answer);
}

void reply(Context& os, Socket socket, msg::Body body) {
  os.send(socket, pack(std::move(body)));
  os.close(socket);
}

}  // namespace launchsim::slurm

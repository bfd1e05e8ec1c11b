#include "models/slurm/commands/stdio_server.h"

#include <fmt/core.h>

namespace launchsim::slurm {

StdioServer::StdioServer(Context& os, const Client& client, std::uint32_t nodes, bool label, OnChange on_change)
    : os_(os), client_(client), label_(label), on_change_(std::move(on_change)), streams_(nodes) {}

Address StdioServer::open() { return {os_.host(), *os_.listen(Port::any, *this)}; }

bool StdioServer::test(std::uint32_t node) {
  Stream& stream = streams_[node];
  if (stream.socket == Socket::none) return false;
  os_.send(stream.socket, pack(msg::StreamTest{}));
  stream.being_tested = true;
  return true;
}

void StdioServer::abandon(std::uint32_t node) {
  node_of_.erase(streams_[node].socket);
  os_.close(std::exchange(streams_[node].socket, Socket::none));
}

void StdioServer::on_message(Socket socket, const Message& message) {
  if (const auto* line = unpack<msg::StreamLine>(message)) {
    client_.print(label_ ? fmt::format("{}: {}", line->rank, line->text) : line->text);
  } else if (const auto* opened = unpack<msg::StreamOpened>(message)) {
    abandon(opened->node);
    streams_[opened->node].socket = socket;
    node_of_[socket] = opened->node;
  } else {
    streams_[node_of_.at(socket)].being_tested = false;
  }
}

void StdioServer::on_closed(Socket socket, SocketError error) {
  const auto entry = node_of_.extract(socket);
  if (!entry) return;
  Stream& stream = streams_[entry.mapped()];
  stream.socket = Socket::none;
  stream.broken = error != SocketError::closed;
  on_change_(entry.mapped());
}

}  // namespace launchsim::slurm

#include "models/slurm/mpi/dialer.h"

namespace launchsim::slurm {
namespace {

constexpr Duration dial_timeout = 8s;  // four tries of the default TCPTimeout

}  // namespace

void Dialer::dial(Address to, const Message& message, Pending pending) {
  const Socket socket = os_.connect(to, *this, dial_timeout);
  os_.send(socket, message);
  pending_.emplace(socket, std::move(pending));
}

void Dialer::on_connected(Socket socket) {
  if (const Message posted = pending_.at(socket).posted) hang_up(socket, posted);
}

void Dialer::hang_up(Socket socket, const Message& result) {
  os_.close(socket);
  if (const auto pending = pending_.extract(socket)) pending.mapped().done(result);
}

}  // namespace launchsim::slurm

#include "models/slurm/stepd/client_link.h"

#include <algorithm>
#include <utility>

namespace launchsim::slurm {
namespace {

constexpr std::size_t output_lines_kept = 128;  // STDIO_MAX_MSG_CACHE
constexpr std::uint32_t least_tries = 6;
constexpr std::uint32_t nodes_per_extra_try = 1024;
constexpr std::uint32_t most_pause_doublings = 3;

}  // namespace

void ClientLink::attach(const StepClient& client, std::function<void(bool)> done) {
  Context& os = caller_.os;
  const Socket stream = os.connect(client.stdio, *this, caller_.site.config.tcp_timeout);
  // The newest client hears first, so an sattach, which never replies, holds srun up for all the retries.
  clients_.insert(clients_.begin(), {client.messages, stream});
  if (done) attached_ = std::move(done);
  os.send(stream, pack(msg::StreamOpened{node_}));
  for (const Message& line : recent_output_) os.send(stream, line);
}

void ClientLink::on_connected(Socket socket) {
  if (attached_ && socket == clients_.back().stream) std::exchange(attached_, nullptr)(true);
}

void ClientLink::on_closed(Socket socket, SocketError /*error*/) {
  if (attached_ && socket == clients_.back().stream) std::exchange(attached_, nullptr)(false);
}

// All that a client sends is the connection test, which is echoed.
void ClientLink::on_message(Socket socket, const Message& message) { caller_.os.send(socket, message); }

void ClientLink::print(Rank rank, const std::string& line) {
  if (!plan_.output_file.empty()) return caller_.os.record(fact::Printed{line, plan_.output_file});
  if (recent_output_.size() == output_lines_kept) recent_output_.erase(recent_output_.begin());
  recent_output_.push_back(pack(msg::StreamLine{rank, line}));
  for (const Client& client : clients_) caller_.os.send(client.stream, recent_output_.back());
}

void ClientLink::close_streams() {
  for (const Client& client : clients_) caller_.os.close(client.stream);
}

void ClientLink::post(msg::Body message, Duration delay) {
  const bool was_idle = outbox_.empty();
  const Message packed = pack(std::move(message));
  for (const Client& client : clients_) outbox_.push_back({client.messages, packed, std::exchange(delay, 0s)});
  if (was_idle) send_next(0);
}

void ClientLink::when_all_sent(Callback done) {
  if (outbox_.empty()) return done();
  all_sent_ = std::move(done);
}

void ClientLink::send_next(std::uint32_t tries) {
  if (outbox_.empty()) return all_sent_ ? std::exchange(all_sent_, nullptr)() : void();
  Letter& letter = outbox_.front();
  if (letter.delay > 0s) {
    caller_.os.after(std::exchange(letter.delay, 0s), "pause before telling srun", [this, tries] { send_next(tries); });
    return;
  }
  caller_.call(letter.to, letter.message, caller_.site.config.message_timeout, [this, tries](const Answer& answer) {
    const std::uint32_t most_tries = least_tries + plan_.tasks->layout->node_count() / nodes_per_extra_try;
    if (answer.error == Error::none || tries + 1 == most_tries) {
      outbox_.erase(outbox_.begin());
      return send_next(0);
    }
    outbox_.front().delay = 100ms * (1 << std::min(tries, most_pause_doublings));
    send_next(tries + 1);
  });
}

}  // namespace launchsim::slurm

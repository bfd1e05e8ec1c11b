#include "sim/run/worker.h"

#include <array>
#include <csignal>
#include <cstdio>
#include <optional>
#include <system_error>

#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

namespace launchsim {
namespace {

// A packet is its length and its bytes. A reply's last two bytes are its status and whether the child stays.

bool send_packet(int socket, std::string_view bytes) {
  const std::size_t length = bytes.size();
  std::string packet(reinterpret_cast<const char*>(&length), sizeof length);
  packet += bytes;
  for (std::string_view left = packet; !left.empty();) {
    const ssize_t sent = send(socket, left.data(), left.size(), MSG_NOSIGNAL);
    if (sent < 0 && errno != EINTR) return false;
    left.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return true;
}

bool receive_exactly(int socket, char* bytes, std::size_t length) {
  for (std::size_t done = 0; done < length;) {
    const ssize_t count = read(socket, bytes + done, length - done);
    if (count == 0 || (count < 0 && errno != EINTR)) return false;
    done += std::max<ssize_t>(count, 0);
  }
  return true;
}

std::optional<std::string> receive_packet(int socket) {
  std::size_t length = 0;
  if (!receive_exactly(socket, reinterpret_cast<char*>(&length), sizeof length)) return std::nullopt;
  std::string bytes(length, '\0');
  return receive_exactly(socket, bytes.data(), length) ? std::optional(std::move(bytes)) : std::nullopt;
}

}  // namespace

Worker::~Worker() {
  if (pid_ == 0) return;
  kill(pid_, SIGKILL);
  reap();
}

void Worker::submit(std::string_view request) {
  if (pid_ != 0 && send_packet(socket_, request)) return;
  if (pid_ != 0) reap();
  start(request);
}

void Worker::queue(std::string_view request) const { send_packet(socket_, request); }

Outcome Worker::collect() {
  std::optional<std::string> reply = receive_packet(socket_);
  if (!reply) {
    const WaitStatus ended = reap();
    if (!ended.signalled()) return {Status::defect, "the simulator ended without a result"};
    return {Status::defect, "the simulator was killed by signal " + signal_name(Signal{ended.signal_number()})};
  }
  if (reply->back() == 0) reap();
  const auto status = static_cast<Status>(reply->end()[-2]);
  reply->resize(reply->size() - 2);
  return {status, std::move(*reply)};
}

void Worker::start(std::string_view request) {
  std::array<int, 2> ends{};
  std::fflush(nullptr);
  const pid_t pid = socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0 ? fork() : -1;
  if (pid < 0) throw std::system_error(errno, std::generic_category(), "cannot start a process");
  close(ends[pid == 0 ? 0 : 1]);
  if (pid == 0) serve(ends[1], std::string(request));
  pid_ = pid;
  socket_ = ends[0];
}

void Worker::serve(int socket, std::string request) const {
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  while (true) {
    Outcome outcome = outcome_of([&] { return service_(request); });
    const bool stays = outcome.completed() && reusable_ != nullptr && reusable_();
    outcome.text.append({static_cast<char>(outcome.status), static_cast<char>(stays)});
    std::optional<std::string> next;
    if (send_packet(socket, outcome.text) && stays) next = receive_packet(socket);
    if (!next) _exit(0);
    request = std::move(*next);
  }
}

WaitStatus Worker::reap() {
  WaitStatus status;
  close(socket_);
  while (waitpid(pid_, &status.raw, 0) < 0 && errno == EINTR) continue;
  pid_ = 0;
  return status;
}

}  // namespace launchsim

#include "sim/live/guardian.h"

#include <array>
#include <csignal>
#include <set>

#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/live/system_call.h"

namespace launchsim::live {
namespace {

[[noreturn]] void stand_guard(int socket) {
  // Ctrl-C goes to the terminal's process group, and must not take the guardian along.
  setsid();
  for (const int signal : {SIGINT, SIGTERM, SIGHUP, SIGQUIT}) std::signal(signal, SIG_IGN);
  dup2(socket, STDIN_FILENO);
  closefrom(STDOUT_FILENO);

  std::set<pid_t> groups;
  for (pid_t told = 0; recv(STDIN_FILENO, &told, sizeof told, 0) > 0;) {
    if (told > 0) {
      groups.insert(told);
    } else {
      groups.erase(-told);
    }
  }
  for (const pid_t group : groups) kill(-group, SIGKILL);
  _exit(0);
}

}  // namespace

Guardian& Guardian::instance() {
  static Guardian guardian;
  return guardian;
}

Guardian::Guardian() {
  std::array<int, 2> ends{};
  checked(socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  process_ = checked(fork(), "fork");
  if (process_ == 0) {
    close(ends[0]);
    stand_guard(ends[1]);
  }
  close(ends[1]);
  socket_ = ends[0];
}

Guardian::~Guardian() {
  close(socket_);
  waitpid(process_, nullptr, 0);
}

void Guardian::guard(pid_t group) const { send(socket_, &group, sizeof group, MSG_NOSIGNAL); }

}  // namespace launchsim::live

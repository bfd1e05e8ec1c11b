#include "sim/live/child.h"

#include <array>
#include <csignal>

#include <fcntl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "sim/live/guardian.h"
#include "sim/live/system_call.h"

namespace launchsim::live {
namespace {

constexpr std::size_t largest_read = 64 << 10;

std::vector<std::string> assignments(Environment added) {
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    const std::size_t equals = text.find('=');
    if (equals != std::string_view::npos) added.emplace(text.substr(0, equals), text.substr(equals + 1));
  }
  std::vector<std::string> all;
  all.reserve(added.size());
  for (const auto& [name, value] : added) all.push_back(std::string(name).append("=").append(value));
  return all;
}

std::vector<char*> pointers_to(std::vector<std::string>& texts) {
  std::vector<char*> pointers;
  pointers.reserve(texts.size() + 1);
  for (std::string& text : texts) pointers.push_back(text.data());
  pointers.push_back(nullptr);
  return pointers;
}

void restore_signals() {
  sigset_t none;
  sigemptyset(&none);
  sigprocmask(SIG_SETMASK, &none, nullptr);
  for (int signal = 1; signal < NSIG; ++signal) std::signal(signal, SIG_DFL);
}

}  // namespace

Child::Child(const Invocation& invocation, const Environment& added, int socket_number) {
  const Guardian& guardian = Guardian::instance();
  std::vector<std::string> arguments = invocation.argv;
  std::vector<std::string> variables = assignments(added);
  const std::vector<char*> argv = pointers_to(arguments);
  const std::vector<char*> envp = pointers_to(variables);
  std::array<int, 2> sockets{};
  std::array<int, 2> pipe{};
  checked(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, sockets.data()), "socketpair");
  checked(pipe2(pipe.data(), O_CLOEXEC), "pipe");

  process_ = checked(fork(), "fork");
  if (process_ == 0) {
    setpgid(0, 0);
    guardian.guard(getpid());
    restore_signals();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(pipe[1], STDOUT_FILENO);
    dup2(pipe[1], STDERR_FILENO);
    dup2(sockets[1], socket_number);
    fcntl(socket_number, F_SETFD, 0);
    if (chdir(invocation.directory.c_str()) == 0) execve(invocation.file.c_str(), argv.data(), envp.data());
    _exit(errno);  // as slurmstepd's task does
  }
  setpgid(process_, process_);  // whichever of the two gets there first
  close(sockets[1]);
  close(pipe[1]);
  socket_ = sockets[0];
  output_ = pipe[0];
  fcntl(socket_, F_SETFL, O_NONBLOCK);
  fcntl(output_, F_SETFL, O_NONBLOCK);
}

// The process is reaped only here, so its group's number cannot have gone to another.
Child::~Child() {
  signal(Signal::kill);
  kill(process_, SIGKILL);  // in case it has left its group
  Guardian::instance().release(process_);
  waitpid(process_, nullptr, 0);
  close(socket_);
  close(output_);
}

std::string Child::read_from(int descriptor) {
  static std::array<char, largest_read> buffer;  // too large for an actor's stack
  const ssize_t count = read(descriptor, buffer.data(), buffer.size());
  return {buffer.data(), count > 0 ? static_cast<std::size_t>(count) : 0};
}

void Child::write_socket(std::string& bytes) const {
  if (bytes.empty()) return;
  const ssize_t count = send(socket_, bytes.data(), bytes.size(), MSG_NOSIGNAL);
  if (count > 0) bytes.erase(0, static_cast<std::size_t>(count));
}

void Child::close_socket() const { shutdown(socket_, SHUT_RDWR); }
void Child::signal(Signal signal) const { kill(-process_, static_cast<int>(signal)); }

std::optional<WaitStatus> Child::status() const {
  siginfo_t info{};
  if (waitid(P_PID, process_, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid == 0) return std::nullopt;
  return info.si_code == CLD_EXITED ? WaitStatus::exited(info.si_status) : WaitStatus::killed(Signal{info.si_status});
}

}  // namespace launchsim::live

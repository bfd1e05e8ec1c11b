#include "models/orte/daemon/ssh.h"

#include <map>

namespace launchsim::orte {
namespace {

constexpr Port ssh_port{22};
constexpr int ssh_failure = 255;

struct SshExec final : Payload {
  explicit SshExec(RemoteCommand remote) : command(std::move(remote)) {}
  std::string_view name() const override { return "ssh exec"; }
  Bytes size() const override { return 1024; }
  RemoteCommand command;
};

struct SshExitStatus final : Payload {
  explicit SshExitStatus(int exit_code) : code(exit_code) {}
  std::string_view name() const override { return "ssh exit-status"; }
  Bytes size() const override { return 64; }
  int code;
};

class Ssh final : public Machine, private SocketHandler {
 public:
  Ssh(Context& context, RemoteCommand command, Duration login)
      : Machine(context), exec_(std::make_shared<SshExec>(std::move(command))), login_(login) {}

  void on_start() override {
    const auto host = exec_->command.host;
    if (!host) return os().exit(WaitStatus::exited(ssh_failure));
    const auto mishap = os().attempt(Operation::ssh, *host);
    if (mishap && mishap->kind == Mishap::Kind::hang) return;
    if (mishap && mishap->kind != Mishap::Kind::slow) return os().exit(WaitStatus::exited(ssh_failure));
    os().after(login_ + (mishap ? mishap->takes : 0ns), "ssh login", [this, to = *host] {
      logged_in_ = true;
      os().send(os().connect({to, ssh_port}, *this), exec_);
    });
  }

  std::vector<Wait> waits() const override {
    const RemoteCommand& command = exec_->command;
    if (!command.host) return {};
    if (!logged_in_) return {{.what = "a login that never completes", .hosts = {*command.host}}};
    return {{.what = "its remote command to end", .peer = command.info.name, .hosts = {*command.host}}};
  }

 private:
  void on_message(Socket /*socket*/, const Message& message) override {
    os().exit(WaitStatus::exited(message_as<SshExitStatus>(message)->code));
  }
  void on_closed(Socket /*socket*/, SocketError /*error*/) override { os().exit(WaitStatus::exited(ssh_failure)); }

  std::shared_ptr<const SshExec> exec_;
  Duration login_;
  bool logged_in_ = false;
};

// With no terminal, a command outlives its session.
class Sshd final : public Machine, private SocketHandler {
 public:
  using Machine::Machine;

  void on_start() override { os().listen(ssh_port, *this); }

  void on_child_exit(ProcessId child, WaitStatus status) override {
    const auto session = sessions_.extract(child);
    if (!session.empty()) end_session(session.mapped(), status.signalled() ? ssh_failure : status.code());
  }

 private:
  void on_message(Socket socket, const Message& message) override {
    const RemoteCommand& command = message_as<SshExec>(message)->command;
    const ProcessId child = os().spawn(command.info, command.factory);
    if (command.detaches) return end_session(socket, 0);
    sessions_[child] = socket;
  }

  void end_session(Socket socket, int code) {
    os().send(socket, std::make_shared<SshExitStatus>(code));
    os().close(socket);
  }

  std::map<ProcessId, Socket> sessions_;
};

}  // namespace

std::unique_ptr<Machine> make_ssh(Context& os, RemoteCommand command, Duration login) {
  return std::make_unique<Ssh>(os, std::move(command), login);
}

std::unique_ptr<Machine> make_sshd(Context& os) { return std::make_unique<Sshd>(os); }

}  // namespace launchsim::orte

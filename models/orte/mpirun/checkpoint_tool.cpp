#include "models/orte/mpirun/checkpoint_tool.h"

#include <utility>

namespace launchsim::orte {
namespace {

// A request, or the answer that the snapshot is written. A refusal closes the connection.
struct CheckpointCommand final : Payload {
  explicit CheckpointCommand(bool then_terminate) : terminate(then_terminate) {}
  std::string_view name() const override { return "ORTE_RML_TAG_CKPT"; }
  Bytes size() const override { return 128; }
  bool terminate;
};

class CheckpointTool final : public Machine, private SocketHandler {
 public:
  CheckpointTool(Context& context, std::optional<Address> mpirun, bool terminate)
      : Machine(context), mpirun_(mpirun), terminate_(terminate) {}

  void on_start() override {
    // It finds mpirun through the session directory.
    if (!mpirun_ || mpirun_->host != os().host()) return finish(1, "this host has no such mpirun or snapshot");
    os().send(os().connect(*mpirun_, *this), std::make_shared<CheckpointCommand>(terminate_));
  }

  std::vector<Wait> waits() const override {
    return {{.what = "the snapshot", .peer = "mpirun", .hosts = {os().host()}}};
  }

 private:
  void on_message(Socket /*socket*/, const Message& /*message*/) override { finish(0, "the snapshot was written"); }
  void on_closed(Socket /*socket*/, SocketError /*error*/) override { finish(1, "mpirun took no snapshot"); }

  void finish(int code, std::string_view rule) {
    os().record(fact::ExitCodeChosen{rule});
    os().exit(WaitStatus::exited(code));
  }

  std::optional<Address> mpirun_;
  bool terminate_;
};

}  // namespace

std::unique_ptr<Machine> make_checkpoint_tool(Context& os, std::optional<Address> mpirun, bool terminate) {
  return std::make_unique<CheckpointTool>(os, mpirun, terminate);
}

Address CheckpointService::open() { return {os_.host(), os_.listen(Port::any, *this).value_or(Port::any)}; }

void CheckpointService::on_message(Socket socket, const Message& message) {
  if (tool_ != Socket::none) return os_.close(socket);
  tool_ = socket;
  on_request_(message_as<CheckpointCommand>(message)->terminate);
}

void CheckpointService::answer(bool written) {
  if (written) os_.send(tool_, std::make_shared<CheckpointCommand>(false));
  os_.close(std::exchange(tool_, Socket::none));
}

}  // namespace launchsim::orte

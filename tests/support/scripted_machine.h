// A machine whose reactions a test writes as lambdas.
#pragma once

#include <functional>
#include <memory>

#include "models/core/context.h"

namespace launchsim::testing {

struct Parcel final : Payload {
  explicit Parcel(Bytes size) : bytes(size) {}
  std::string_view name() const override { return "PARCEL"; }
  Bytes size() const override { return bytes; }
  Bytes bytes;
};

inline Message parcel(Bytes size = 100) { return std::make_shared<Parcel>(size); }

class ScriptedMachine final : public Machine, public SocketHandler {
 public:
  struct Script {
    std::function<void(Context&, SocketHandler&)> start = [](Context&, SocketHandler&) {};
    std::function<void(Context&, Socket, const Message&)> message = [](Context&, Socket, const Message&) {};
    std::function<void(Context&, SocketError)> closed = [](Context&, SocketError) {};
    std::function<void(Context&, WaitStatus)> child_exit = [](Context&, WaitStatus) {};
  };

  ScriptedMachine(Context& os, Script script) : Machine(os), script_(std::move(script)) {}

  void on_start() override { script_.start(os(), *this); }
  void on_child_exit(ProcessId /*child*/, WaitStatus status) override { script_.child_exit(os(), status); }
  void on_message(Socket socket, const Message& message) override { script_.message(os(), socket, message); }
  void on_closed(Socket /*socket*/, SocketError error) override { script_.closed(os(), error); }

 private:
  Script script_;
};

inline MachineFactory scripted(const ScriptedMachine::Script& script) {
  return [script](Context& os) { return std::make_unique<ScriptedMachine>(os, script); };
}

}  // namespace launchsim::testing

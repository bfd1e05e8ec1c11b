// A simulated process as a passive state machine: inputs arrive here, and effects leave through its Context.
// Nothing blocks or re-enters. A constructor has no effects; they begin in on_start.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

#include "models/core/event.h"
#include "models/core/message.h"

namespace launchsim {

class Context;

// One thing that a process is waiting for, asked only when a hang is explained.
struct Wait {
  std::string what;                  // "the fence"; the same words for every process in the same position
  std::vector<ProcessId> processes;  // who has to act: these processes,
  std::string_view peer;             // and those of this name
  std::vector<HostId> hosts;         // on these hosts
};

class Machine {
 public:
  explicit Machine(Context& context) : os_(context) {}
  Machine(const Machine&) = delete;
  Machine& operator=(const Machine&) = delete;
  virtual ~Machine() = default;

  virtual void on_start() = 0;
  virtual void on_bytes(ProcessId /*from*/, std::string_view /*bytes*/) {}
  virtual void on_told(ProcessId /*from*/, const Message& /*message*/) {}
  virtual void on_child_exit(ProcessId /*child*/, WaitStatus /*status*/) {}
  virtual void on_parent_exit() {}
  // Any signal but KILL and STOP. Unless overridden, takes the default action.
  virtual void on_signal(Signal signal);

  virtual std::vector<Wait> waits() const { return {}; }

 protected:
  Context& os() const { return os_; }

 private:
  Context& os_;
};

using MachineFactory = std::function<std::unique_ptr<Machine>(Context&)>;

// The part of a machine that owns some TCP sockets. It must outlive them or close them.
class SocketHandler {
 public:
  virtual ~SocketHandler() = default;
  // Only on the side that connects: the side that listens first hears of a socket with its first message.
  virtual void on_connected(Socket /*socket*/) {}
  virtual void on_message(Socket socket, const Message& message) = 0;
  // The connection failed or the peer closed it. The socket is already closed.
  virtual void on_closed(Socket /*socket*/, SocketError /*error*/) {}
};

}  // namespace launchsim

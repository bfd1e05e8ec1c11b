// A live process: the kernel's record of it, and the Context through which its machine acts.
#pragma once

#include <memory>

#include "sim/world/agenda.h"

namespace launchsim {

class Kernel;

class Process final : public Context {
 public:
  Process(Kernel& kernel, const ProcessInfo& description) : info(description), kernel_(kernel) {}

  // Hands one input to the machine.
  void handle(Input& input);

  const ProcessInfo& self() const override { return info; }
  const Hardware& hardware(HostId host) const override;
  Time now() const override;
  Time boot_time() const override;
  void busy(Duration duration) override;
  double draw(std::string_view purpose) override;
  TimerId after(Duration delay, std::string_view name, Callback callback) override;
  TimerId idle_after(Duration delay, std::string_view name, Callback callback) override;
  void cancel(TimerId timer) override;
  std::optional<Port> listen(Port port, SocketHandler& handler) override;
  Socket connect(Address to, SocketHandler& handler, Duration timeout) override;
  void send(Socket socket, Message message) override;
  void close(Socket socket) override;
  void keep_alive(Socket socket, KeepAlive settings) override;
  HostId peer(Socket socket) const override;
  ProcessId spawn(const ProcessInfo& child, const MachineFactory& factory) override;
  void write(ProcessId to, std::string bytes) override;
  void tell(ProcessId to, Message message) override;
  bool alive(ProcessId process) const override;
  void signal(ProcessId to, Signal signal) override;
  void contain_descendants() override { contains = true; }
  std::vector<ProcessId> contained() const override;
  void exit(WaitStatus status) override;
  std::optional<Mishap> attempt(Operation operation, HostId host, std::string_view subject) override;
  bool take_shortcut(std::string_view name, std::uint64_t inputs) override;
  void record(const Fact& fact) override;
  void attribute_to(HostId silent) override;

  ProcessInfo info;
  std::unique_ptr<Machine> machine;
  Time free_at{};
  Agenda::Inbox inbox;
  ProcessId container = ProcessId::none;
  std::uint32_t position_on_host = 0;
  std::uint32_t serial_on_host = 0;
  std::uint32_t live_children = 0;
  WaitStatus exit_status;
  bool exiting = false;
  bool started = false;
  bool stopped = false;
  bool contains = false;
  bool uses_tcp = false;
  bool inbox_scheduled = false;
  bool unkillable = false;  // until free_at

 private:
  TimerId set_timer(Duration delay, input::Timer timer, bool idle);
  bool loses_heartbeats(Socket socket);
  template <class Kind>
  void pass(ProcessId to, Kind&& input);

  std::uint32_t draws_ = 0;
  Kernel& kernel_;
};

}  // namespace launchsim

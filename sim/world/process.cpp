#include "sim/world/process.h"

#include <xxhash.h>

#include "models/core/errors.h"
#include "models/core/overloaded.h"
#include "sim/world/kernel.h"

namespace launchsim {

void Process::handle(Input& input) {
  Timeline& timeline = kernel_.timeline;
  Tcp& tcp = kernel_.tcp;
  std::visit(Overloaded{
                 [&](input::Start) {
                   started = true;
                   machine->on_start();
                 },
                 [&](input::Timer& timer) {
                   timeline.record(&info, fact::TimerFired{timer.name});
                   timer.callback();
                 },
                 [&](input::Written& written) {
                   timeline.record(&info, fact::Read{written.from, written.bytes});
                   machine->on_bytes(written.from, written.bytes);
                 },
                 [&](input::Told& told) {
                   timeline.record(&info, fact::Read{told.from, told.message->name()});
                   machine->on_told(told.from, told.message);
                 },
                 [&](input::Signalled signalled) { machine->on_signal(signalled.signal); },
                 [&](input::ChildExited exited) { machine->on_child_exit(exited.child, exited.status); },
                 [&](input::ParentExited) { machine->on_parent_exit(); },
                 [&](input::Connected connected) {
                   if (const auto owner = tcp.owner(connected.socket)) owner->handler->on_connected(connected.socket);
                 },
                 [&](input::Received& received) {
                   const auto owner = tcp.owner(received.socket);
                   if (!owner) return;
                   tcp.mark_read(received.socket);
                   timeline.record(&info, fact::Received{received.message->name(), owner->peer});
                   owner->handler->on_message(received.socket, received.message);
                 },
                 [&](input::Closed closed) {
                   const auto owner = tcp.owner(closed.socket);
                   if (!owner) return;
                   timeline.record(&info, fact::Disconnected{owner->peer, closed.error});
                   tcp.close(closed.socket);
                   owner->handler->on_closed(closed.socket, closed.error);
                 },
                 [](input::NextInInbox) {},
                 [](input::Chore&) {},
             },
             input);
}

const Hardware& Process::hardware(HostId host) const { return kernel_.cluster.hosts[index_of(host)]; }
Time Process::now() const { return kernel_.timeline.now; }
Time Process::boot_time() const { return kernel_.host(info.host).boot_time; }

void Process::busy(Duration duration) {
  const double speed = kernel_.host(info.host).cpu_speed;
  if (exiting) return;
  const Duration spent = speed == 1 ? duration : scaled(duration, 1 / speed);
  kernel_.timeline.now += spent;
  info.cpu_time += spent;
}

double Process::draw(std::string_view purpose) {
  const std::uint64_t stream = kernel_.host(info.host).random_key + (std::uint64_t{serial_on_host} << 32) + draws_++;
  return static_cast<double>(XXH3_64bits_withSeed(purpose.data(), purpose.size(), stream) >> 11) * 0x1p-53;
}

TimerId Process::after(Duration delay, std::string_view name, Callback callback) {
  return set_timer(delay, {name, std::move(callback)}, kernel_.timeline.lineage.idle);
}

TimerId Process::idle_after(Duration delay, std::string_view name, Callback callback) {
  return set_timer(delay, {name, std::move(callback)}, true);
}

TimerId Process::set_timer(Duration delay, input::Timer timer, bool idle) {
  if (exiting) return TimerId::none;
  Timeline& timeline = kernel_.timeline;
  const Lineage lineage{timeline.lineage.cause, timeline.lineage.origin, idle};
  return timeline.post(info.host, timeline.now + std::max(delay, 0ns), std::move(timer), lineage, info.id,
                       info.role == Role::rank);
}

void Process::cancel(TimerId timer) { kernel_.timeline.agenda.cancel(timer); }

std::optional<Port> Process::listen(Port port, SocketHandler& handler) {
  uses_tcp = true;
  return kernel_.tcp.listen(info, port, handler);
}

Socket Process::connect(Address to, SocketHandler& handler, Duration timeout) {
  uses_tcp = true;
  return exiting ? Socket::none : kernel_.tcp.connect(info, to, handler, timeout);
}

void Process::send(Socket socket, Message message) {
  if (exiting || (message->is_heartbeat() && loses_heartbeats(socket))) return;
  kernel_.tcp.send(info, socket, std::move(message));
}

bool Process::loses_heartbeats(Socket socket) {
  const auto owner = kernel_.tcp.owner(socket);
  return owner && (attempt(Operation::heartbeat, info.host, {}) || attempt(Operation::heartbeat, owner->peer, {}));
}

void Process::close(Socket socket) { kernel_.tcp.close(socket); }
void Process::keep_alive(Socket socket, KeepAlive settings) { kernel_.tcp.keep_alive(socket, settings); }

HostId Process::peer(Socket socket) const {
  const auto owner = kernel_.tcp.owner(socket);
  if (!owner) throw Defect("a model asked for the peer of a closed socket");
  return owner->peer;
}

ProcessId Process::spawn(const ProcessInfo& child, const MachineFactory& factory) {
  return exiting ? ProcessId::none : kernel_.spawn(info.host, this, child, factory);
}

template <class Kind>
void Process::pass(ProcessId to, Kind&& input) {
  if (!exiting) kernel_.pass(*this, to, std::forward<Kind>(input));
}

void Process::write(ProcessId to, std::string bytes) { pass(to, input::Written{info.id, std::move(bytes)}); }
void Process::tell(ProcessId to, Message message) { pass(to, input::Told{info.id, std::move(message)}); }
void Process::signal(ProcessId to, Signal signal) { pass(to, input::Signalled{signal}); }

bool Process::alive(ProcessId process) const { return kernel_.find(process) != nullptr; }

std::vector<ProcessId> Process::contained() const {
  std::vector<ProcessId> members;
  for (const Process* process : kernel_.processes_on(info.host)) {
    if (process->container == info.id) members.push_back(process->info.id);
  }
  return members;
}

void Process::exit(WaitStatus status) {
  if (!std::exchange(exiting, true)) exit_status = status;
}

std::optional<Mishap> Process::attempt(Operation operation, HostId host, std::string_view subject) {
  for (const auto& rule : kernel_.mishap_rules) {
    if (auto mishap = rule(operation, host, subject)) return mishap;
  }
  return std::nullopt;
}

bool Process::take_shortcut(std::string_view name, std::uint64_t inputs) {
  if (inputs <= kernel_.settings.shortcuts.longest_exact_stretch) return false;
  kernel_.model_shortcuts.insert(name);
  return true;
}

void Process::record(const Fact& fact) {
  if (!exiting) kernel_.timeline.record(&info, fact);
}

void Process::attribute_to(HostId silent) { kernel_.fabric.blame(silent); }

}  // namespace launchsim

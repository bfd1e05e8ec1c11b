// The operating system as one process sees it. Models meet faults only as their symptoms here.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "models/core/machine.h"

namespace launchsim {

using Callback = std::function<void()>;

inline constexpr Duration local_hop = 2us;  // a write to a socket pair and the wake-up; assumed

struct Hardware {
  std::string name;
  std::uint32_t cpus = 1;
  Bytes memory = Bytes{256} << 30;
  Bytes tmp_disk = Bytes{1} << 40;
  double cpu_speed = 1;  // divides the CPU time that its processes spend
  double bandwidth = 0;  // of its link, in bytes a second; 0 for the network's
  std::uint32_t max_ranks = INT32_MAX;
  std::optional<HostId> file_server;  // where its programs load from
  bool accepts_ssh = true;
};

struct KeepAlive {
  Duration idle;
  Duration interval;
  int probes;
};

// Things that a process asks of its host and that can go wrong there.
enum class Operation : std::uint8_t { exec, ssh, prolog, epilog, heartbeat };

struct Mishap {
  enum class Kind : std::uint8_t { missing, not_in_path, not_executable, bad_format, bad_directory, fail, hang, slow };
  Kind kind;
  Duration takes{};
};

class Context {
 public:
  virtual ~Context() = default;

  virtual const ProcessInfo& self() const = 0;
  virtual const Hardware& hardware(HostId host) const = 0;
  HostId host() const { return self().host; }
  const std::string& host_name(HostId host) const { return hardware(host).name; }

  virtual Time now() const = 0;
  virtual Time boot_time() const = 0;  // of this host; negative if it has been up since before the run
  // Spends CPU time: later effects and inputs wait for it.
  virtual void busy(Duration duration) = 0;
  // A value in [0, 1) from a stream that depends only on the seed, this process's place on its host and `purpose`.
  virtual double draw(std::string_view purpose) = 0;

  // `name` has static lifetime.
  virtual TimerId after(Duration delay, std::string_view name, Callback callback) = 0;
  // For anything that can repeat without end: neither it nor its consequences keep the run going, until one of
  // them is a transition or a milestone.
  virtual TimerId idle_after(Duration delay, std::string_view name, Callback callback) = 0;
  virtual void cancel(TimerId timer) = 0;  // harmless if it has fired or is none

  // TCP. Sends are ordered and may start before the connection stands; calls on a closed socket do nothing.
  virtual std::optional<Port> listen(Port port, SocketHandler& handler) = 0;  // nothing if the port is taken
  virtual Socket connect(Address to, SocketHandler& handler, Duration timeout = never) = 0;
  virtual void send(Socket socket, Message message) = 0;
  virtual void close(Socket socket) = 0;  // what was sent is still delivered
  virtual void keep_alive(Socket socket, KeepAlive settings) = 0;
  virtual HostId peer(Socket socket) const = 0;  // of an open socket

  // Processes on this host. Calls that name a dead process do nothing.
  virtual ProcessId spawn(const ProcessInfo& info, const MachineFactory& factory) = 0;
  virtual void write(ProcessId to, std::string bytes) = 0;  // a socket pair
  virtual void tell(ProcessId to, Message message) = 0;     // the same for a protocol that is not modelled as bytes
  virtual bool alive(ProcessId process) const = 0;
  virtual void signal(ProcessId to, Signal signal) = 0;
  // From now on descendants are tracked as a cgroup would track them, whatever becomes of their parents.
  virtual void contain_descendants() = 0;
  virtual std::vector<ProcessId> contained() const = 0;
  // Takes effect when the current input has been handled; later effects of that input are dropped.
  virtual void exit(WaitStatus status) = 0;

  // `subject` is the program for exec.
  virtual std::optional<Mishap> attempt(Operation operation, HostId host, std::string_view subject = {}) = 0;

  // Whether a model may approximate a stretch of about `inputs` inputs. If so it must, and the result lists `name`,
  // which has static lifetime.
  virtual bool take_shortcut(std::string_view name, std::uint64_t inputs) = 0;

  virtual void record(const Fact& fact) = 0;
  // Says that what follows is a reaction to a host's silence, which no message could carry. Only causes change.
  virtual void attribute_to(HostId silent) = 0;
  void note(std::string_view text) { record(fact::Noted{text}); }
};

}  // namespace launchsim

// Hosts, processes and connections, and the controls that faults and commands have over them.
// It knows nothing of SimGrid, which is a Backend, nor of any launcher.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "sim/world/backend.h"
#include "sim/world/cluster.h"
#include "sim/world/interference.h"

namespace launchsim {

class Kernel;

// Ways to make a large run faster. Each moves times slightly, so the result names those that were taken.
struct Shortcuts {
  // A host steps its ranks this far ahead of the other hosts in one turn.
  Duration rank_lookahead{};
  // Messages up to this size take their route's latency and bandwidth, and do not contend with other traffic.
  Bytes small_message = 0;
  // Time in which only healthy housekeeping would happen is skipped at the end of a run.
  bool skip_idle_ending = false;
  // A model may approximate a stretch of more inputs than this.
  std::uint64_t longest_exact_stretch = UINT64_MAX;

  // With more transfers than this under way, a host that is already sending waits until that one has ended.
  std::size_t most_flows = SIZE_MAX;

  static Shortcuts for_small_runs() { return {.longest_exact_stretch = 500'000}; }
  static Shortcuts for_large_runs() { return {5ms, 64 << 10, true, for_small_runs().longest_exact_stretch, 256}; }
  // No lookahead, which would move a fault that waits for a moment.
  static Shortcuts for_searches() { return {0ms, for_large_runs().small_message, true, 0}; }
};

struct RunSettings {
  std::uint64_t seed = 1;
  std::optional<Time> until;
  Shortcuts shortcuts;
};

struct Ending {
  Time at;                   // `until`, or else when the last thing happened that was not idle housekeeping
  bool at_rest;              // nothing more would ever happen, so a command that has not returned is hung
  bool rests_later = false;  // the look ahead went on until nothing more would happen
};

// Lets a run go on past its stop, to learn how things would end.
struct LookAhead {
  std::vector<Observer*> observers;
  std::uint64_t turns = 0;  // at most
};

class World {
 public:
  // Decides whether an operation on a host goes wrong. `subject` is the program for exec.
  using MishapRule = std::function<std::optional<Mishap>(Operation, HostId, std::string_view subject)>;
  // How long housekeeping could still take to act after the last real activity. `disturbed` says that a fault has
  // fired or a daemon has ended.
  using Patience = std::function<Duration(bool disturbed)>;

  World(const Cluster& cluster, Backend& backend, const RunSettings& settings);
  ~World();

  const Cluster& cluster() const;
  std::uint64_t seed() const;
  Time now() const;
  void observe(Observer& observer);
  void add_patience(Patience patience);
  // A daemon that starts at time 0, in the order of installation, and again whenever its host boots.
  void install_daemon(HostId host, std::string_view name, MachineFactory factory);
  // Actions at equal times run in the order given, and after the daemons of time 0 have started.
  // An observer may call this.
  void at(Time time, Callback action);

  // Calls `on_stop` when the run stops, with everything still in place; observers hear nothing after that. It may
  // then run on unobserved, to learn whether it was at rest.
  Ending run(const std::function<void(Time)>& on_stop);
  void look_ahead(LookAhead how);  // from `on_stop`
  // Stops the run, or the look ahead, after the current turn. An observer may call this.
  void stop();
  // While something counts messages, none may be skipped. An observer may call this.
  void count_messages(bool counting);

  // For actions.

  // Nothing if the host is off.
  std::optional<ProcessId> start_process(HostId host, const ProcessInfo& info, const MachineFactory& factory);
  void start_daemon(HostId host, std::string_view name);  // one that is installed, on a host with power
  void signal(ProcessId process, Signal signal);
  void make_unkillable(ProcessId process, Duration duration);  // as in uninterruptible sleep: signals wait
  void power_off(HostId host);
  void power_on(HostId host, bool keep_boot_time);
  void set_cut(HostId host, bool cut);
  void set_switch_cut(SwitchId id, bool cut);
  // Connections of `hosts` may be affected.
  void interfere(std::shared_ptr<Interference> interference, std::span<const HostId> hosts);
  void stop_interfering(const Interference& interference);
  void reset_connections(const std::function<bool(HostId, HostId)>& chosen);
  void set_slowdown(HostId host, double factor);  // of its CPUs; 1 is none
  void tell(ProcessId process, Message message);  // it comes from no process
  // The fault being injected is what a later silence of this host is put down to.
  void implicate(HostId host);
  void add_mishap_rule(MishapRule rule);
  // Call it before the fault's effects, which then have it as their cause.
  void record_fault(std::string_view name, std::string_view kind);

  // For actions, observers and `on_stop`.

  // When a fault or a daemon's end last changed anything. Nothing if heartbeats may not be skipped now.
  std::optional<Time> calm_since() const;
  Duration patience() const;  // the longest, as things stand
  bool powered(HostId host) const;
  bool cut(HostId host) const;
  bool slowed(HostId host) const;
  bool reachable(HostId from, HostId to) const;
  EventId last_fault_on(HostId host) const;  // 0 if there has been none
  // Whether anything but housekeeping is pending that was set in motion before that event.
  bool has_work_older_than(EventId event) const;
  bool installed(HostId host, std::string_view daemon) const;
  std::vector<const ProcessInfo*> processes_on(HostId host) const;  // the live ones, oldest first
  const ProcessInfo* find(ProcessId process) const;                 // null if it has ended
  ProcessId newest_process() const;
  bool stopped(ProcessId process) const;
  std::vector<Wait> waits_of(ProcessId process) const;
  std::vector<std::string_view> approximations() const;  // the shortcuts taken so far

 private:
  std::unique_ptr<Kernel> kernel_;
};

}  // namespace launchsim

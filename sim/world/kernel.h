// The process table and the rules by which processes start, take inputs, are signalled and end.
#pragma once

#include <memory>
#include <set>
#include <vector>

#include "sim/world/process.h"
#include "sim/world/tcp.h"
#include "sim/world/world.h"

namespace launchsim {

class Kernel {
 public:
  struct Daemon {
    std::string_view name;
    MachineFactory factory;
  };
  struct Host {
    std::vector<Process*> processes;  // in no useful order
    std::vector<Daemon> daemons;
    Time boot_time = -24h;
    std::uint64_t random_key = 0;
    double cpu_speed = 1;
    std::uint32_t processes_started = 0;
  };

  Kernel(const Cluster& machines, Backend& runner, const RunSettings& run_settings);

  Host& host(HostId id) { return hosts_[index_of(id)]; }
  Process* find(ProcessId id) const { return processes_[index_of(id)].get(); }
  ProcessId newest_process() const { return static_cast<ProcessId>(processes_.size() - 1); }
  std::vector<Process*> processes_on(HostId id) const;  // oldest first

  ProcessId spawn(HostId host, Process* parent, ProcessInfo info, const MachineFactory& factory);
  template <class Kind>
  void pass(const Process& from, ProcessId to, Kind&& input) {
    const Process* receiver = find(to);
    if (receiver == nullptr) return;
    const bool rank_local = from.info.role == Role::rank || receiver->info.role == Role::rank;
    timeline.post(receiver->info.host, timeline.now + local_hop, std::forward<Kind>(input), timeline.lineage, to,
                  rank_local);
  }
  void signal(Process& process, Signal signal);
  void end(Process& process, WaitStatus status, bool lost_with_host = false);

  Duration longest_patience() const;

  // The process that would run if this work were done at that time, if any.
  Process* runner_of(const Work& work, Time at) const;
  void perform(Agenda::Slot slot, Time at);

  const Cluster& cluster;
  Backend& backend;
  const RunSettings settings;
  Timeline timeline;
  Fabric fabric;
  Tcp tcp;
  std::vector<World::MishapRule> mishap_rules;
  std::vector<World::Patience> patience;
  std::vector<Callback> after_boot;
  LookAhead look_ahead;
  bool stop_asked = false;
  bool booted = false;
  bool counting_messages = false;
  std::optional<Time> last_disturbance;
  std::set<std::string_view> model_shortcuts;
  bool ran_ahead = false;
  bool skipped_idle_ending = false;

 private:
  void run(Process& process, Agenda::Slot slot);
  void schedule_inbox(Process& process);
  void leave_host(Process& process);

  std::vector<Host> hosts_;
  std::vector<std::unique_ptr<Process>> processes_;  // by id; null once ended
};

}  // namespace launchsim

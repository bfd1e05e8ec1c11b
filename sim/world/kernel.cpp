#include "sim/world/kernel.h"

#include <algorithm>
#include <utility>

#include <xxhash.h>

namespace launchsim {

Kernel::Kernel(const Cluster& machines, Backend& runner, const RunSettings& run_settings)
    : cluster(machines),
      backend(runner),
      settings(run_settings),
      timeline(cluster.hosts.size()),
      fabric(cluster, timeline, backend, settings.shortcuts),
      tcp(cluster, timeline, fabric),
      hosts_(cluster.hosts.size()),
      processes_(1) {
  for (std::size_t i = 0; i < hosts_.size(); ++i) {
    const Hardware& hardware = cluster.hosts[i];
    hosts_[i].random_key = XXH3_64bits_withSeed(hardware.name.data(), hardware.name.size(), settings.seed);
    hosts_[i].cpu_speed = hardware.cpu_speed;
  }
}

std::vector<Process*> Kernel::processes_on(HostId id) const {
  std::vector<Process*> found = hosts_[index_of(id)].processes;
  std::ranges::sort(found, {}, &Process::serial_on_host);
  return found;
}

ProcessId Kernel::spawn(HostId host_id, Process* parent, ProcessInfo info, const MachineFactory& factory) {
  info.id = ProcessId{static_cast<std::uint32_t>(processes_.size())};
  info.host = host_id;
  if (parent != nullptr) {
    info.parent = parent->info.id;
    if (info.command == CommandId::none) info.command = parent->info.command;
    ++parent->live_children;
  }
  Process& process = *processes_.emplace_back(std::make_unique<Process>(*this, info));
  if (parent != nullptr) process.container = parent->contains ? parent->info.id : parent->container;
  Host& home = host(host_id);
  process.position_on_host = static_cast<std::uint32_t>(home.processes.size());
  process.serial_on_host = home.processes_started++;
  process.free_at = timeline.now;
  home.processes.push_back(&process);
  process.machine = factory(process);

  timeline.mark_active();
  const Lineage started = timeline.record_branch(&process.info, fact::Started{});
  timeline.agenda.push_back(process.inbox,
                            timeline.agenda.store(input::Start{}, started, info.id, info.role == Role::rank));
  schedule_inbox(process);
  return info.id;
}

void Kernel::signal(Process& process, Signal signal) {
  if (process.unkillable && process.free_at > timeline.now) {
    timeline.post(process.info.host, process.free_at, input::Signalled{signal}, timeline.lineage, process.info.id);
    return;
  }
  timeline.mark_active();
  timeline.record(&process.info, fact::Signalled{signal});
  if (signal == Signal::kill) return end(process, WaitStatus::killed(signal));
  if (signal == Signal::stop) {
    process.stopped = true;
    return;
  }
  const Agenda::Slot slot = timeline.agenda.store(input::Signalled{signal}, timeline.lineage, process.info.id,
                                                  process.info.role == Role::rank);
  // A process that is continued takes its pending signals before anything else.
  if (process.stopped && process.started) {
    timeline.agenda.push_front(process.inbox, slot);
  } else {
    timeline.agenda.push_back(process.inbox, slot);
  }
  if (signal == Signal::cont) process.stopped = false;
  schedule_inbox(process);
}

void Kernel::end(Process& process, WaitStatus status, bool lost_with_host) {
  const Time then = timeline.now;
  if (!lost_with_host && !process.unkillable) timeline.now = std::max(timeline.now, process.free_at);
  const ProcessInfo& info = process.info;
  if (info.role == Role::daemon && info.parent == ProcessId::none) last_disturbance = timeline.now;
  timeline.mark_active();
  timeline.record(&info, fact::Exited{status, lost_with_host});

  leave_host(process);
  if (process.uses_tcp) tcp.process_ended(info);
  while (!process.inbox.empty()) timeline.agenda.release(timeline.agenda.pop_front(process.inbox));
  if (Process* parent = find(info.parent)) {
    --parent->live_children;
    pass(process, info.parent, input::ChildExited{info.id, status});
  }
  if (process.live_children > 0 && !lost_with_host) {
    for (const Process* other : processes_on(info.host)) {
      if (other->info.parent != info.id) continue;
      pass(process, other->info.id, input::ParentExited{});
      // Launchers give ranks process groups of their own, and Linux wakes an orphaned group that is stopped.
      if (!other->stopped || other->info.role != Role::rank) continue;
      for (const Signal sent : {Signal::hup, Signal::cont}) pass(process, other->info.id, input::Signalled{sent});
    }
  }
  backend.process_ended(info);
  process.exiting = true;
  process.machine.reset();
  processes_[index_of(info.id)].reset();
  timeline.now = then;
}

void Kernel::leave_host(Process& process) {
  auto& processes = host(process.info.host).processes;
  processes.back()->position_on_host = process.position_on_host;
  processes[process.position_on_host] = processes.back();
  processes.pop_back();
}

Duration Kernel::longest_patience() const {
  Duration longest{};
  for (const auto& each : patience) longest = std::max(longest, each(last_disturbance.has_value()));
  // A link that flaps slowly has yet to show both of its states.
  return longest + std::min<Duration>(fabric.longest_period(), 24h * 365);
}

Process* Kernel::runner_of(const Work& work, Time at) const {
  Process* process = find(work.target);
  if (process == nullptr || process->stopped || process->free_at > at) return nullptr;
  if (std::holds_alternative<input::Signalled>(work.input)) return nullptr;
  return std::holds_alternative<input::NextInInbox>(work.input) != process->inbox.empty() ? process : nullptr;
}

void Kernel::perform(Agenda::Slot slot, Time at) {
  Agenda& agenda = timeline.agenda;
  Work& work = agenda.work(slot);
  Process* const runner = runner_of(work, at);
  Process* const target = find(work.target);
  timeline.now = at;
  timeline.lineage = work.lineage;

  if (auto* chore = std::get_if<input::Chore>(&work.input)) {
    chore->callback();
    agenda.release(slot);
  } else if (target == nullptr) {
    agenda.release(slot);
  } else if (const auto* signalled = std::get_if<input::Signalled>(&work.input)) {
    const Signal which = signalled->signal;
    agenda.release(slot);
    signal(*target, which);
  } else if (std::holds_alternative<input::NextInInbox>(work.input)) {
    agenda.release(slot);
    target->inbox_scheduled = false;
    runner != nullptr ? run(*target, agenda.pop_front(target->inbox)) : schedule_inbox(*target);
  } else if (runner != nullptr) {
    run(*target, slot);
  } else {
    agenda.push_back(target->inbox, slot);
    schedule_inbox(*target);
  }
}

void Kernel::run(Process& process, Agenda::Slot slot) {
  Work& stored = timeline.agenda.work(slot);
  timeline.lineage = stored.lineage;
  timeline.agenda.begin(slot);
  if (!timeline.lineage.idle) timeline.mark_active();
  process.unkillable = false;
  process.handle(stored.input);
  timeline.agenda.release(slot);
  process.free_at = timeline.now;
  process.exiting ? end(process, process.exit_status) : schedule_inbox(process);
}

void Kernel::schedule_inbox(Process& process) {
  if (process.inbox.empty() || process.stopped || std::exchange(process.inbox_scheduled, true)) return;
  timeline.post(process.info.host, std::max(process.free_at, timeline.now), input::NextInInbox{}, Lineage{},
                process.info.id, timeline.agenda.work(process.inbox.first).rank_local);
}

}  // namespace launchsim

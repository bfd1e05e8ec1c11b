#include "sim/world/world.h"

#include <algorithm>

#include "sim/world/kernel.h"
#include "sim/world/run_loop.h"

namespace launchsim {
namespace {

void start_installed(Kernel& kernel, HostId host, const Kernel::Daemon& daemon) {
  kernel.spawn(host, nullptr, {.name = daemon.name, .role = Role::daemon}, daemon.factory);
}

}  // namespace

World::World(const Cluster& cluster, Backend& backend, const RunSettings& settings)
    : kernel_(std::make_unique<Kernel>(cluster, backend, settings)) {}

World::~World() = default;

const Cluster& World::cluster() const { return kernel_->cluster; }
std::uint64_t World::seed() const { return kernel_->settings.seed; }
Time World::now() const { return kernel_->timeline.now; }
void World::observe(Observer& observer) { kernel_->timeline.observe(observer); }
void World::add_patience(Patience patience) { kernel_->patience.push_back(std::move(patience)); }
void World::add_mishap_rule(MishapRule rule) {
  kernel_->mishap_rules.push_back(std::move(rule));
  kernel_->last_disturbance = now();  // so that no heartbeat that it would strike is skipped
}

void World::install_daemon(HostId host, std::string_view name, MachineFactory factory) {
  auto& daemons = kernel_->host(host).daemons;
  daemons.push_back({name, std::move(factory)});
  kernel_->timeline.chore(host, 0s, [this, host, index = daemons.size() - 1] {
    start_installed(*kernel_, host, kernel_->host(host).daemons[index]);
  });
}

void World::at(Time time, Callback action) {
  Timeline& timeline = kernel_->timeline;
  const Lineage lineage{timeline.lineage.cause, timeline.lineage.origin, false};
  const auto schedule = [&timeline, lineage](Time when, Callback callback) {
    timeline.post(timeline.director_lane, when, input::Chore{std::move(callback)}, lineage);
  };
  if (kernel_->booted) return schedule(std::max(time, timeline.now), std::move(action));
  kernel_->after_boot.emplace_back([schedule, time, action = std::move(action)] { schedule(time, action); });
}

Ending World::run(const std::function<void(Time)>& on_stop) {
  // One chore spawns each daemon and the next turn starts it, so the actions wait for two rounds.
  Timeline& timeline = kernel_->timeline;
  timeline.post(timeline.director_lane, 0s, input::Chore{[this] {
                  kernel_->booted = true;
                  for (const Callback& schedule : std::exchange(kernel_->after_boot, {})) schedule();
                }},
                Lineage{});
  RunLoop loop(*kernel_, on_stop);
  kernel_->backend.run(loop);
  return loop.ending();
}

void World::look_ahead(LookAhead how) { kernel_->look_ahead = std::move(how); }
void World::stop() { kernel_->stop_asked = true; }
void World::count_messages(bool counting) { kernel_->counting_messages = counting; }

std::optional<ProcessId> World::start_process(HostId host, const ProcessInfo& info, const MachineFactory& factory) {
  if (!powered(host)) return std::nullopt;
  return kernel_->spawn(host, nullptr, info, factory);
}

void World::start_daemon(HostId host, std::string_view name) {
  start_installed(*kernel_, host, *std::ranges::find(kernel_->host(host).daemons, name, &Kernel::Daemon::name));
}

bool World::installed(HostId host, std::string_view daemon) const {
  return std::ranges::count(kernel_->host(host).daemons, daemon, &Kernel::Daemon::name) > 0;
}

void World::signal(ProcessId process, Signal signal) {
  Process* found = kernel_->find(process);
  if (found == nullptr) return;
  implicate(found->info.host);
  const Lineage fault = kernel_->timeline.lineage;
  kernel_->signal(*found, signal);
  kernel_->timeline.lineage = fault;
}

void World::make_unkillable(ProcessId process, Duration duration) {
  Process* found = kernel_->find(process);
  if (found == nullptr) return;
  implicate(found->info.host);
  found->unkillable = true;
  found->free_at = std::max(found->free_at, now() + duration);
}

void World::power_off(HostId host) {
  if (!powered(host)) return;
  implicate(host);
  Fabric::Link& link = kernel_->fabric.link(host);
  link.powered = false;
  ++link.incarnation;
  const Lineage fault = kernel_->timeline.lineage;
  for (Process* process : kernel_->processes_on(host)) {
    kernel_->end(*process, WaitStatus::killed(Signal::kill), true);
    kernel_->timeline.lineage = fault;
  }
  kernel_->tcp.watch_connections_of(host);
}

void World::power_on(HostId host, bool keep_boot_time) {
  if (powered(host)) return;
  kernel_->fabric.link(host).powered = true;
  if (!keep_boot_time) kernel_->host(host).boot_time = now();
  for (const Kernel::Daemon& daemon : kernel_->host(host).daemons) start_installed(*kernel_, host, daemon);
}

void World::set_cut(HostId host, bool cut) {
  kernel_->fabric.link(host).cut = cut;
  if (!cut) return;
  implicate(host);
  kernel_->tcp.watch_connections_of(host);
}

void World::set_switch_cut(SwitchId id, bool cut) {
  kernel_->fabric.set_switch_cut(id, cut);
  if (!cut) return;
  for (std::size_t index = 0; index < cluster().hosts.size(); ++index) {
    const auto host = static_cast<HostId>(index);
    if (!cluster().network.behind(host, id)) continue;
    implicate(host);
    kernel_->tcp.watch_connections_of(host);
  }
}

void World::interfere(std::shared_ptr<Interference> interference, std::span<const HostId> hosts) {
  kernel_->fabric.add(std::move(interference));
  for (const HostId host : hosts) {
    implicate(host);
    kernel_->tcp.watch_connections_of(host);
  }
}

void World::stop_interfering(const Interference& interference) { kernel_->fabric.remove(interference); }

void World::reset_connections(const std::function<bool(HostId, HostId)>& chosen) {
  kernel_->tcp.reset_connections(chosen);
}

void World::set_slowdown(HostId host, double factor) {
  implicate(host);
  kernel_->host(host).cpu_speed = cluster().hosts[index_of(host)].cpu_speed / factor;
}

void World::tell(ProcessId process, Message message) {
  const ProcessInfo* found = find(process);
  if (found == nullptr) return;
  implicate(found->host);
  Timeline& timeline = kernel_->timeline;
  timeline.post(found->host, now(), input::Told{ProcessId::none, std::move(message)}, timeline.lineage, process);
}

void World::implicate(HostId host) {
  kernel_->fabric.link(host).last_fault = kernel_->timeline.lineage.origin;
  kernel_->last_disturbance = now();
}

void World::record_fault(std::string_view name, std::string_view kind) {
  kernel_->last_disturbance = now();
  kernel_->timeline.record(nullptr, fact::FaultFired{name, kind});
}

std::optional<Time> World::calm_since() const {
  if (kernel_->counting_messages || !kernel_->fabric.only_split()) return std::nullopt;
  return kernel_->last_disturbance.value_or(0s);
}

Duration World::patience() const { return kernel_->longest_patience(); }
bool World::powered(HostId host) const { return kernel_->fabric.link(host).powered; }
bool World::cut(HostId host) const { return kernel_->fabric.link(host).cut; }
bool World::slowed(HostId host) const {
  return kernel_->host(host).cpu_speed < cluster().hosts[index_of(host)].cpu_speed;
}
bool World::reachable(HostId from, HostId to) const { return kernel_->fabric.reachable(from, to); }
EventId World::last_fault_on(HostId host) const { return kernel_->fabric.link(host).last_fault; }

bool World::has_work_older_than(EventId event) const {
  const Timeline& timeline = kernel_->timeline;
  return timeline.agenda.earliest_in(timeline.director_lane) != never ||
         timeline.agenda.any_active([&](const Work& work) {
           const bool timer = std::holds_alternative<input::Timer>(work.input);
           return timer && work.lineage.cause < event && find(work.target) != nullptr;
         });
}

std::vector<const ProcessInfo*> World::processes_on(HostId host) const {
  std::vector<const ProcessInfo*> found;
  for (const Process* process : kernel_->processes_on(host)) found.push_back(&process->info);
  return found;
}

const ProcessInfo* World::find(ProcessId process) const {
  const Process* found = kernel_->find(process);
  return found != nullptr ? &found->info : nullptr;
}

ProcessId World::newest_process() const { return kernel_->newest_process(); }

bool World::stopped(ProcessId process) const {
  const Process* found = kernel_->find(process);
  return found != nullptr && found->stopped;
}

std::vector<Wait> World::waits_of(ProcessId process) const {
  const Process* found = kernel_->find(process);
  if (found != nullptr && found->unkillable && found->free_at > now()) return {{"its uninterruptible sleep to end"}};
  return found != nullptr && found->started ? found->machine->waits() : std::vector<Wait>{};
}

std::vector<std::string_view> World::approximations() const {
  std::vector<std::string_view> taken(kernel_->model_shortcuts.begin(), kernel_->model_shortcuts.end());
  if (kernel_->ran_ahead) taken.emplace_back("rank_lookahead");
  if (kernel_->fabric.took_shortcut()) taken.emplace_back("uncontended_small_messages");
  if (kernel_->fabric.queued_transfers()) taken.emplace_back("queued_transfers");
  if (kernel_->skipped_idle_ending) taken.emplace_back("skipped_idle_ending");
  return taken;
}

}  // namespace launchsim

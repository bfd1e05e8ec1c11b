// A job's way from INIT to its launch message (4.1.4, plm_base_launch_support.c).
#include <algorithm>

#include <fmt/core.h>

#include "models/orte/mpirun/mpirun.h"

namespace launchsim::orte {

void Mpirun::enter(Job& job, JobState state) {
  if (job.id == 1) account_->job_states.push_back(state);
  job_states().enter(os(), std::to_string(job.id), job.state, state);
}

void Mpirun::enter_apps(Job& job, AppState state) {
  job.app_states.resize(job.apps.size());
  for (std::size_t app = 0; app < job.apps.size(); ++app) {
    app_states().enter(os(), fmt::format("{}:{}", job.id, app), job.app_states[app], state);
  }
}

Job& Mpirun::new_job(std::vector<AppContext> apps, MappingPolicy policy) {
  ++unfinished_jobs_;
  const auto id = static_cast<JobId>(jobs_.size() + 1);
  return jobs_.emplace_back(Job{.id = id, .apps = std::move(apps), .policy = std::move(policy)});
}

void Mpirun::spawn(Vpid origin, const report::LaunchJob& spawned) {
  if (terminating_) return;
  // A child inherits no mapping directive but the leave to oversubscribe.
  Job& job = new_job({{request().find_program(spawned.program), spawned.ranks}},
                     {.oversubscribe = request().policy.oversubscribe});
  job.spawner = {origin, spawned.room, spawned.spawner};
  submit(job);
}

void Mpirun::submit(Job& job) {
  enter(job, JobState::init);
  enter_apps(job, AppState::init);
  enter(job, JobState::init_complete);
  if (parameters().staged_execution && !job.for_debugger && job.apps.front().ranks == 0) {
    return refuse(job, JobState::silent_abort, "staged execution needs -np");
  }
  enter(job, JobState::allocate);
  if (job.id == 1 && !allocate()) return refuse(job, JobState::alloc_failed, request().no_allocation);
  enter(job, JobState::allocation_complete);
  enter(job, JobState::launch_daemons);
  if (job.id == 1) os().record(fact::PhaseReached{Phase::launch});
  if (!launch_daemons()) {
    return refuse(job, JobState::never_launched,
                  "daemons can start here only through Slurm, and mpirun is not in a job");
  }
  enter(job, JobState::daemons_launched);
  awaiting_daemons_.push_back(&job);
  if (unreported_ == 0) launch_waiting_jobs();
}

void Mpirun::launch_waiting_jobs() {
  for (Job* job : std::exchange(awaiting_daemons_, {})) {
    if (terminating_) return;
    for (const JobState state : {JobState::daemons_reported, JobState::vm_ready, JobState::map}) enter(*job, state);
    if (map(*job)) send_launch_message(*job);
  }
}

bool Mpirun::map(Job& job) {
  std::vector<NodeLoad> nodes = pool_.open_for_mapping();
  if (!request().node_changes.empty() && std::ranges::none_of(nodes, &NodeLoad::usable)) {
    refuse(job, JobState::cannot_launch, "no node of the pool is available");
    return false;
  }
  if (job.for_debugger) {
    for (NodeLoad& node : nodes) node = {.slots = 1, .usable = node.usable};
  }
  Placement placement = map_job(std::move(nodes), job.apps, job.policy, bookmark_);
  if (!placement.failure.empty()) {
    refuse(job, JobState::map_failed, placement.failure);
    return false;
  }

  os().busy(vm_->costs().map_rank * placement.node_of_rank.size());
  job.app_ends = std::move(placement.app_ends);
  job.procs.reserve(placement.node_of_rank.size());
  for (const std::uint32_t node : placement.node_of_rank) {
    job.procs.push_back({.node = node});
    enter_proc(job, static_cast<Rank>(job.procs.size() - 1), ProcState::init);
    if (job.for_debugger) continue;
    pool_.take_slot(node);
    bookmark_ = node;
  }
  enter_apps(job, AppState::all_mapped);
  return true;
}

void Mpirun::send_launch_message(Job& job) {
  for (const JobState state : {JobState::map_complete, JobState::system_prep, JobState::launch_apps}) enter(job, state);
  job.launch = build_launch(job, {});
  enter(job, JobState::send_launch_msg);
  xcast(order::AddLocalProcs{job.launch});
  if (job.id == 1) watch_heartbeats();
  if (parameters().startup_timeout == 0) return;
  job.startup_timer = loop_.after(std::chrono::seconds(parameters().startup_timeout), "orte_startup_timeout",
                                  [this, &job] { on_startup_timeout(job); });
}

std::shared_ptr<Launch> Mpirun::build_launch(const Job& job, const std::vector<Rank>& relocated) {
  std::vector<std::uint32_t> position(request().nodes.size(), Launch::no_node);
  for (const Proc& proc : job.procs) position[proc.node] = 0;
  std::vector<HostId> hosts;
  for (std::uint32_t node = 0; node < position.size(); ++node) {
    const std::optional<HostId> host = request().nodes[node].host;
    if (position[node] == Launch::no_node || !host) continue;
    position[node] = static_cast<std::uint32_t>(hosts.size());
    hosts.push_back(*host);
  }

  auto launch = std::make_shared<Launch>(Launch{.job = job.id});
  launch->node_of_daemon.assign(daemons_.size(), Launch::no_node);
  const auto involve = [&](const Proc& proc) {
    launch->node_of_daemon[pool_.daemon_of(proc.node)] = position[proc.node];
  };
  std::vector<std::uint32_t> node_of_rank;
  node_of_rank.reserve(job.procs.size());
  for (const Proc& proc : job.procs) {
    node_of_rank.push_back(position[proc.node]);
    if (relocated.empty()) involve(proc);
  }
  for (const Rank rank : relocated) {
    launch->relocated.push_back({rank, job.procs[rank].restarts});
    involve(job.procs[rank]);
  }
  for (std::size_t app = 0; app < job.apps.size(); ++app)
    launch->apps.push_back({job.apps[app].program, job.app_ends[app]});

  const auto layout = std::make_shared<const Layout>(std::move(hosts), std::move(node_of_rank));
  const std::string job_name = fmt::format("orte.{}.{}", request().family, job.id);
  const std::string name = relocated.empty() ? job_name : fmt::format("{}.{}", job_name, ++relocated_launches_);
  const pmix::Proc spawner = job.spawner ? job.spawner->proc : pmix::Proc{};
  launch->space = std::make_shared<pmix::Namespace>(name, layout, spawner.group, spawner.rank);
  launch->group = std::make_shared<const TaskGroup>(TaskGroup{.layout = layout,
                                                              .pmi = PmiFlavour::pmix,
                                                              .job_id = job_name,
                                                              .attempt = request().attempt,
                                                              .spawned = job.spawner.has_value(),
                                                              .environment = request().environment});
  if (job.id == 1 && relocated.empty()) os().record(fact::Placed{layout.get()});
  if (job.id == 1 && !relocated.empty()) account_->relocated_layout = layout;
  return launch;
}

void Mpirun::refuse(Job& job, JobState state, const std::string& why) {
  const std::string text = fmt::format("{}: {}", job_states().name_of(state), why);
  os().note(fmt::format("mpirun cannot launch {}; {}", job.id == 1 ? "the job" : "a spawned job", text));
  enter(job, state);
  status_.offer(1, text);
  halting_ = true;
  answer_spawner(job);
  enter(job, JobState::terminated);
  finish(job);
}

void Mpirun::answer_spawner(Job& job) {
  const auto spawner = std::exchange(job.spawner, std::nullopt);
  if (spawner)
    router_.send(spawner->daemon, peer::LaunchResponse{spawner->room, job.launch ? job.launch->space : nullptr});
}

}  // namespace launchsim::orte

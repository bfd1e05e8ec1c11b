#include "models/slurm/ctld/steps.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/slurm/ctld/agent.h"
#include "models/slurm/ctld/time_limits.h"
#include "models/slurm/ctld/usage.h"
#include "models/slurm/placement/task_layout.h"
#include "models/slurm/rpc/route.h"

namespace launchsim::slurm {
namespace {

constexpr std::size_t sruns_woken_at_once = 8;

// NO_VAL, which beats every real status and is printed as 0:126.
constexpr WaitStatus unreported_status{0x7ffffffe};

struct StepNodes {
  std::vector<std::uint32_t> places;  // ascending
  std::vector<std::uint32_t> slots;
};

// How many tasks fit on one node of the job, now or once other steps have ended.
std::uint32_t slots_at(const Controller& ctld, const Job& job, const StepRequest& request, std::size_t place,
                       bool now) {
  const Shape& shape = request.shape;
  if (std::ranges::binary_search(shape.excluded, job.holding.allocation->hosts[place])) return 0;
  const std::uint32_t used = now && !request.overlap ? job.holding.step_cpus[place] : 0;
  if (used > 0 && !request.exact) return 0;
  if (now && !ctld.records->nodes[node_at(ctld, job, place)].is_up()) return 0;
  const std::uint32_t free = job.holding.allocation->cpus[place] - used;
  const std::uint32_t slots = std::min(shape.overcommit ? free : free / shape.task_cpus(),
                                       ctld.config.nodes[node_at(ctld, job, place)].max_tasks);
  return shape.tasks_per_node > 0 ? std::min(slots, shape.tasks_per_node) : slots;
}

std::optional<StepNodes> pick_step_nodes(const Controller& ctld, const Job& job, const StepRequest& request, bool now) {
  const Shape& shape = request.shape;
  const std::vector<HostId>& hosts = job.holding.allocation->hosts;
  std::vector<std::pair<std::uint32_t, std::uint32_t>> picked;
  std::uint64_t total = 0;
  const auto pick = [&](std::uint32_t place) {
    const std::uint32_t slots = slots_at(ctld, job, request, place, now);
    if (slots > 0) picked.emplace_back(place, slots);
    total += slots;
    return slots > 0;
  };

  for (const HostId host : shape.required) {
    const auto place = job.holding.positions->find(host);
    if (!place || !pick(*place)) return std::nullopt;
  }
  for (std::uint32_t place = 0; place < hosts.size() && picked.size() < shape.max_nodes; ++place) {
    if (!std::ranges::binary_search(shape.required, hosts[place])) pick(place);
  }
  if (picked.size() < shape.min_nodes || (total < shape.tasks && !shape.overcommit)) return std::nullopt;

  std::ranges::sort(picked);
  StepNodes nodes;
  for (const auto& [place, slots] : picked) {
    nodes.places.push_back(place);
    nodes.slots.push_back(slots);
  }
  return nodes;
}

Error why_step_cannot_start(const Controller& ctld, const Job& job, const StepRequest& request) {
  if (request.shape.min_nodes > job.holding.allocation->hosts.size()) return Error::node_config_unavailable;
  return pick_step_nodes(ctld, job, request, false) ? Error::nodes_busy : Error::too_many_cpus;
}

// A job's first step waits until all of its nodes are in touch.
bool nodes_are_ready(const Controller& ctld, const Job& job) {
  return job.next_step > 0 || std::ranges::none_of(job.holding.allocation->hosts, [&](HostId host) {
           return ctld.records->nodes[ctld.config.node_on(host)].not_responding == Flag::set;
         });
}

const Step& add_step(Controller& ctld, Job& job, const msg::CreateStep& create, const StepNodes& nodes) {
  const StepRequest& request = *create.request;
  std::vector<HostId> hosts;
  hosts.reserve(nodes.places.size());
  for (const std::uint32_t place : nodes.places) hosts.push_back(job.holding.allocation->hosts[place]);

  Step& step = job.steps.emplace_back(Step{job.accounts.size(), {job.id, job.next_step++}, create.request});
  step.positions = std::make_shared<const HostPositions>(hosts);
  step.unfinished = Countdown(hosts.size());
  step.srun = create.srun;
  step.layout = std::make_shared<const Layout>(
      lay_out_tasks(std::move(hosts), nodes.slots, request.shape.tasks, request.shape.distribution));
  for (std::uint32_t node = 0; node < nodes.places.size() && !request.overlap; ++node) {
    const std::uint32_t place = nodes.places[node];
    const std::uint32_t free = job.holding.allocation->cpus[place] - job.holding.step_cpus[place];
    const auto needed = static_cast<std::uint32_t>(step.layout->ranks_on(node).size()) * request.shape.task_cpus();
    step.cpus.push_back(request.exact ? std::min(needed, free) : free);
    job.holding.step_cpus[place] += step.cpus.back();
  }
  job.accounts.push_back(
      {step.id, job.restarts, request.name, step.layout->node_count(), step.layout->rank_count(), ctld.os.now()});
  job.last_active = ctld.second();
  ctld.changed(job);
  return step;
}

// Raw wait statuses are compared, so any exit code beats any signal.
void keep_worse(WaitStatus& kept, WaitStatus status) {
  if (status == out_of_memory_status || status > kept) kept = status;
}

void report_nodes(Job& job, Step& step, std::uint32_t first, std::uint32_t last, WaitStatus status) {
  std::optional<WaitStatus>& kept = job.accounts[step.account].status;
  if (!kept) kept = status;
  keep_worse(*kept, status);
  for (std::uint32_t node = first; node <= last; ++node) step.unfinished.report(node);
}

void close_step(Controller& ctld, Job& job, const Step& step) {
  StepAccount& account = job.accounts[step.account];
  account.ended = ctld.os.now();
  keep_worse(job.derived_status, account.status.value_or(unreported_status));
  for (std::uint32_t node = 0; node < step.cpus.size(); ++node) {
    const auto place = job.holding.positions->find(step.layout->hosts()[node]);
    if (place) job.holding.step_cpus[*place] -= step.cpus[node];
  }
}

void wake_waiting_sruns(Controller& ctld, Job& job) {
  const auto end = job.waiting_sruns.begin() + std::min(job.waiting_sruns.size(), sruns_woken_at_once);
  for (auto srun = job.waiting_sruns.begin(); srun != end; ++srun) notify_step_client(ctld, *srun, msg::WakeStep{});
  job.waiting_sruns.erase(job.waiting_sruns.begin(), end);
}

// When a plugin fails, every node asks for the step to be killed, and slurmctld tells every node each time. As a
// shortcut, a kill that closely follows another stops at the first forwarders, which costs slurmctld the same.
std::vector<HostId> targets_of_kill(Controller& ctld, Step& step) {
  const std::vector<HostId>& hosts = step.layout->hosts();
  const auto calm_since = ctld.site.calm_since();
  const bool is_echo =
      calm_since && *calm_since < step.killed_everywhere && ctld.os.now() < step.killed_everywhere + 1s;
  const std::uint64_t inputs = step.kills++ * hosts.size() * inputs_per_call;
  if (!is_echo || !ctld.os.take_shortcut("pruned_kills", inputs)) {
    step.killed_everywhere = ctld.os.now();
    return hosts;
  }
  std::vector<HostId> forwarders;
  for (const HostRun& run : split_targets(ctld.config, HostRun::of(hosts))) forwarders.push_back(run.head());
  return forwarders;
}

}  // namespace

Step* find_step(Job& job, StepId id) {
  const auto found = std::ranges::find(job.steps, id, &Step::id);
  return found == job.steps.end() ? nullptr : &*found;
}

msg::Body create_step(Controller& ctld, const msg::CreateStep& create) {
  Job* job = ctld.find_job(create.job);
  if (job == nullptr) return msg::ReturnCode{Error::invalid_job};
  if (job->state == JobState::suspended) return msg::ReturnCode{Error::disabled};
  if (job->state == JobState::pending) return msg::ReturnCode{Error::duplicate_job};
  if (job->is_finished() || job->deadline() <= ctld.second()) return msg::ReturnCode{Error::already_done};

  std::erase(job->waiting_sruns, create.srun);
  const auto nodes = nodes_are_ready(ctld, *job) ? pick_step_nodes(ctld, *job, *create.request, true) : std::nullopt;
  if (!nodes) {
    const Error error = why_step_cannot_start(ctld, *job, *create.request);
    if (error == Error::nodes_busy) job->waiting_sruns.push_back(create.srun);
    return msg::ReturnCode{error};
  }
  if (create.request->shape.tasks > nodes->places.size() * ctld.config.max_tasks_per_node)
    return msg::ReturnCode{Error::bad_task_count};
  const Step& step = add_step(ctld, *job, create, *nodes);
  watch_step_limit(ctld, *job, step);
  ctld.os.busy(ctld.site.costs.sign_credential + step.layout->node_count() * ctld.site.costs.controller_node);
  return msg::StepCreated{.id = step.id, .layout = step.layout, .credential_made = ctld.second()};
}

msg::Body look_up_step(Controller& ctld, StepId id) {
  Job* job = ctld.find_job(id.job);
  const Step* step = job != nullptr ? find_step(*job, id) : nullptr;
  if (step == nullptr) return msg::ReturnCode{Error::invalid_job};
  return msg::StepCreated{msg::step_layout_reply, id, step->layout};
}

Error signal_step(Controller& ctld, StepId id, Signal signal) {
  Job* job = ctld.find_job(id.job);
  if (job == nullptr) return Error::invalid_job;
  if (job->is_finished()) return Error::already_done;
  if (job->state != JobState::running) return Error::in_transition;
  if (id.is_batch() && job->is_batch()) {
    send_to_nodes(ctld, {job->holding.batch_host}, msg::SignalTasks{id, signal});
    return Error::none;
  }
  Step* step = find_step(*job, id);
  if (step == nullptr) return Error::invalid_job;
  if (signal == Signal::kill) notify_step_client(ctld, step->srun, msg::JobComplete{});
  send_to_nodes(ctld, signal == Signal::kill ? targets_of_kill(ctld, *step) : step->layout->hosts(),
                msg::SignalTasks{id, signal});
  return Error::none;
}

Error complete_step(Controller& ctld, const msg::StepComplete& complete) {
  Job* job = ctld.find_job(complete.id.job);
  Step* step = job != nullptr ? find_step(*job, complete.id) : nullptr;
  if (step == nullptr) return Error::invalid_job;
  report_nodes(*job, *step, complete.first_node, complete.last_node, complete.status);
  ctld.changed(*job);
  if (step->unfinished.left() > 0) return Error::none;
  close_step(ctld, *job, *step);
  job->steps.erase(job->steps.begin() + (step - job->steps.data()));
  wake_waiting_sruns(ctld, *job);
  return Error::none;
}

void open_batch_step(Controller& ctld, Job& job) {
  job.accounts.push_back({{job.id, StepId::batch}, job.restarts, "batch", 1, 1, ctld.os.now()});
}

void close_batch_step(Controller& ctld, Job& job, WaitStatus status) {
  for (StepAccount& account : job.accounts) {
    if (!account.id.is_batch() || account.ended) continue;
    account.ended = ctld.os.now();
    account.status = status;
    ctld.changed(job);
  }
}

void lose_steps_on(Controller& ctld, Job& job, HostId host) {
  for (Step& step : job.steps) {
    const auto node = step.positions->find(host);
    if (!node) continue;
    report_nodes(job, step, *node, *node, WaitStatus::killed(Signal::kill));
    send_to_nodes(ctld, step.request->no_kill ? std::vector{host} : step.layout->hosts(), msg::TerminateTasks{step.id});
  }
}

void close_remaining_steps(Controller& ctld, Job& job) {
  for (const Step& step : std::exchange(job.steps, {})) close_step(ctld, job, step);
  for (StepAccount& account : job.accounts) {
    if (!account.ended) account.ended = ctld.os.now();
  }
}

}  // namespace launchsim::slurm

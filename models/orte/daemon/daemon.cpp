#include "models/orte/daemon/daemon.h"

#include <algorithm>
#include <iterator>

#include <fmt/format.h>

#include "models/core/overloaded.h"
#include "models/orte/quirks.h"

namespace launchsim::orte {

std::string proc_name(JobId job, Rank rank) {
  std::string name = fmt::format_int(job).str();
  name += '.';
  name += fmt::format_int(rank).c_str();
  return name;
}

bool is_forwarded(Signal signal) {
  // TRAP, ABRT, USR1, USR2, ALRM, CONT, TSTP, URG, XCPU, XFSZ, VTALRM, PROF, PWR and SYS.
  constexpr int forwarded[] = {5, 6, 10, 12, 14, 18, 20, 23, 24, 25, 26, 27, 30, 31};
  return std::ranges::binary_search(forwarded, static_cast<int>(signal));
}

Daemon::Daemon(Context& context, VmPtr vm, Vpid self)
    : Machine(context),
      vm_(std::move(vm)),
      self_(self),
      loop_(context),
      router_(context, loop_, *vm_, self, *this),
      agents_(context, vm_, self),
      killer_(context, loop_, *vm_),
      pmix_(*this),
      ranks_(context, *vm_, pmix_.server()),
      sensors_(context, vm_->parameters(), ranks_) {}

void Daemon::on_envelope(const EnvelopePtr& envelope) {
  std::visit(Overloaded{
                 [&](const Order& order) { obey(envelope, order); },
                 [&](const PeerMessage& message) { receive(envelope->origin, message); },
                 [&](const Report& report) { on_report(envelope->origin, report); },
             },
             envelope->body);
}

void Daemon::relay(const EnvelopePtr& envelope) {
  const EnvelopePtr copy = envelope->destination == Envelope::next_hop
                               ? envelope
                               : std::make_shared<const Envelope>(envelope->origin, Envelope::next_hop, envelope->body);
  for (const Vpid child : router_.children()) router_.send_to_neighbour(child, copy);
}

void Daemon::obey(const EnvelopePtr& envelope, const Order& order) {
  const bool halt = std::holds_alternative<order::Halt>(order);
  const bool leave = halt || std::holds_alternative<order::Exit>(order);
  const bool relay_late = leave && vm_->has(quirk::kill_delays_relay);
  if (std::holds_alternative<order::AddLocalProcs>(order)) router_.learn_addresses();
  if (!relay_late) relay(envelope);

  const auto kill_and_leave = [&] {
    exit_ordered_ = true;
    agents_.stop_launching();
    kill_ranks([=, this] {
      // A halted orted is gone before its copies have left, so its children go by losing their lifeline.
      if (relay_late && (!halt || self_ == hnp)) relay(envelope);
      on_ordered_out(halt);
    });
  };
  std::visit(Overloaded{
                 [&](const order::AddLocalProcs& add) { add_local_procs(add.launch); },
                 [&](order::Exit) { kill_and_leave(); },
                 [&](order::Halt) { kill_and_leave(); },
                 [&](order::KillLocalProcs) { kill_ranks([] {}); },
                 [&](order::SignalLocalProcs forward) { signal_ranks(forward.signal); },
                 [&](const order::Release& release) {
                   pmix_.collectives().release(release);
                   on_fence_released();
                 },
                 [&](order::NotifyDeath) { pmix_.server().notify_death(); },
                 [&](order::Checkpoint request) { checkpoint(request.then_continue); },
             },
             order);
}

void Daemon::receive(Vpid origin, const PeerMessage& message) {
  std::visit(Overloaded{
                 [](peer::Ident) {},
                 [&](const peer::Callback& callback) {
                   agents_.on_reported(origin);
                   on_callback(callback);
                 },
                 [&](const peer::Contribution& share) { pmix_.collectives().receive(origin, share); },
                 [&](const peer::ModexRequest& request) { pmix_.serve(origin, request); },
                 [&](const peer::ModexResponse& response) { pmix_.receive(response); },
                 [&](const peer::LaunchResponse& response) { pmix_.receive(response); },
             },
             message);
}

void Daemon::add_local_procs(const LaunchPtr& launch) {
  start_sensors();
  const std::uint32_t node = launch->node_of(self_);
  if (node == Launch::no_node) return;
  LocalJob& job = ranks_.add(launch, node);
  loop_.after(vm_->costs().launch_setup, "launch ranks", [this, &job] { fork_ranks(job); });
}

void Daemon::fork_ranks(LocalJob& job) {
  if (exit_ordered_) return;
  // A program that fails its checks ends the launch on this node, so later app contexts are never tried.
  const Executable* refused = nullptr;
  for (LocalRank& rank : job.ranks) {
    const Executable* program = &job.launch->program_of(rank.rank);
    if (refused != nullptr && program != refused) return;
    const ProcState state = ranks_.fork({&job, &rank});
    if (state == ProcState::failed_to_launch) refused = program;
    activate({&job, &rank}, state);
  }
}

void Daemon::start_sensors() {
  if (std::exchange(sensing_, true)) return;
  const Parameters& parameters = vm_->parameters();
  if (parameters.sample_rate == 0) return;
  loop_.every(std::chrono::seconds(parameters.sample_rate), "sensor sample", [this] {
    if (!sensors_.sample()) return;
    for (LocalJob& job : ranks_.jobs()) {
      if (job.ended < job.ranks.size()) on_file_stalled(job);
    }
  });
}

void Daemon::on_told(ProcessId from, const Message& message) {
  loop_.run([this, from, message] {
    if (pmix_.server().on_told(from, message)) return;
    if (const auto* line = message_as<OutputLine>(message)) return router_.send(hnp, report::Output{line->text});
    sensors_.on_told(from, message);
  });
}

void Daemon::on_child_exit(ProcessId child, WaitStatus status) {
  killer_.interrupt();
  loop_.run([=, this] {
    if (const auto daemon = agents_.on_exit(child)) {
      if (status.raw != 0 && !exit_ordered_) on_agent_failed(*daemon, status);
    } else {
      reap(child, status);
    }
  });
}

void Daemon::reap(ProcessId process, WaitStatus status) {
  const Child child = ranks_.find(process);
  if (!child || !child.rank->alive) return;
  pmix_.server().on_exit(process);
  const ProcState state = ranks_.classify(child, status);
  if (restart_in_place(child, state)) return;
  on_rank_state(child, ProcState::iof_complete);
  activate(child, state);
}

// The trunk of 2010 to 2012, errmgr/orted.
bool Daemon::restart_in_place(Child child, ProcState state) {
  const Parameters& parameters = vm_->parameters();
  LocalRank& rank = *child.rank;
  if (!parameters.restarts() || state < ProcState::error || rank.state == ProcState::called_abort ||
      rank.restarts >= parameters.max_restarts) {
    return false;
  }
  on_rank_restarted(child.job->launch->job,
                    {.rank = rank.rank, .state = state, .restarted = true, .exit_code = rank.exit_code});
  child.job->registered -= rank.registered ? 1 : 0;
  rank = {.rank = rank.rank, .restarts = rank.restarts + 1, .state = ProcState::running};
  if (const ProcState forked = ranks_.fork(child); forked != ProcState::running) activate(child, forked);
  return true;
}

void Daemon::activate(Child child, ProcState state) {
  if (child.rank->state < ProcState::terminated) child.rank->state = state;
  on_rank_state(child, state);
}

void Daemon::Host::client_connected(const pmix::Proc& client) {
  const Child child = daemon_.ranks_.find(client);
  if (!child || std::exchange(child.rank->registered, true)) return;
  ++child.job->registered;
  daemon_.activate(child, ProcState::registered);
}

void Daemon::Host::client_finalized(const pmix::Proc& client) {
  if (const Child child = daemon_.ranks_.find(client)) child.rank->finalized = true;
}

void Daemon::Host::abort(const pmix::Proc& client, int status, Callback done) {
  if (const Child child = daemon_.ranks_.find(client); child && child.rank->alive) {
    child.rank->exit_code = status;
    daemon_.activate(child, ProcState::called_abort);
  }
  done();
}

void Daemon::signal_ranks(Signal signal) { ranks_.signal(signal == Signal::tstp ? Signal::stop : signal); }

void Daemon::kill_ranks(Callback done) {
  std::vector<Child> victims = ranks_.flagged_alive();
  std::vector<ProcessId> processes;
  processes.reserve(victims.size());
  for (const Child victim : victims) processes.push_back(victim.rank->process);
  killer_.start(std::move(processes), [this, victims = std::move(victims), done = std::move(done)] {
    for (const Child victim : victims) {
      victim.rank->alive = false;
      if (!loop_.stopped()) activate(victim, ProcState::killed_by_cmd);
    }
    done();
  });
}

void Daemon::checkpoint(bool then_continue) {
  ranks_.signal(Signal::stop);
  loop_.after(ranks_.running().empty() ? 0ns : vm_->costs().checkpoint, "checkpoint", [this, then_continue] {
    if (then_continue) ranks_.signal(Signal::cont);
    router_.send(hnp, report::CheckpointWritten{});
  });
}

void Daemon::quit() {
  if (loop_.stopped()) return;
  loop_.stop();
  kill_ranks([this] {
    router_.close_all();
    os().after(self_ == hnp ? vm_->costs().mpirun_finalize : vm_->costs().orted_finalize, "finalize",
               [this] { exit_process(); });
  });
}

std::vector<Wait> Daemon::common_waits() const {
  std::vector<Wait> waits = agents_.waits();
  std::ranges::move(pmix_.waits(), std::back_inserter(waits));
  if (waits.empty() || (pmix_.collectives().awaits_local_ranks() && pmix_.server_is_idle())) {
    const bool in_fence = pmix_.collectives().awaits_local_ranks();
    Wait own{.what = in_fence ? "its ranks to enter the fence" : "its ranks to end", .processes = ranks_.running()};
    if (own.processes.empty() && in_fence) own.what = "ranks that ended without entering the fence";
    if (!own.processes.empty() || in_fence) waits.push_back(std::move(own));
  }
  return waits;
}

Wait Daemon::wait_for_children() const {
  return vm_->wait_for("its children in the tree to exit", {router_.children().begin(), router_.children().end()});
}

}  // namespace launchsim::orte

#include "models/orte/mpirun/mpirun.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/core/quantity.h"
#include "models/orte/quirks.h"

namespace launchsim::orte {
namespace {

constexpr int timed_out = 110;  // ETIMEDOUT
constexpr Duration second_interrupt_window = 5s;

std::shared_ptr<Vm> make_vm(Request request) {
  auto vm = std::make_shared<Vm>();
  vm->request = std::move(request);
  return vm;
}

}  // namespace

Mpirun::Mpirun(Context& context, Request request, std::shared_ptr<Account> account)
    : Mpirun(context, make_vm(std::move(request)), std::move(account)) {}

Mpirun::Mpirun(Context& context, const std::shared_ptr<Vm>& vm, std::shared_ptr<Account> account)
    : Daemon(context, vm, hnp),
      own_vm_(*vm),
      account_(std::move(account)),
      pool_(context, vm->request),
      checkpoints_(context, [this](bool terminate) { loop_.run([=, this] { begin_checkpoint(terminate); }); }) {}

void Mpirun::on_start() {
  os().record(fact::PhaseReached{Phase::allocate});
  os().busy(vm_->costs().mpirun_start);
  own_vm_.command = os().self().command;
  own_vm_.daemons.push_back({.host = os().host(), .port = router_.listen()});
  own_vm_.daemon_on_host[os().host()] = hnp;
  daemons_.push_back({.state = ProcState::running, .reported = true});
  if (parameters().ft_cr_enabled) account_->checkpoint_service = checkpoints_.open();
  if (request().timeout > 0ns) loop_.after(request().timeout, "--timeout", [this] { time_out(); });
  loop_.run([this] {
    Job& job = new_job(request().apps, request().policy);
    if (request().attempt > 0) enter(job, JobState::ft_restart);
    submit(job);
  });
}

void Mpirun::on_report(Vpid origin, const Report& report) {
  std::visit(Overloaded{
                 [&](const report::LaunchJob& job) { spawn(origin, job); },
                 [&](const report::UpdateProcState& batch) {
                   for (const ProcRecord& record : batch.records) update(job_with(batch.job), origin, record);
                 },
                 [&](const report::Registered& batch) {
                   for (const Rank rank : batch.ranks)
                     update(job_with(batch.job), origin, {rank, ProcState::registered});
                 },
                 [&](const report::AgentFailed& failed) { on_agent_failed(failed.daemon, failed.status); },
                 [&](report::ChildLost lost) { on_peer_error(lost.daemon, ProcState::comm_failed); },
                 [&](const report::Output& output) { os().record(fact::Printed{output.line}); },
                 [&](report::Heartbeat) { daemons_[origin].last_beat = os().now(); },
                 [&](report::CheckpointWritten) { on_checkpoint_written(origin); },
             },
             report);
}

void Mpirun::on_child_exit(ProcessId child, WaitStatus status) {
  if (!sruns_.contains(child)) return Daemon::on_child_exit(child, status);
  killer_.interrupt();
  loop_.run([=, this] {
    sruns_.erase(child);
    on_srun_exit(status);
  });
}

void Mpirun::on_signal(Signal signal) {
  if (signal == Signal::pipe) return;
  const bool ends_job = signal == Signal::interrupt || signal == Signal::term || signal == Signal::hup;
  if (!ends_job && !is_forwarded(signal)) return Machine::on_signal(signal);
  killer_.interrupt();
  ends_job ? interrupt(signal) : loop_.run([=, this] { forward(signal); });
}

// The count of interrupts is kept in the signal handler, so it works while the event loop is blocked.
void Mpirun::interrupt(Signal signal) {
  const auto before = std::exchange(last_interrupt_, whole_seconds(os().now()));
  if (before && whole_seconds(os().now()) - *before < second_interrupt_window) {
    os().record(fact::ExitCodeChosen{"a second signal within 5 s makes mpirun exit 1 at once, whatever came before"});
    return os().exit(WaitStatus::exited(1));
  }
  if (before) return;  // the event that the handler would wake is spent
  loop_.run([=, this] {
    if (std::exchange(aborting_, true)) {
      forced_out_ = true;
      return quit();
    }
    os().note(fmt::format("mpirun got SIG{} and orders its daemons out", signal_name(signal)));
    status_.offer(1, fmt::format("mpirun got SIG{}", signal_name(signal)));
    terminate_daemons();
  });
}

void Mpirun::forward(Signal signal) {
  os().note(fmt::format("mpirun forwards SIG{} to the ranks", signal_name(signal)));
  xcast(order::SignalLocalProcs{signal});
  Job& job = jobs_.front();
  if (!parameters().forward_job_control || !job.under_way()) return;
  if (signal == Signal::tstp) enter(job, JobState::suspended);
  if (signal == Signal::cont && job.state == JobState::suspended) enter(job, JobState::running);
}

void Mpirun::time_out() {
  if (unfinished_jobs_ == 0) return;
  const std::string why = fmt::format("the job outlived --timeout ({})", format_duration(request().timeout));
  os().note(why + ", so mpirun quits and its daemons lose their lifeline");
  status_.offer(timed_out, why);
  os().record(fact::PhaseReached{Phase::teardown});
  leave(JobState::all_jobs_complete);
}

void Mpirun::terminate_daemons() {
  if (std::exchange(terminating_, true)) return;
  os().record(fact::PhaseReached{Phase::teardown});
  if (!halting_) return xcast(order::Exit{});
  // It prints why first, and meanwhile learns of connections that failed together with this one.
  loop_.after(vm_->costs().kill_setup, "halt", [this] { xcast(order::Halt{}); });
}

void Mpirun::relay(const EnvelopePtr& envelope) {
  if (!std::holds_alternative<order::Halt>(std::get<Order>(envelope->body))) return Daemon::relay(envelope);
  for (Vpid daemon = 1; daemon < daemons_.size(); ++daemon) {
    const bool known = daemons_[daemon].reported || router_.children().contains(daemon);
    if (known && !daemons_[daemon].lost) router_.send(daemon, order::Halt{});
  }
}

void Mpirun::on_ordered_out(bool /*halt*/) {
  if (router_.children().empty()) leave(JobState::daemons_terminated);
}

void Mpirun::leave(JobState state) {
  enter_daemons(state);
  quit();
}

void Mpirun::exit_process() {
  if (forced_out_) {
    const bool crashes = vm_->has(quirk::forced_exit_crashes);
    os().record(fact::ExitCodeChosen{crashes ? "a signal during an abort forces mpirun out, and it crashes on the way"
                                             : "a signal during an abort forces mpirun out with 1"});
    return os().exit(crashes ? WaitStatus::killed(Signal::segv) : WaitStatus::exited(1));
  }
  if (halting_) agents_.kill_all();
  os().record(fact::ExitCodeChosen{status_.rule()});
  os().exit(status_.status());
}

std::vector<Wait> Mpirun::waits() const {
  if (terminating_ || loop_.stopped()) return {wait_for_children()};
  std::vector<Wait> waits = common_waits();
  if (!writing_checkpoint_.empty()) {
    waits.push_back(vm_->wait_for("the checkpoint", {writing_checkpoint_.begin(), writing_checkpoint_.end()}));
  }
  if (unreported_ > 0 && !sruns_.empty()) {
    waits.push_back({.what = "daemons to report in", .processes = {sruns_.begin(), sruns_.end()}});
  }
  // A fence that is held up says more than the ranks that cannot end because of it.
  const bool only_own_ranks = waits.size() == 1 && waits.front().processes == ranks().running();
  if (waits.empty() || only_own_ranks) std::ranges::move(waits_for_jobs(), std::back_inserter(waits));
  return waits;
}

std::vector<Wait> Mpirun::waits_for_jobs() const {
  std::set<Vpid> owing;
  std::vector<Wait> waits;
  for (const Job& job : jobs_) {
    std::optional<Rank> uncounted;
    for (Rank rank = 0; rank < job.procs.size(); ++rank) {
      const Proc& proc = job.procs[rank];
      if (proc.ended || proc.state == ProcState::migrating) continue;
      owing.insert(pool_.daemon_of(proc.node));
      if (proc.state > ProcState::error && pool_.daemon_of(proc.node) == hnp) uncounted = rank;
    }
    if (uncounted)
      waits.push_back({.what = fmt::format("the end of failed rank {}, which it never counts", *uncounted)});
    if (!job.migrating.empty()) waits.push_back({.what = "a free slot for the ranks that are MIGRATING"});
  }
  owing.erase(hnp);
  if (!owing.empty()) waits.push_back(vm_->wait_for("word that their ranks have ended", {owing.begin(), owing.end()}));
  return waits;
}

}  // namespace launchsim::orte

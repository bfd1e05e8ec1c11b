#include "models/slurm/srun/step_launch.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/slurm/rpc/tree.h"

namespace launchsim::slurm {
namespace {

constexpr Duration start_timeout = 600s;
constexpr Duration abort_margin = 2s;  // STEP_ABORT_TIME
constexpr Duration output_timeout = 60s;
constexpr std::uint32_t most_exit_complaints = 20;

std::string ending_of(WaitStatus status) {
  if (status == out_of_memory_status) return "ran out of memory";
  if (status.signalled()) return fmt::format("died of SIG{}", signal_name(Signal{status.signal_number()}));
  return fmt::format("exited with {}", status.code());
}

}  // namespace

StepLaunch::StepLaunch(const Client& srun, PluginHost& host, const SrunOptions& options, SrunMpi* mpi,
                       std::shared_ptr<const Layout> layout, Callback done)
    : srun_(srun),
      host_(host),
      os_(host.caller.os),
      config_(host.caller.site.config),
      options_(options),
      mpi_(mpi),
      layout_(std::move(layout)),
      done_(std::move(done)),
      stdio_(os_, srun, layout_->node_count(), options.label, [this](std::uint32_t node) { on_stream_change(node); }),
      task_exited_(layout_->rank_count()),
      nodes_unstarted_(layout_->node_count()),
      tasks_running_(layout_->rank_count()) {
  nodes_.reserve(layout_->node_count());
  for (std::uint32_t node = 0; node < layout_->node_count(); ++node) {
    nodes_.push_back({static_cast<std::uint32_t>(layout_->ranks_on(node).size())});
  }
}

void StepLaunch::launch(Address messages, Time credential_made, TaskGroup tasks) {
  const StepId id = host_.step;
  tasks.layout = layout_;
  const auto group = std::make_shared<TaskGroup>(std::move(tasks));
  StepdMpiFactory stepd_half;
  if (mpi_ != nullptr) {
    const bool cyclic = options_.job.shape.distribution.kind == Distribution::Kind::cyclic;
    stepd_half =
        mpi_->prepare({id.job, id.step, group, config_.tree_width, options_.wait.value_or(0s), cyclic}, *group);
  }
  plan_ = std::make_shared<const LaunchPlan>(LaunchPlan{id, credential_made, os_.self().command, options_.program,
                                                        group, HostPositions(layout_->hosts()), std::move(stepd_half),
                                                        StepClient{messages, stdio_.open()},
                                                        output_file_name(options_.output, id, options_.job.name)});

  send_by_tree(host_.caller, HostRun::of(layout_->hosts()), pack(msg::Launch{.plan = plan_}),
               config_.message_timeout + config_.batch_start_timeout, [this](std::vector<NodeResult> results) {
                 std::erase_if(results, [](const NodeResult& result) { return result.error == Error::none; });
                 if (!results.empty()) {
                   const NodeResult& last = results.back();
                   if (is_silence(last.error)) os_.attribute_to(last.host);
                   abort(fmt::format("the launch failed on {}{}: {}", os_.host_name(last.host),
                                     results.size() > 1 ? fmt::format(" and {} more", results.size() - 1) : "",
                                     describe(last.error)));
                   status_.fail_launch(last.error);
                 }
                 fail_nodes(std::move(results));
               });
}

// srun reports each failed node's share of the step as complete, one call after another.
void StepLaunch::fail_nodes(std::vector<NodeResult> failures) {
  if (failures.empty()) {
    stage_ = Stage::watching;
    if (nodes_unstarted_ > 0) {
      deadline_ =
          os_.after(start_timeout, "wait for tasks to start", [this] { abort("tasks did not start in 600 s"); });
    }
    return make_progress();
  }
  const NodeResult failure = failures.back();
  failures.pop_back();
  const std::uint32_t node = plan_->positions.find(failure.host).value();
  write_off(node);
  host_.controller.call(msg::StepComplete{host_.step, node, node, as_status(failure.error)},
                        [this, rest = std::make_shared<std::vector<NodeResult>>(std::move(failures))](const Answer&) {
                          fail_nodes(std::move(*rest));
                        });
}

void StepLaunch::on_notice(const msg::Body& notice) {
  if (stage_ >= Stage::draining) return;
  std::visit(Overloaded{
                 [&](const msg::TasksLaunched& m) { on_launched(m); },
                 [&](const msg::TasksExited& m) { on_exited(m); },
                 [&](const msg::JobComplete&) { abort("the controller has ended the step"); },
                 [&](const msg::StepMissing& m) { on_step_missing(plan_->positions.find(m.host).value()); },
                 [&](const msg::NodeFailed& m) {
                   srun_.complain(fmt::format("node {} has failed", os_.host_name(m.host)));
                   const std::uint32_t node = plan_->positions.find(m.host).value();
                   write_off(node);
                   stdio_.abandon(node);
                 },
                 [](const auto&) {},
             },
             notice);
  make_progress();
}

void StepLaunch::mark_started(std::uint32_t node) {
  if (!std::exchange(nodes_[node].started, true)) --nodes_unstarted_;
}

// Its tasks count as having exited, with no status.
void StepLaunch::write_off(std::uint32_t node) {
  mark_started(node);
  if (nodes_[node].running > 0) status_.lose_tasks();
  tasks_running_ -= std::exchange(nodes_[node].running, 0);
  for (const Rank rank : layout_->ranks_on(node)) task_exited_[rank] = true;
}

void StepLaunch::on_launched(const msg::TasksLaunched& launched) {
  if (launched.error == Error::none) return mark_started(launched.node);
  srun_.complain(fmt::format("{}: {}", os_.host_name(layout_->hosts()[launched.node]), describe(launched.error)));
  write_off(launched.node);
}

void StepLaunch::on_exited(const msg::TasksExited& exited) {
  for (const Rank rank : exited.ranks) {
    if (task_exited_[rank]) continue;
    task_exited_[rank] = true;
    --nodes_[exited.node].running;
    --tasks_running_;
  }
  status_.add_task(exited.status);
  seen_kill_ |= exited.status == WaitStatus::killed(Signal::kill) || exited.status == WaitStatus::killed(Signal::term);

  const auto account = [&] {
    return fmt::format("task {} on {} {}", format_ranges(exited.ranks), os_.host_name(layout_->hosts()[exited.node]),
                       ending_of(exited.status));
  };
  if (exited.status.raw != 0) {
    if (++complaints_ <= most_exit_complaints) srun_.complain(account());
    if (!std::exchange(seen_bad_exit_, true) && options_.kill_on_bad_exit.value_or(config_.kill_on_bad_exit)) {
      os_.note(fmt::format("--kill-on-bad-exit ends the step, since {}", account()));
      host_.controller.call(msg::CancelStep{host_.step, term_then_kill});
    }
  }
  const Duration wait = options_.wait.value_or(config_.wait_time);
  if (!std::exchange(seen_exit_, true) && wait > 0s) {
    wait_timer_ = os_.after(wait, "--wait", [this, wait] {
      os_.note(fmt::format("--wait ends the step, {} s after the first task exited", wait / 1s));
      host_.kill_step();
    });
  }
}

// srun believes the controller only if the node's stdio stream proves to be broken too.
void StepLaunch::on_step_missing(std::uint32_t node) {
  if (!nodes_[node].started || nodes_[node].running == 0 || stdio_.is_being_tested(node)) return;
  const std::string why = fmt::format("the step is missing on {}, and its stdio stream does not answer",
                                      os_.host_name(layout_->hosts()[node]));
  if (stdio_.is_broken(node)) return abort(why);
  if (!stdio_.test(node)) return;
  os_.after(config_.message_timeout, "stdio test", [this, node, why] {
    if (stdio_.is_being_tested(node)) abort(why);
  });
}

void StepLaunch::on_stream_change(std::uint32_t node) {
  if (stage_ == Stage::draining) return drain_output();
  if (stdio_.is_broken(node) && stdio_.is_being_tested(node)) {
    abort(fmt::format("the step is missing on {}, and its stdio stream was reset",
                      os_.host_name(layout_->hosts()[node])));
  }
}

void StepLaunch::forward_signal(Signal signal) {
  std::vector<HostId> hosts;
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].running > 0) hosts.push_back(layout_->hosts()[node]);
  }
  send_by_tree(host_.caller, HostRun::of(std::move(hosts)), pack(msg::SignalTasks{host_.step, signal}), 0s,
               [](const std::vector<NodeResult>&) {});
}

void StepLaunch::abort(std::string_view why) {
  if (stage_ >= Stage::draining || std::exchange(aborted_, true)) return;
  os_.note(fmt::format("srun aborts step {}: {}", host_.step.text(), why));
  os_.record(fact::PhaseReached{Phase::teardown});
  make_progress();
}

void StepLaunch::make_progress() {
  if (stage_ == Stage::launching || stage_ >= Stage::draining) return;
  if (nodes_unstarted_ == 0 && !aborted_ && !std::exchange(all_started_, true)) {
    os_.cancel(deadline_);
    os_.record(fact::PhaseReached{Phase::wire_up});
    os_.record(fact::PhaseReached{Phase::run});
    if (mpi_ != nullptr) mpi_->tasks_started();
  }
  if (tasks_running_ == 0 && (nodes_unstarted_ == 0 || aborted_)) {
    os_.record(fact::PhaseReached{Phase::teardown});
    os_.cancel(deadline_);
    stage_ = Stage::draining;
    if (seen_kill_ || stdio_.open_streams() == 0) return finish();
    deadline_ = os_.after(output_timeout, "wait for output", [this] { finish(); });
  } else if (aborted_ && stage_ == Stage::watching) {
    kill_and_wait();
  }
}

void StepLaunch::kill_and_wait() {
  stage_ = Stage::killing;
  os_.cancel(deadline_);
  host_.controller.call(msg::CancelStep{host_.step}, [this](const Answer&) {
    if (stage_ != Stage::killing) return;
    const Time due = whole_seconds(os_.now()) + config_.kill_wait + abort_margin;
    deadline_ = os_.after(due - os_.now(), "KillWait + 2 s", [this] {
      os_.note(fmt::format("srun stops waiting for {} tasks of step {}", tasks_running_, host_.step.text()));
      status_.lose_tasks();
      host_.controller.call(msg::CancelStep{host_.step}, [this](const Answer&) { finish(); });
    });
  });
}

void StepLaunch::drain_output() {
  if (stdio_.open_streams() == 0) finish();
}

void StepLaunch::finish() {
  if (std::exchange(stage_, Stage::over) == Stage::over) return;
  os_.cancel(deadline_);
  os_.cancel(wait_timer_);
  mpi_ != nullptr ? mpi_->finish(done_) : done_();
}

std::vector<Wait> StepLaunch::waits() const {
  std::vector<Wait> waits = mpi_ != nullptr ? mpi_->waits() : std::vector<Wait>{};
  Wait tasks{"its tasks to exit", {}, "slurmstepd"};
  for (std::uint32_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].running > 0) tasks.hosts.push_back(layout_->hosts()[node]);
  }
  if (!tasks.hosts.empty()) waits.push_back(std::move(tasks));
  return waits;
}

}  // namespace launchsim::slurm

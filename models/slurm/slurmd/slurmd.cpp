#include "models/slurm/slurmd/slurmd.h"

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/overloaded.h"
#include "models/slurm/rpc/tree.h"
#include "models/slurm/slurmd/launch.h"
#include "models/slurm/slurmd/termination.h"

namespace launchsim::slurm {
namespace {

constexpr Duration longest_registration_pause = 128s;

// Sent once this node and all that it forwarded to have answered.
class TreeReply {
 public:
  TreeReply(Context& os, Socket socket, bool forwards) : os_(os), socket_(socket), parts_left_(forwards ? 2 : 1) {}

  void add_own(Error error) {
    body.error = error;
    body.nodes.push_back({os_.host(), error, tasks});
    send_if_complete();
  }

  void add_forwarded(std::vector<NodeResult> results) {
    results.insert(results.end(), body.nodes.begin(), body.nodes.end());
    body.nodes = std::move(results);
    send_if_complete();
  }

  msg::ReturnCode body;
  std::uint32_t tasks = 0;

 private:
  void send_if_complete() {
    if (--parts_left_ == 0) reply(os_, socket_, std::move(body));
  }

  Context& os_;
  Socket socket_;
  int parts_left_;
};

class Slurmd final : public Machine, private SocketHandler {
 public:
  Slurmd(Context& os, const Installation& site, Spool& spool) : Machine(os), daemon_(os, site, spool) {}

  void on_start() override {
    if (!os().listen(slurmd_port, *this)) return os().exit(WaitStatus::exited(1));
    if (std::exchange(daemon_.spool.has_run, true) || daemon_.site.cold_start || os().now() > 0s)
      register_until_heard(1s);
  }

  void on_signal(Signal signal) override {
    if (signal == Signal::term || signal == Signal::interrupt) return os().exit({});
    if (signal == Signal::hup) return daemon_.send_registration(Error::none);
    if (signal != Signal::usr2 && signal != Signal::pipe) Machine::on_signal(signal);
  }

  void on_told(ProcessId stepd, const Message& /*ready*/) override { answer_launch(stepd, Error::none); }
  void on_child_exit(ProcessId stepd, WaitStatus /*status*/) override { answer_launch(stepd, Error::step_not_running); }

  std::vector<Wait> waits() const override {
    std::vector<Wait> waits;
    for (const auto& step : daemon_.spool.steps) {
      if (daemon_.ending_jobs.contains(step->id.job) && os().alive(step->process)) {
        waits.push_back({fmt::format("step {} to end", step->id.text()), {step->process}});
      }
    }
    if (!daemon_.awaiting_prolog.empty()) waits.push_back({"the prolog to end"});
    return waits;
  }

 private:
  void answer_launch(ProcessId stepd, Error error) {
    if (const auto launch = daemon_.starting_steps.extract(stepd)) launch.mapped()(error);
  }

  void register_until_heard(Duration pause) {
    daemon_.send_registration(Error::none, [this, pause](const Answer& answer) {
      registered_ |= answer.error == Error::none;
      if (registered_) return;
      os().idle_after(pause, "registration retry", [this, pause] {
        if (!registered_) register_until_heard(std::min(2 * pause, longest_registration_pause));
      });
    });
  }

  void on_message(Socket socket, const Message& message) override {
    os().busy(daemon_.site.costs.slurmd_rpc);
    const auto* forward = unpack<msg::Forward>(message);
    const auto answer = std::make_shared<TreeReply>(os(), socket, forward != nullptr);
    if (forward != nullptr) {
      forward_down_tree(daemon_.caller, *forward,
                        [answer](std::vector<NodeResult> results) { answer->add_forwarded(std::move(results)); });
    }
    serve(forward != nullptr ? forward->request : message, socket, answer);
  }

  void serve(const Message& request, Socket socket, const std::shared_ptr<TreeReply>& answer) {
    const auto respond = [answer](Error error) { answer->add_own(error); };
    const auto report_tasks = [&](StepId id, std::string_view reply_name) {
      const StepSocket* step = daemon_.find_step(id);
      answer->body.name = reply_name;
      answer->tasks = step != nullptr ? step->running_tasks : 0;
      respond(pass_on(id, request));
    };
    std::visit(Overloaded{
                   [&](const msg::Ping&) {
                     answer->body.name = msg::ping_reply;
                     respond(Error::none);
                   },
                   [&](const msg::Register&) {
                     respond(Error::none);
                     daemon_.send_registration(
                         Error::none, [this](const Answer& heard) { registered_ |= heard.error == Error::none; });
                   },
                   [&](const msg::Launch& m) { launch_step(daemon_, m.plan, respond); },
                   [&](const msg::EndJob& m) { end_job_on_node(daemon_, m, respond); },
                   [&](const msg::StepTimeLimit& m) {
                     respond(Error::none);
                     end_late_step(daemon_, m.id);
                   },
                   [&](const msg::SignalTasks& m) { respond(signal_tasks(m, request)); },
                   [&](const msg::TerminateTasks& m) { respond(pass_on(m.id, request)); },
                   [&](const msg::ForwardData& m) { respond(pass_on(m.id, request)); },
                   [&](const msg::Reattach& m) { report_tasks(m.id, msg::reattach_reply); },
                   [&](const msg::StepStat& m) { report_tasks(m.id, msg::step_stat_reply); },
                   [&](const msg::StepComplete& m) {
                     const StepSocket* step = daemon_.find_step(m.id);
                     respond(step != nullptr && step->awaits_children ? pass_on(m.id, request) : Error::invalid_job);
                   },
                   [&](const msg::SuspendTasks& m) {
                     respond(Error::none);
                     for (const StepSocket* step : daemon_.steps_of(m.job)) os().tell(step->process, request);
                   },
                   [&](const msg::Reconfigure&) {
                     os().close(socket);
                     daemon_.send_registration(Error::none);
                   },
                   [&](const msg::Shutdown&) { os().exit({}); },
                   [](const auto&) { throw Defect("slurmd received a message that is not for it"); },
               },
               body_of(request));
  }

  Error pass_on(StepId id, const Message& request) {
    const StepSocket* step = daemon_.find_step(id);
    if (step == nullptr) return Error::invalid_job;
    os().tell(step->process, request);
    return Error::none;
  }

  Error signal_tasks(const msg::SignalTasks& signal, const Message& request) {
    if (!signal.whole_job) return pass_on(signal.id, request);
    for (const StepSocket* step : daemon_.steps_of(signal.id.job)) {
      if (step->id.is_batch() == (signal.whole_job != SignalScope::steps)) os().tell(step->process, request);
    }
    return Error::none;
  }

  NodeDaemon daemon_;
  bool registered_ = false;
};

}  // namespace

std::unique_ptr<Machine> make_slurmd(Context& os, const Installation& site, Spool& spool) {
  return std::make_unique<Slurmd>(os, site, spool);
}

}  // namespace launchsim::slurm

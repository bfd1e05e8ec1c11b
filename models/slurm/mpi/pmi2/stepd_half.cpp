#include <map>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/slurm/mpi/agent.h"
#include "models/slurm/mpi/dialer.h"
#include "models/slurm/mpi/pmi2/fence_point.h"
#include "models/slurm/mpi/pmi2/ring_point.h"

namespace launchsim::slurm::pmi2 {
namespace {

constexpr Duration tree_linger = 10ms;  // the wait for another tree message before ranks are served again

class StepdHalf final : public StepdMpi, private pmi::ServerHost {
 public:
  StepdHalf(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node)
      : host_(host),
        os_(host.context()),
        step_(std::move(step)),
        node_(node),
        server_(os_, *this, step_->job, node),
        fence_(*step_, node + 1),
        dialer_(os_) {}

  void task_started(std::uint32_t local, ProcessId process) override { server_.attach(local, process); }
  void task_exited(std::uint32_t local, WaitStatus /*status*/) override { server_.on_exit(local); }
  void on_bytes(std::uint32_t local, std::string_view bytes) override { server_.on_bytes(local, bytes); }
  void on_told(std::uint32_t local, const Message& message) override { server_.on_told(local, message); }

  void on_forwarded(const Message& data) override {
    server_.block();
    agent_.handle([this, data] {
      if (const auto* message = message_as<TreeMessage>(data)) receive(*message);
      agent_.then([this] { os_.after(tree_linger, "serve ranks again", [this] { server_.unblock(); }); });
    });
  }

  std::vector<Wait> waits() const override {
    std::vector<Wait> all = server_.waits();
    if (auto wait = fence_.wait(step_->layout())) all.push_back(*wait);
    if (auto wait = ring_ ? ring_->wait(step_->layout()) : std::nullopt) all.push_back(*wait);
    if (awaiting_result_) {
      const auto parent = fence_.parent_node();
      all.push_back(parent ? Wait{"the fence's result", {}, "slurmstepd", {host_of(*parent)}}
                           : Wait{"the fence's result", {step_->srun_process}});
    }
    if (!spawns_.empty() || (agent_.blocked() && !awaiting_result_))
      all.push_back({"an answer from srun", {step_->srun_process}});
    return all;
  }

 private:
  // A blocking call, which is given what to call with the next step once it has ended.
  using Resume = std::function<void(Callback)>;
  void blocking(std::function<void(const Resume&)> call) {
    server_.block();
    agent_.then([this, call = std::move(call)] {
      agent_.block();
      call([this](Callback next) {
        agent_.unblock(std::move(next));
        server_.unblock();
      });
    });
  }

  HostId host_of(std::uint32_t node) const { return step_->layout().hosts()[node]; }

  void receive(const TreeMessage& message) {
    std::visit(Overloaded{
                   [&](const FenceUp& up) {
                     fence_.add_child(up);
                     report_if_whole();
                   },
                   [&](const FenceDown& down) { store(down); },
                   [&](const RingUp& up) { ring_point().from_child(up); },
                   [&](const RingDown& down) { ring_point().from_parent(down.span); },
                   [&](const SpawnResult& result) {
                     if (const auto asker = spawns_.extract(result.number)) {
                       server_.answer(asker.mapped(), {pmi::Command::spawn, pmi::rc::success, {.job = result.job_id}});
                     }
                   },
                   [](const auto& /*for_srun*/) {},
               },
               message.body);
  }

  void fence(std::shared_ptr<const pmi::Batch> puts) override {
    agent_.handle([this, puts = std::move(puts)] {
      fence_.add_local(puts);
      report_if_whole();
    });
  }

  void report_if_whole() {
    if (!fence_.whole()) return;
    const std::uint32_t sequence = fence_.sequence();
    const Message up = tree_message(FenceUp{node_, sequence, fence_.take(), os_.host_name(os_.host()).size()});
    awaiting_result_ = true;
    blocking([this, up](const Resume& resume) {
      const Outcome sent = [this, resume](bool succeeded) {
        resume([this, succeeded] {
          if (!succeeded) fail_fence("the fence could not be sent up the tree");
        });
      };
      if (const auto parent = fence_.parent_node())
        return forward_with_retries(host_, tree_backoff, {host_of(*parent)}, up, sent);
      const auto attempt = [this, up](const Outcome& outcome) {
        dialer_.post(step_->srun, up, [outcome](const Message& written) { outcome(written != nullptr); });
      };
      retry(os_, tree_backoff, attempt, sent);
    });
  }

  void store(const FenceDown& down) {
    if (down.sequence + 1 != fence_.sequence()) {
      if (down.sequence + 2 != fence_.sequence()) fail_fence("a fence result came out of sequence");
      return;
    }
    if (!std::exchange(awaiting_result_, false)) return;
    os_.busy(step_->entry_cost * down.entries);
    server_.end_fence(down.generation);
  }

  void fail_fence(const std::string& why) {
    awaiting_result_ = false;
    server_.fail_fence(why);
    kill_step(why);
  }

  void kill_step(const std::string& why) {
    complain(why);
    if (!std::exchange(step_->job->end_explained, true)) os_.note("the pmi2 plugin kills the step: " + why);
    host_.kill_step();
  }

  RingPoint& ring_point() {
    if (ring_) return *ring_;
    ring_ = std::make_unique<RingPoint>(*step_, node_, server_, [this](std::uint32_t node, TreeMessage::Body body) {
      blocking([this, node, message = tree_message(std::move(body))](const Resume& resume) {
        forward_with_retries(host_, tree_backoff, {host_of(node)}, message, [this, resume](bool succeeded) {
          resume([this, succeeded] {
            if (!succeeded) kill_step("a ring message could not be sent");
          });
        });
      });
    });
    return *ring_;
  }

  void ring(const pmi::Asker& asker, const pmi::RingSpan& span) override {
    agent_.handle([this, asker, span] { ring_point().from_rank(asker, span); });
  }

  void ask_srun(TreeMessage::Body body, const Dialer::Done& done) {
    agent_.handle([this, request = tree_message(std::move(body)), done] {
      blocking([this, request, done](const Resume& resume) {
        dialer_.ask(step_->srun, request,
                    [resume, done](const Message& reply) { resume([done, reply] { done(reply); }); });
      });
    });
  }

  void name(const pmi::Asker& asker, const pmi::NameRequest& request) override {
    ask_srun(request, [this, asker, command = request.command](const Message& message) {
      const auto* reply = body_of<NameReply>(message);
      if (reply == nullptr || !reply->found) return server_.answer(asker, {command, pmi::rc::not_found});
      server_.answer(asker, {command, pmi::rc::success, {.value = reply->port}});
    });
  }

  void spawn(const pmi::Asker& asker, const pmi::SpawnRequest& request) override {
    ask_srun(SpawnCall{node_, request}, [this, asker](const Message& message) {
      const auto* accepted = body_of<SpawnAccepted>(message);
      if (accepted == nullptr || accepted->number == 0) {
        return server_.answer(asker, {pmi::Command::spawn, pmi::rc::fail, {.error = "spawn_failed"}});
      }
      spawns_.emplace(accepted->number, asker);
    });
  }

  void abort(Rank rank) override {
    if (!std::exchange(step_->job->end_explained, true))
      os_.note(fmt::format("rank {} aborts, so the step is killed", rank));
    if (!std::exchange(aborted_, true)) host_.kill_step();
  }

  void complain(const std::string& text) override { print_plugin_error(host_, "pmi2", text); }

  void give_up(const std::string& text) override {
    complain(text);
    os_.note("slurmstepd exits because " + text);
    os_.exit(WaitStatus::exited(1));
  }

  MpiHost& host_;
  Context& os_;
  std::shared_ptr<const Step> step_;
  std::uint32_t node_;
  pmi::Server server_;
  FencePoint fence_;
  Dialer dialer_;
  Agent agent_;
  std::unique_ptr<RingPoint> ring_;
  std::map<std::uint32_t, pmi::Asker> spawns_;
  bool awaiting_result_ = false;
  bool aborted_ = false;
};

}  // namespace

std::unique_ptr<StepdMpi> make_stepd_half(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node) {
  return std::make_unique<StepdHalf>(host, std::move(step), node);
}

}  // namespace launchsim::slurm::pmi2

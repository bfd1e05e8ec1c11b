#include "models/slurm/commands/step_visitor.h"

#include <unordered_set>

#include <fmt/core.h>

#include "models/slurm/commands/stdio_server.h"
#include "models/slurm/rpc/controller_client.h"
#include "models/slurm/rpc/tree.h"

namespace launchsim::slurm {
namespace {

class StepVisitor : public Client {
 public:
  StepVisitor(Context& os, const Installation& site, const Environment& inherited, StepId step)
      : Client(os, site, inherited), step_(step), caller_(os, site) {}

 protected:
  virtual msg::Body request_for(const Layout& layout) = 0;
  virtual void on_tasks_counted(std::uint64_t running) = 0;

  StepId step_;
  std::shared_ptr<const Layout> layout_;

 private:
  void run() final {
    controller_.call(msg::LookUpStep{step_}, [this](const Answer& answer) {
      const auto* found = unpack<msg::StepCreated>(answer.reply);
      if (found == nullptr) return fail(fmt::format("step {} was not found: {}", step_.text(), describe(answer.error)));
      layout_ = found->layout;
      send_by_tree(caller_, HostRun::of(layout_->hosts()), pack(request_for(*layout_)), 0s,
                   [this](const std::vector<NodeResult>& results) {
                     std::uint64_t running = 0;
                     for (const NodeResult& result : results) running += result.tasks;
                     on_tasks_counted(running);
                   });
    });
  }

  Caller caller_;
  ControllerClient controller_{caller_};
};

class Sstat final : public StepVisitor {
 public:
  using StepVisitor::StepVisitor;

 private:
  msg::Body request_for(const Layout& /*layout*/) override { return msg::StepStat{step_}; }
  void on_tasks_counted(std::uint64_t running) override {
    print(fmt::format("JobID={} NTasks={}", step_.text(), running));
    leave(0, "the step was found");
  }
};

class Sattach final : public StepVisitor {
 public:
  Sattach(Context& os, const Installation& site, const Environment& inherited, StepId step, bool label)
      : StepVisitor(os, site, inherited, step), label_(label) {}

  std::vector<Wait> waits() const override {
    return {{"the tasks to exit", {}, "slurmstepd", layout_ ? layout_->hosts() : std::vector<HostId>{}}};
  }

 private:
  msg::Body request_for(const Layout& layout) override {
    stdio_.emplace(os(), *this, layout.node_count(), label_, [](std::uint32_t) {});
    return msg::Reattach{step_, {listener_.open(os()), stdio_->open()}};
  }

  void on_tasks_counted(std::uint64_t running) override {
    attached_ = running;
    leave_if_done();
  }

  void on_notice(Socket socket, const Message& message) {
    os().close(socket);
    const auto* exited = unpack<msg::TasksExited>(message);
    if (exited == nullptr) return;
    exited_.insert(exited->ranks.begin(), exited->ranks.end());
    code_ = std::max(code_, exited->status.signalled() ? 1 : exited->status.code());
    leave_if_done();
  }

  void leave_if_done() const {
    if (attached_ && exited_.size() >= *attached_)
      leave(code_, "sattach returns the highest exit code, or 1 for a signal");
  }

  bool label_;
  Listener listener_{[this](Socket socket, const Message& message) { on_notice(socket, message); }};
  std::optional<StdioServer> stdio_;
  std::optional<std::uint64_t> attached_;
  std::unordered_set<Rank> exited_;
  int code_ = 0;
};

}  // namespace

Command sattach_command(const Installation& site, StepId step, bool label) {
  return {"sattach", [&site, step, label](Context& os, const Environment& inherited) {
            return std::make_unique<Sattach>(os, site, inherited, step, label);
          }};
}

Command sstat_command(const Installation& site, StepId step) {
  return {"sstat", [&site, step](Context& os, const Environment& inherited) {
            return std::make_unique<Sstat>(os, site, inherited, step);
          }};
}

}  // namespace launchsim::slurm

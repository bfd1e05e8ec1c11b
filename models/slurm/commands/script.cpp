#include "models/slurm/commands/script.h"

#include <set>
#include <utility>

#include "models/core/context.h"
#include "models/core/overloaded.h"

namespace launchsim::slurm {
namespace {

constexpr Duration fork_and_exec = 1ms;  // assumed

class Shell final : public Machine {
 public:
  Shell(Context& os, const std::vector<Script::Line>& lines, std::shared_ptr<const TaskGroup> group)
      : Machine(os), lines_(lines), group_(std::move(group)) {}

  void on_start() override { carry_on(); }

  // Its children share its standard output and its cgroup.
  void on_told(ProcessId /*child*/, const Message& message) override { os().tell(os().self().parent, message); }

  void on_child_exit(ProcessId child, WaitStatus status) override {
    children_.erase(child);
    if (child == foreground_) {
      last_code_ = status.shell_code();
      foreground_ = ProcessId::none;
    }
    carry_on();
  }

  std::vector<Wait> waits() const override {
    if (foreground_ != ProcessId::none) return {{"its command to return", {foreground_}}};
    return {{"its background commands", {children_.begin(), children_.end()}}};
  }

 private:
  void carry_on() {
    while (foreground_ == ProcessId::none) {
      if (next_ == lines_.size()) return os().exit(WaitStatus::exited(last_code_));
      if (std::holds_alternative<Script::WaitForAll>(lines_[next_]) && !children_.empty()) return;
      const Script::Line& line = lines_[next_++];
      const int previous_code = std::exchange(last_code_, 0);
      std::visit(
          Overloaded{
              [&](const Script::Run& run) { start(run); },
              [&](const Script::Exit& exit) { os().exit(WaitStatus::exited(exit.code.value_or(previous_code))); },
              [&](const Script::KillSelf& kill) { Machine::on_signal(kill.signal); },
              [](Script::WaitForAll) {},
          },
          line);
    }
  }

  void start(const Script::Run& run) {
    os().busy(fork_and_exec);
    const ProcessId child = std::visit(
        Overloaded{
            [&](const Command& command) {
              return os().spawn({command.name}, [&](Context& os) { return command.start(os, group_->environment); });
            },
            [&](const std::shared_ptr<const Executable>& program) {
              return os().spawn({program->name(), program->role()},
                                [&](Context& os) { return program->instantiate(os, group_, 0); });
            },
        },
        run.what);
    children_.insert(child);
    if (!run.background) foreground_ = child;
  }

  const std::vector<Script::Line>& lines_;
  std::shared_ptr<const TaskGroup> group_;
  std::size_t next_ = 0;
  std::set<ProcessId> children_;
  ProcessId foreground_ = ProcessId::none;
  int last_code_ = 0;
};

}  // namespace

std::unique_ptr<Machine> Script::instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                             Rank /*rank*/) const {
  return std::make_unique<Shell>(os, lines_, group);
}

}  // namespace launchsim::slurm

// A batch script, and the shell that runs it.
#pragma once

#include <variant>
#include <vector>

#include "models/core/executable.h"

namespace launchsim::slurm {

class Script final : public Executable {
 public:
  struct Run {
    std::variant<Command, std::shared_ptr<const Executable>> what;
    bool background = false;
  };
  struct WaitForAll {};
  struct Exit {
    std::optional<int> code;  // by default, the last command's
  };
  struct KillSelf {
    Signal signal;
  };
  using Line = std::variant<Run, WaitForAll, Exit, KillSelf>;

  Script(std::string name, std::vector<Line> lines) : name_(std::move(name)), lines_(std::move(lines)) {}

  std::string_view name() const override { return name_; }
  Role role() const override { return Role::helper; }
  std::unique_ptr<Machine> instantiate(Context& os, const std::shared_ptr<const TaskGroup>& group,
                                       Rank rank) const override;

 private:
  std::string name_;
  std::vector<Line> lines_;
};

}  // namespace launchsim::slurm

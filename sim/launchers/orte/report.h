// Open MPI's part of the result.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "models/orte/mpirun/account.h"
#include "sim/launchers/launcher.h"

namespace launchsim::orte {

class Reporter final : public Observer {
 public:
  void add(const ProcessInfo& mpirun, std::shared_ptr<const Account> account, std::vector<std::string> unrecorded);
  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }
  // If a batch script runs several mpiruns, its command gets the last.
  void write(const Catalog& catalog, Json& result) const;

 private:
  struct Run {
    ProcessId mpirun;
    std::shared_ptr<const Account> account;
    std::vector<std::string> unrecorded;
    std::optional<int> exit_code;
    std::optional<int> step_exit_code;
    std::map<int, std::vector<HostId>> daemon_exits;
  };

  std::map<CommandId, Run> runs_;
};

}  // namespace launchsim::orte

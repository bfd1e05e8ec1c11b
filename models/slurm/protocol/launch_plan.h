// What every node of a step is told in order to start its tasks.
#pragma once

#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include "models/slurm/mpi/plugin.h"
#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

// Finds a host's place in a list.
class HostPositions {
 public:
  explicit HostPositions(const std::vector<HostId>& hosts);
  std::optional<std::uint32_t> find(HostId host) const;

 private:
  std::vector<std::pair<HostId, std::uint32_t>> sorted_;
};

// Where an srun or sattach listens.
struct StepClient {
  Address messages;
  Address stdio;
};

struct LaunchPlan {
  StepId id;
  Time credential_made;  // in whole seconds
  CommandId command;
  std::shared_ptr<const Executable> program;
  std::shared_ptr<const TaskGroup> tasks;
  HostPositions positions;
  StepdMpiFactory mpi;
  std::optional<StepClient> srun;  // a batch script has none
  std::string output_file;         // if empty, output goes to srun
};

// Fills in %j, %J, %s, %x and %% of a --output name.
std::string output_file_name(std::string_view pattern, StepId id, std::string_view job_name);

// Tells the commands of a batch script where their output goes.
inline constexpr std::string_view output_file_variable = "STDOUT_FILE";

}  // namespace launchsim::slurm

// The calls that an MPI plugin makes through the process that hosts it.
#pragma once

#include "models/slurm/mpi/plugin.h"
#include "models/slurm/rpc/controller_client.h"

namespace launchsim::slurm {

class PluginHost : public MpiHost {
 public:
  PluginHost(Context& os, const Installation& site) : caller(os, site) {}

  Context& context() override { return caller.os; }
  void forward_data(std::vector<HostId> to, Message data, Undelivered done) override;
  void kill_step() override;

  Caller caller;
  ControllerClient controller{caller};
  StepId step;
};

}  // namespace launchsim::slurm

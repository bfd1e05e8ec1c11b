// The launch agent and its server, reduced to what a launcher can see of them. The agent lives as long as the remote
// command, passes on its exit code, and returns 255 if it cannot log in or the command dies of a signal.
#pragma once

#include <memory>
#include <optional>

#include "models/core/context.h"

namespace launchsim::orte {

struct RemoteCommand {
  std::optional<HostId> host;  // nothing if the name does not resolve
  ProcessInfo info;
  MachineFactory factory;
  bool detaches = false;  // it goes into the background, so the agent returns 0 at once
};

std::unique_ptr<Machine> make_ssh(Context& os, RemoteCommand command, Duration login);
std::unique_ptr<Machine> make_sshd(Context& os);

}  // namespace launchsim::orte

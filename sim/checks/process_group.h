// Processes in words, with those of one name folded together.
#pragma once

#include <string>
#include <vector>

#include "models/core/event.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

class ProcessGroup {
 public:
  void add(const ProcessInfo& process);
  std::string_view name() const { return name_; }
  std::size_t size() const { return size_; }
  // "slurmd on n[1-3]", "ranks 0-7 of app on n[1-2]"; empty if the group is.
  std::string describe(const Hosts& hosts) const;

 private:
  std::string_view name_;
  std::size_t size_ = 0;
  std::vector<HostId> hosts_;
  std::vector<Rank> ranks_;
};

// "killed by signal KILL", "exited with 3".
std::string describe_exit(const fact::Exited& exited);

// Sorted, folded, and cut short if it is still long.
std::string describe_hosts(const Hosts& names, std::vector<HostId> hosts);
std::string describe_ranks(std::vector<Rank> ranks);

}  // namespace launchsim

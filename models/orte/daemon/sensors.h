// The memory and file sensors of releases 1.7 to 1.10 (read at 1.8.8), which sample a node's ranks.
#pragma once

#include <optional>

#include "models/orte/daemon/local_ranks.h"

namespace launchsim::orte {

class Sensors {
 public:
  Sensors(Context& os, const Parameters& parameters, LocalRanks& ranks)
      : os_(os), parameters_(parameters), ranks_(ranks) {}

  void on_told(ProcessId from, const Message& message);
  // Kills the ranks that are over a bound. Returns whether the watched file has stalled, which dooms them all.
  bool sample();

 private:
  struct Stat {
    std::uint64_t writes = 0;
    Time modified{};
    Time accessed{};
  };

  void sample_memory(const std::vector<Child>& children);
  bool file_stalled();
  void kill(LocalRank& rank);

  Context& os_;
  const Parameters& parameters_;
  LocalRanks& ranks_;
  std::optional<Stat> file_;  // nothing until a rank of this node has made it
  std::optional<Stat> seen_;
  std::uint32_t unchanged_samples_ = 0;
};

}  // namespace launchsim::orte

// The `work` step: a set amount of computing, with checkpoints that outlive the attempt that wrote them.
#pragma once

#include <map>
#include <string>
#include <utility>

#include "models/core/context.h"
#include "models/core/executable.h"
#include "models/rank/step.h"

namespace launchsim::rank {

// Holds a workload's run time for each of its jobs, in seconds.
inline constexpr std::string_view run_time_variable = "RUN_TIME";

// One program's files on the shared file system. A checkpoint counts once every rank has written its part.
class Checkpoints {
 public:
  // Carries on from the last checkpoint of this job step's `ordinal`th work. `group` and `step` outlive the rank.
  void work(Context& os, const TaskGroup& group, const Step& step, std::size_t ordinal, Callback done);

 private:
  struct Series {
    std::uint32_t attempt = 0;
    Duration saved{};
    std::map<Duration, Rank> parts;  // written so far in this attempt, by the work that they hold
    Rank finished = 0;
  };
  using Key = std::pair<std::string, std::size_t>;
  class Worker;

  std::map<Key, Series> series_;
};

}  // namespace launchsim::rank

// Follows every attempt of every job through the event stream, and says where its nodes' time went.
#pragma once

#include <array>
#include <map>
#include <optional>
#include <unordered_map>
#include <vector>

#include "models/slurm/ctld/records.h"
#include "models/slurm/installation.h"

namespace launchsim::slurm {

enum class TimeUse : std::uint8_t {
  launch,
  useful,
  checkpoints,
  lost_work,
  detection,
  clean_up,
  requeue_delay,
  requeue_wait,
  relaunch
};
inline constexpr std::array<std::string_view, 9> time_use_names{"launch",        "useful",       "checkpoints",
                                                                "lost_work",     "detection",    "clean_up",
                                                                "requeue_delay", "requeue_wait", "relaunch"};
using TimeUses = std::array<double, time_use_names.size()>;

struct StreamFigures {
  std::vector<Duration> waits;       // from submission to the first start
  std::vector<Duration> launches;    // from a start until the first step's ranks run
  std::vector<Duration> detections;  // from the loss of a job's node until the controller ends the attempt
  std::size_t false_failures = 0;    // attempts ended for a node that had not lost power
  TimeUses node_seconds{};
  std::map<JobId, TimeUses> seconds_of_commands;  // for the jobs of the scenario's commands
  double allocated_node_seconds = 0;
  Duration controller_cpu{};
  std::uint64_t controller_messages = 0;
};

class JobLedger final : public Observer {
 public:
  JobLedger(const Installation& site, const StateDirectory& directory) : site_(site), directory_(directory) {}

  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }
  // Call it once. What is under way counts up to `end`.
  const StreamFigures& close(Time end);

 private:
  struct Entry {
    enum class Stage : std::uint8_t { running, cleaning, requeued };
    Stage stage = Stage::running;
    Time since{};      // the start of the stage
    double nodes = 0;  // with a fraction for a node that it has only part of
    bool typed = false;
    bool restarted = false;
    bool launching = true;
    std::optional<Time> launched;
    std::optional<Time> broken;
    Duration saved{};
    Duration saving{};
  };

  void on_transition(const fact::Transition& transition, Time now);
  void on_process(const Event& event);
  void count_controller(const Event& event);
  void begin_attempt(const Job& job, Time now);
  void end_attempt(JobId id, Entry& entry, Time now, bool work_stands);
  void end_stage(JobId id, Entry& entry, Time now);
  void book(JobId id, const Entry& entry, TimeUse use, Duration time);

  const Installation& site_;
  const StateDirectory& directory_;
  std::map<JobId, Entry> entries_;                                    // of jobs that have started and are not over
  std::unordered_map<ProcessId, std::pair<JobId, Time>> attempt_of_;  // its job, and when that attempt began
  std::vector<std::pair<ProcessId, Duration>> controllers_;           // with the CPU time that is counted
  StreamFigures figures_;
};

}  // namespace launchsim::slurm

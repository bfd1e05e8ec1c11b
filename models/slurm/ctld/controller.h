// One spell of a slurmctld in charge: its records, and what its parts share. The parts are the files beside this one.
#pragma once

#include <deque>
#include <map>
#include <set>

#include "models/slurm/ctld/records.h"
#include "models/slurm/rpc/caller.h"

namespace launchsim::slurm {

class Controller {
 public:
  Controller(Caller& rpc, StateDirectory& state_directory);

  // Once it has stood down, none of its timers or answers does anything.
  void stand_down() { in_charge_ = false; }
  bool in_charge() const { return in_charge_; }

  Time second() const { return whole_seconds(os.now()); }
  // The first multiple of `period` since it took charge that is after now and not before `earliest`.
  Time next_tick(Duration period, Time earliest = {}) const;
  TimerId at(Time time, std::string_view name, Callback callback);
  void idle_at(Time time, std::string_view name, Callback callback);
  void every(Duration period, std::string_view name, const Callback& callback);

  Job* find_job(JobId id);  // null if unknown or purged
  const std::string& node_name(NodeIndex node) const { return config.nodes[node].name; }
  void advance(Job& job, JobCause cause);
  void advance(NodeIndex node, NodeCause cause);

  // What changed reaches the state files within five seconds, and a crash before that loses it.
  void changed(const Job& job);
  void changed(NodeIndex node);
  void partitions_changed();
  void save();

  Context& os;
  Caller& caller;
  const Installation& site;
  const Config& config;
  StateDirectory& directory;
  const std::shared_ptr<Records> records = std::make_shared<Records>();

  using QueueKey = std::pair<std::int64_t, JobId>;  // the partition's tier, negated, then first come first
  QueueKey queue_key(const Job& job) const;
  std::set<QueueKey> queue;
  std::set<JobId> active_jobs;
  std::set<JobId> completing_jobs;
  std::deque<JobId> finished_jobs;
  std::size_t known_jobs = 0;
  std::map<JobId, TimerId> limit_timers;

  Time last_schedule;
  bool schedule_queued = false;
  bool backfill_is_stale = true;

 private:
  void save_soon();
  Callback while_in_charge(Callback callback);

  bool in_charge_ = true;
  Time took_charge_;
  Time last_save_;
  bool save_queued_ = false;
  bool partitions_unsaved_ = false;
  std::set<JobId> unsaved_jobs_;
  std::vector<NodeIndex> unsaved_nodes_;
  std::vector<bool> node_is_unsaved_;
};

}  // namespace launchsim::slurm

#include "models/slurm/ctld/controller.h"

#include <utility>

namespace launchsim::slurm {
namespace {

constexpr Duration save_interval = 5s;  // SAVE_MAX_WAIT
constexpr Duration save_write = 2ms;    // assumed

}  // namespace

Controller::Controller(Caller& rpc, StateDirectory& state_directory)
    : os(rpc.os),
      caller(rpc),
      site(rpc.site),
      config(site.config),
      directory(state_directory),
      last_schedule(second()),
      took_charge_(second()),
      last_save_(second()),
      node_is_unsaved_(config.nodes.size()) {}

Time Controller::next_tick(Duration period, Time earliest) const {
  const Duration elapsed = std::max(os.now(), earliest - 1ns) - took_charge_;
  return took_charge_ + (elapsed / period + 1) * period;
}

Callback Controller::while_in_charge(Callback callback) {
  return [this, callback = std::move(callback)] {
    if (in_charge_) callback();
  };
}

TimerId Controller::at(Time time, std::string_view name, Callback callback) {
  return os.after(time - os.now(), name, while_in_charge(std::move(callback)));
}

void Controller::idle_at(Time time, std::string_view name, Callback callback) {
  os.idle_after(time - os.now(), name, while_in_charge(std::move(callback)));
}

void Controller::every(Duration period, std::string_view name, const Callback& callback) {
  idle_at(next_tick(period), name, [=, this] {
    every(period, name, callback);
    callback();
  });
}

Job* Controller::find_job(JobId id) {
  const auto found = records->jobs.find(id);
  return found == records->jobs.end() || found->second.purged ? nullptr : &found->second;
}

Controller::QueueKey Controller::queue_key(const Job& job) const {
  return {-std::int64_t{records->partitions[job.partition].priority_tier}, job.id};
}

void Controller::advance(Job& job, JobCause cause) {
  if (job.state == JobState::pending) queue.erase(queue_key(job));
  active_jobs.erase(job.id);
  job_lifecycle.advance(os, std::to_string(job.id), job.state, cause);
  if (job.state == JobState::pending) queue.insert(queue_key(job));
  if (job.is_active()) active_jobs.insert(job.id);
  if (job.is_finished()) finished_jobs.push_back(job.id);
  changed(job);
}

void Controller::advance(NodeIndex node, NodeCause cause) {
  node_lifecycle.advance(os, node_name(node), records->nodes[node].state, cause);
  changed(node);
}

void Controller::changed(const Job& job) {
  unsaved_jobs_.insert(job.id);
  save_soon();
}

void Controller::changed(NodeIndex node) {
  if (!node_is_unsaved_[node]) unsaved_nodes_.push_back(node);
  node_is_unsaved_[node] = true;
  save_soon();
}

void Controller::partitions_changed() {
  partitions_unsaved_ = true;
  save_soon();
}

void Controller::save_soon() {
  if (in_charge_ && directory.latest != records) directory.latest = records;
  backfill_is_stale = true;
  if (std::exchange(save_queued_, true)) return;
  idle_at(std::max(last_save_ + save_interval, os.now()) + save_write, "state save", [this] { save(); });
}

void Controller::save() {
  Records& saved = directory.saved;
  // A primary that was only frozen carries on beside the backup that took over, and each overwrites the other's files.
  if (std::exchange(directory.writer, records.get()) != records.get()) {
    saved = *records;
    saved.usage.clear();
  }
  saved.next_job = records->next_job;
  for (const JobId id : std::exchange(unsaved_jobs_, {})) saved.jobs.insert_or_assign(id, records->jobs.at(id));
  for (const NodeIndex node : std::exchange(unsaved_nodes_, {})) {
    saved.nodes[node] = records->nodes[node];
    node_is_unsaved_[node] = false;
  }
  if (std::exchange(partitions_unsaved_, false)) saved.partitions = records->partitions;
  last_save_ = second();
  save_queued_ = false;
}

}  // namespace launchsim::slurm

#include "models/orte/daemon/sensors.h"

#include <algorithm>

namespace launchsim::orte {

void Sensors::on_told(ProcessId from, const Message& message) {
  if (const auto* memory = message_as<MemoryInUse>(message)) {
    if (const Child child = ranks_.find(from)) child.rank->memory = memory->bytes;
  }
  const auto* use = message_as<FileUsed>(message);
  if (use == nullptr || use->path != parameters_.file_filename || (!file_ && !use->written)) return;
  Stat stat = file_.value_or(Stat{.accessed = whole_seconds(os_.now())});
  (use->written ? stat.modified : stat.accessed) = whole_seconds(os_.now());
  stat.writes += use->written ? 1 : 0;
  file_ = stat;
}

bool Sensors::sample() {
  std::vector<Child> children = ranks_.flagged_alive();
  std::erase_if(children, [this](Child child) { return !os_.alive(child.rank->process); });
  if (children.empty()) return false;
  sample_memory(children);
  if (!file_stalled()) return false;
  for (const Child child : children) kill(*child.rank);
  return true;
}

void Sensors::sample_memory(const std::vector<Child>& children) {
  Bytes total = 0;
  for (const Child child : children) {
    total += child.rank->memory;
    const bool over = parameters_.proc_memory_limit > 0 && child.rank->memory >= Bytes{parameters_.proc_memory_limit}
                                                                                     << 20;
    if (over) kill(*child.rank);
  }
  const double percent = 100.0 * static_cast<double>(total) / static_cast<double>(os_.hardware(os_.host()).memory);
  if (parameters_.node_memory_limit == 0 || percent < parameters_.node_memory_limit) return;
  kill(*std::ranges::max(children, {}, [](Child child) { return child.rank->memory; }).rank);
}

// One chosen attribute that stands still is enough.
bool Sensors::file_stalled() {
  if (!file_) return false;
  const bool unchanged = seen_ && ((parameters_.file_check_size && seen_->writes == file_->writes) ||
                                   (parameters_.file_check_access && seen_->accessed == file_->accessed) ||
                                   (parameters_.file_check_mod && seen_->modified == file_->modified));
  seen_ = file_;
  unchanged_samples_ = unchanged ? unchanged_samples_ + 1 : 0;
  if (unchanged_samples_ < parameters_.file_limit) return false;
  unchanged_samples_ = 0;
  return true;
}

void Sensors::kill(LocalRank& rank) {
  rank.over_bound = true;
  os_.signal(rank.process, Signal::kill);
}

}  // namespace launchsim::orte

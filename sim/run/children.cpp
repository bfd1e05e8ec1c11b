#include "sim/run/children.h"

#include <algorithm>
#include <deque>
#include <map>
#include <optional>
#include <system_error>
#include <utility>
#include <vector>

#include <poll.h>
#include <sched.h>

namespace launchsim {
namespace {

class Pool {
 public:
  Pool(unsigned size, const Worker::Service& service, Worker::Reusable reusable) : tasks_(size) {
    while (workers_.size() < size) workers_.emplace_back(service, reusable);
  }

  // Returns false if every worker is busy.
  bool start(std::size_t task) {
    const auto idle = std::ranges::find_if(tasks_, [](const auto& each) { return !each; });
    if (idle == tasks_.end()) return false;
    workers_[idle - tasks_.begin()].submit(std::to_string(task));
    *idle = task;
    return true;
  }

  void await(std::map<std::size_t, Outcome>& finished) {
    std::vector<pollfd> sockets(tasks_.size());
    for (std::size_t at = 0; at < tasks_.size(); ++at)
      sockets[at] = {tasks_[at] ? workers_[at].descriptor() : -1, POLLIN, 0};
    if (poll(sockets.data(), sockets.size(), -1) < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "poll");
    for (std::size_t at = 0; at < tasks_.size(); ++at) {
      if (sockets[at].revents != 0) finished[*std::exchange(tasks_[at], std::nullopt)] = workers_[at].collect();
    }
  }

 private:
  std::deque<Worker> workers_;
  std::vector<std::optional<std::size_t>> tasks_;  // by worker
};

}  // namespace

void run_in_children(std::size_t count, unsigned jobs, const std::function<Outcome(std::size_t)>& work,
                     const std::function<bool(std::size_t, const Outcome&)>& take, Worker::Reusable reusable) {
  constexpr std::size_t most_held_back = 4096;  // outcomes that wait in memory behind a slow one
  const auto service = [&work](std::string_view task) { return work(std::stoull(std::string(task))); };
  Pool pool(std::min<std::size_t>(std::max(jobs, 1U), count), service, reusable);
  std::map<std::size_t, Outcome> finished;
  for (std::size_t started = 0, taken = 0; taken < count;) {
    while (started < count && finished.size() < most_held_back && pool.start(started)) ++started;
    pool.await(finished);
    while (const auto next = finished.extract(taken)) {
      if (!take(taken++, next.mapped())) return;
    }
  }
}

Outcome run_in_child(const std::function<Outcome()>& work) {
  Worker worker([&work](std::string_view) { return work(); });
  worker.submit({});
  return worker.collect();
}

unsigned available_cpus() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace launchsim

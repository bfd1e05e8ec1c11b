#include "sim/run/children.h"

#include <algorithm>
#include <deque>
#include <map>
#include <system_error>
#include <vector>

#include <poll.h>
#include <sched.h>

namespace launchsim {
namespace {

class Pool {
 public:
  // A child that has its next task at hand never sleeps, and so stays on its core with its cache warm.
  Pool(std::size_t size, const Worker::Service& service, Worker::Reusable reusable)
      : tasks_(size), most_tasks_(reusable != nullptr ? 2 : 1) {
    while (workers_.size() < size) workers_.emplace_back(service, reusable);
  }

  // Returns false if every worker has enough to do.
  bool start(std::size_t task) {
    const auto least = std::ranges::min_element(tasks_, {}, &Tasks::size);
    if (least->size() == most_tasks_) return false;
    Worker& worker = workers_[least - tasks_.begin()];
    least->empty() ? worker.submit(std::to_string(task)) : worker.queue(std::to_string(task));
    least->push_back(task);
    return true;
  }

  void await(std::map<std::size_t, Outcome>& finished) {
    std::vector<pollfd> sockets(tasks_.size());
    for (std::size_t at = 0; at < tasks_.size(); ++at)
      sockets[at] = {tasks_[at].empty() ? -1 : workers_[at].descriptor(), POLLIN, 0};
    if (poll(sockets.data(), sockets.size(), -1) < 0 && errno != EINTR)
      throw std::system_error(errno, std::generic_category(), "poll");
    for (std::size_t at = 0; at < tasks_.size(); ++at) {
      if (sockets[at].revents == 0) continue;
      finished[tasks_[at].front()] = workers_[at].collect();
      tasks_[at].pop_front();
      if (!tasks_[at].empty() && !workers_[at].has_child()) workers_[at].submit(std::to_string(tasks_[at].front()));
    }
  }

 private:
  using Tasks = std::deque<std::size_t>;

  std::deque<Worker> workers_;
  std::vector<Tasks> tasks_;  // by worker
  std::size_t most_tasks_;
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

#include "sim/run/children.h"

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <list>
#include <map>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <poll.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include "models/core/signal.h"

namespace launchsim {
namespace {

void check_call(long returned, const char* call) {
  if (returned < 0 && errno != EINTR) throw std::system_error(errno, std::generic_category(), call);
}

// It reports through a pipe: its text, and then its status as one byte.
class Child {
 public:
  Child(std::size_t index, const std::function<Outcome(std::size_t)>& work) : index_(index) {
    std::array<int, 2> ends{};
    check_call(pipe2(ends.data(), O_CLOEXEC), "pipe");
    std::fflush(nullptr);
    check_call(pid_ = fork(), "fork");
    if (pid_ == 0) {
      prctl(PR_SET_PDEATHSIG, SIGKILL);
      report_and_exit(ends[1], outcome_of([&] { return work(index); }));
    }
    close(ends[1]);
    pipe_ = ends[0];
  }
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  ~Child() {
    close(pipe_);
    if (pid_ == 0) return;
    kill(pid_, SIGKILL);
    reap();
  }

  std::size_t index() const { return index_; }
  int pipe() const { return pipe_; }

  // Returns false once the child has closed the pipe.
  bool read_some() {
    std::array<char, 16384> block{};
    const ssize_t count = read(pipe_, block.data(), block.size());
    check_call(count, "read");
    if (count > 0) report_.append(block.data(), count);
    return count != 0;
  }

  Outcome finish() {
    const WaitStatus ended = reap();
    if (ended.signalled()) {
      return {Status::defect, "the simulator was killed by signal " + signal_name(Signal{ended.signal_number()})};
    }
    if (ended.code() != 0 || report_.empty()) return {Status::defect, "the simulator ended without a result"};
    const auto status = static_cast<Status>(report_.back());
    report_.pop_back();
    return {status, std::move(report_)};
  }

 private:
  [[noreturn]] static void report_and_exit(int pipe, Outcome outcome) {
    outcome.text += static_cast<char>(outcome.status);
    std::FILE* stream = fdopen(pipe, "w");
    const bool written = std::fwrite(outcome.text.data(), outcome.text.size(), 1, stream) == 1;
    _exit(written && std::fflush(stream) == 0 ? 0 : 1);
  }

  WaitStatus reap() {
    WaitStatus status;
    while (waitpid(pid_, &status.raw, 0) < 0 && errno == EINTR) continue;
    pid_ = 0;
    return status;
  }

  std::size_t index_;
  pid_t pid_ = 0;
  int pipe_ = -1;
  std::string report_;
};

void await_children(std::list<Child>& running, std::map<std::size_t, Outcome>& finished) {
  std::vector<pollfd> pipes;
  pipes.reserve(running.size());
  for (const Child& child : running) pipes.push_back({child.pipe(), POLLIN, 0});
  check_call(poll(pipes.data(), pipes.size(), -1), "poll");
  auto next = running.begin();
  for (const pollfd& polled : pipes) {
    const auto child = next++;
    if (polled.revents == 0 || child->read_some()) continue;
    finished[child->index()] = child->finish();
    running.erase(child);
  }
}

}  // namespace

void run_in_children(std::size_t count, unsigned jobs, const std::function<Outcome(std::size_t)>& work,
                     const std::function<bool(std::size_t, const Outcome&)>& take) {
  constexpr std::size_t most_held_back = 4096;  // outcomes that wait in memory behind a slow one
  std::list<Child> running;
  std::map<std::size_t, Outcome> finished;
  for (std::size_t started = 0, taken = 0; taken < count;) {
    while (started < count && running.size() < std::max(jobs, 1U) && finished.size() < most_held_back) {
      running.emplace_back(started++, work);
    }
    await_children(running, finished);
    while (const auto next = finished.extract(taken)) {
      if (!take(taken++, next.mapped())) return;
    }
  }
}

Outcome run_in_child(const std::function<Outcome()>& work) {
  Outcome only;
  const auto keep = [&only](std::size_t, const Outcome& outcome) {
    only = outcome;
    return true;
  };
  run_in_children(
      1, 1, [&work](std::size_t) { return work(); }, keep);
  return only;
}

unsigned available_cpus() {
  cpu_set_t allowed;
  return sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed) : 1;
}

}  // namespace launchsim

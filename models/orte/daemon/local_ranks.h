// The ranks of one node: forking them, and telling what became of each (odls).
#pragma once

#include <list>
#include <span>
#include <vector>

#include "models/orte/messages.h"
#include "models/orte/vm.h"
#include "models/pmi/pmix/server.h"

namespace launchsim::orte {

struct LocalRank {
  Rank rank = 0;
  ProcessId process = ProcessId::none;
  std::uint32_t restarts = 0;
  int exit_code = 0;
  ProcState state = ProcState::init;
  bool alive = false;  // upstream's flag, which a failed rank keeps after its death
  bool registered = false;
  bool finalized = false;
  bool over_bound = false;  // a sensor has killed it
  Bytes memory = 0;

  ProcRecord record() const { return {.rank = rank, .state = state, .exit_code = exit_code}; }
};

// One launch's share of a node.
struct LocalJob {
  LaunchPtr launch;
  std::vector<LocalRank> ranks;  // ascending
  JobState state = JobState::launch_apps;
  std::size_t forked = 0;
  std::size_t registered = 0;
  std::size_t ended = 0;
  bool failure_reported = false;
};

struct Child {
  LocalJob* job = nullptr;
  LocalRank* rank = nullptr;
  explicit operator bool() const { return rank != nullptr; }
};

class LocalRanks {
 public:
  LocalRanks(Context& os, const Vm& vm, pmix::Server& server) : os_(os), vm_(vm), server_(server) {}

  // `node` is a position in the launch's layout.
  LocalJob& add(const LaunchPtr& launch, std::uint32_t node);
  // Returns RUNNING or the error state.
  ProcState fork(Child child);
  // Stores the exit code. Returns WAITPID_FIRED or the error state.
  ProcState classify(Child child, WaitStatus status) const;
  void signal(Signal signal);

  Child find(ProcessId process) const;
  Child find(const pmix::Proc& proc);
  std::list<LocalJob>& jobs() { return jobs_; }
  const std::list<LocalJob>& jobs() const { return jobs_; }
  std::vector<Child> flagged_alive();
  std::vector<ProcessId> running() const;

 private:
  struct Forked {
    ProcessId process;
    Child child;
  };

  Context& os_;
  const Vm& vm_;
  pmix::Server& server_;
  std::list<LocalJob> jobs_;
  std::vector<Forked> forked_;  // ascending
};

}  // namespace launchsim::orte

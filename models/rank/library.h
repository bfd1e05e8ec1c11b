// What a rank links against: an MPI library or a bare client of its process manager.
#pragma once

#include <memory>
#include <string>

#include "models/core/context.h"
#include "models/core/executable.h"
#include "models/pmi/rank_run.h"
#include "models/rank/costs.h"
#include "models/rank/step.h"

namespace launchsim::rank {

// The rank and the step that it is in. Passed on every call, so that a million libraries need not each keep it.
struct Caller {
  Context& os;
  const TaskGroup& group;
  Rank rank;
  const Step& step;
  const Costs& costs;

  Rank size() const { return group.layout->rank_count(); }
  ProcessId server() const { return os.self().parent; }
  void print(std::string line) const { os.tell(server(), std::make_shared<OutputLine>(std::move(line))); }
  void report(std::string_view outcome) const;  // prints the rank, the step and what came of it
};

enum class Progress : std::uint8_t {
  waiting,  // or the rank has exited
  done,
  failed,  // the rank carries on, and ends with 1 in place of 0
};

class Library {
 public:
  virtual ~Library() = default;
  virtual Progress call(const Caller& caller) = 0;
  // Only while a call is waiting.
  virtual Progress on_bytes(const Caller& /*caller*/, std::string_view /*bytes*/) { return Progress::waiting; }
  virtual Progress on_told(const Caller& /*caller*/, const Message& /*message*/) { return Progress::waiting; }
  // At any time after init and before finalize.
  virtual Progress on_server_lost(const Caller& /*caller*/) { return Progress::waiting; }
  virtual std::string_view awaited() const { return {}; }
};

// With no process manager, each rank is a job of its own.
std::unique_ptr<Library> singleton_library();
// MPICH after mpi_init; libpmi2 or a PMI-1 client after pmi_init.
std::unique_ptr<Library> pmi_library(const Step& init);
// Open MPI after mpi_init; libpmix after pmi_init.
std::unique_ptr<Library> pmix_library(const Step& init);

pmi::RankRun peers_of(const Caller& caller, Peers peers);

}  // namespace launchsim::rank

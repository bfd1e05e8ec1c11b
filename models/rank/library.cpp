#include "models/rank/library.h"

#include <fmt/core.h>

namespace launchsim::rank {
namespace {

class Singleton final : public Library {
 public:
  Progress call(const Caller& caller) override {
    const Verb verb = caller.step.verb;
    if (is_init(verb) && caller.rank == 0 && caller.size() > 1) {
      caller.os.note("the launcher serves no PMI, so each rank runs as a job of its own");
    }
    if (verb == Verb::mpi_init) caller.os.busy(caller.costs.mpich_init);
    if (is_abort(verb)) {
      caller.os.exit(WaitStatus::exited(caller.step.number));
      return Progress::waiting;
    }
    if (verb == Verb::get) return caller.size() == 1 ? Progress::done : Progress::failed;
    const bool needs_server = verb == Verb::mpi_spawn || verb > Verb::barrier;
    return needs_server ? Progress::failed : Progress::done;
  }
};

}  // namespace

void Caller::report(std::string_view outcome) const { print(fmt::format("rank {}: {}: {}", rank, step.text, outcome)); }

std::unique_ptr<Library> singleton_library() { return std::make_unique<Singleton>(); }

pmi::RankRun peers_of(const Caller& caller, Peers peers) {
  if (peers == Peers::all) return {0, caller.size()};
  if (peers == Peers::neighbours) return {(caller.rank + caller.size() - 1) % caller.size(), 2, 2};
  return {static_cast<Rank>(caller.step.number), 1};
}

}  // namespace launchsim::rank

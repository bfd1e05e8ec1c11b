// No controller gives a CPU to two jobs, unless both share. Two that are in charge at once each keep their own books.
#include <algorithm>
#include <map>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "sim/checks/invariants.h"

namespace launchsim {
namespace {

class CpusHeldOnce final : public Observer {
 public:
  void observe(const Event& event) override {
    if (const auto* change = std::get_if<fact::CpusHeld>(&event.fact)) apply(books_[recorder_of(event)], *change);
    if (std::holds_alternative<fact::RecordsReloaded>(event.fact)) {
      books_.erase(recorder_of(event));
      reloaded_ = true;
    }
  }

 private:
  struct Holding {
    std::int64_t cpus = 0;
    bool shared = false;
  };
  using Holdings = std::map<std::uint32_t, Holding>;  // by job

  // Jobs that share may all sit on the same CPUs.
  static std::int64_t cpus_needed(const Holdings& holdings) {
    std::int64_t exclusive = 0;
    std::int64_t shared = 0;
    for (const auto& [job, holding] : holdings) {
      exclusive += holding.shared ? 0 : holding.cpus;
      shared = std::max(shared, holding.shared ? holding.cpus : 0);
    }
    return exclusive + shared;
  }

  void apply(std::vector<Holdings>& hosts, const fact::CpusHeld& change) const {
    hosts.resize(std::max(hosts.size(), index_of(change.host) + 1));
    Holdings& holdings = hosts[index_of(change.host)];
    Holding& holding = holdings[change.job];
    holding.cpus += change.change;
    if (change.change > 0) {
      holding.shared = change.shared;
      if (cpus_needed(holdings) <= change.capacity) return;
      throw Defect(
          fmt::format("job {} was given CPUs of host {} that are not free", change.job, index_of(change.host)));
    }
    // A reloaded job may give back what it took before the reload.
    if (holding.cpus < 0 && !reloaded_) {
      throw Defect(
          fmt::format("job {} gave back CPUs of host {} that it did not hold", change.job, index_of(change.host)));
    }
    if (holding.cpus <= 0) holdings.erase(change.job);
  }

  std::map<ProcessId, std::vector<Holdings>> books_;  // by controller, then host
  bool reloaded_ = false;
};

}  // namespace

std::unique_ptr<Observer> check_cpus_held_once() { return std::make_unique<CpusHeldOnce>(); }

}  // namespace launchsim

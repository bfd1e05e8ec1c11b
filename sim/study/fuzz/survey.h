// What a run went through: which transitions it took, and the moments at which a fault could strike.
#pragma once

#include <map>
#include <set>
#include <vector>

#include "sim/run/cues.h"
#include "sim/scenario/scenario.h"

namespace launchsim::study::fuzz {

// Numbers the rows of all lifecycles, apart from those that stay put.
class TransitionIndex {
 public:
  struct Row {
    std::string_view lifecycle;
    std::string_view from;
    std::string_view cause;
    std::string_view to;
    auto operator<=>(const Row&) const = default;
  };

  explicit TransitionIndex(const std::vector<const LifecycleTable*>& tables);
  std::optional<std::uint32_t> number_of(const fact::Transition& transition) const;
  const std::vector<Row>& rows() const { return rows_; }  // sorted

 private:
  std::vector<Row> rows_;
};

// One time that something happened.
struct Aim {
  std::uint64_t count = 0;  // which time, over the whole cluster
  std::uint64_t count_on_host = 0;
  HostId host{};
  HostId peer{};  // the receiver of a message, or the node whose state changed
};

struct Occasion {
  Moment::Kind kind{};
  std::string name;
  std::string lifecycle;
  std::uint32_t fence = 0;
  std::vector<Aim> aims;  // a sample, spread over the run
};

struct Sights {
  std::vector<std::uint32_t> transitions;  // ascending
  std::map<std::string, Occasion> occasions;
  std::map<std::string, std::set<HostId>> daemons;  // where each ran
  std::map<std::string, Rank> ranks;                // how many each command had
};

enum class Detail : std::uint8_t { transitions, moments };

class Survey final : public Observer {
 public:
  // Throws Defect once the run has had `most_events`.
  Survey(const Scenario& scenario, const TransitionIndex& index, Detail detail, std::uint64_t most_events)
      : scenario_(scenario), index_(index), detail_(detail), most_events_(most_events) {}

  void observe(const Event& event) override;
  bool needs_reads() const override { return false; }
  Sights take();

 private:
  struct Tally {
    std::uint64_t count = 0;
    std::map<HostId, std::uint64_t> on_host;
  };
  struct Sample {
    std::uint64_t seen = 0;
    std::uint64_t stride = 1;
    Aim last;
  };

  void note_process(const ProcessInfo& process);
  bool can_be_named(const MomentSpotter::Sighting& sighting, const Event& event) const;
  void note_moment(const MomentSpotter::Sighting& sighting, const Event& event);

  const Scenario& scenario_;
  const TransitionIndex& index_;
  Detail detail_;
  std::uint64_t most_events_;
  MomentSpotter spotter_;
  std::set<std::uint32_t> transitions_;
  std::map<std::string, Tally> tallies_;
  std::map<std::string, Sample> samples_;
  Sights sights_;
};

}  // namespace launchsim::study::fuzz

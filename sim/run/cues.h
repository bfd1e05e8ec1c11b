// Actions that wait for a moment of the run.
#pragma once

#include <map>
#include <unordered_map>
#include <vector>

#include "sim/scenario/trigger.h"

namespace launchsim {

// Says which kind of moment each event is, with the name that a trigger would give.
class MomentSpotter {
 public:
  struct Sighting {
    Moment::Kind kind;
    std::string_view name;
    std::uint32_t fence = 0;
  };

  // It counts fences, so show it every event.
  std::optional<Sighting> spot(const Event& event);

 private:
  std::unordered_map<ProcessId, std::uint32_t> fences_;  // by server
};

class Cues final : public Observer {
 public:
  explicit Cues(World& world) : world_(world) {}
  // `trigger` outlives the run.
  void arrange(const Trigger& trigger, Callback action);
  void observe(const Event& event) override;

 private:
  struct Cue {
    Duration delay;
    Callback action;
  };
  struct Watch {
    const Moment* moment;
    std::uint64_t seen = 0;
    std::map<std::uint64_t, std::vector<Cue>> cues;  // by the count that they wait for
  };

  World& world_;
  MomentSpotter spotter_;
  std::map<std::pair<Moment::Kind, std::string_view>, std::vector<Watch>> watches_;
  std::size_t waiting_ = 0;
  std::size_t waiting_for_messages_ = 0;
};

}  // namespace launchsim

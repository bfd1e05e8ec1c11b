// The states that each process, and each subject of a lifecycle, went through.
#pragma once

#include <map>
#include <optional>
#include <tuple>
#include <vector>

#include "models/core/event.h"
#include "sim/launchers/hosts.h"
#include "sim/page/labels.h"

namespace launchsim::page {

// `ended` and `failed` are a process's last change.
enum class Tone : std::uint8_t { plain, stopped, ended, failed };

struct Change {
  Time time;
  EventId event;
  Label state;
  Tone tone;
};

struct Track {
  HostId host{};  // the one that it is about, if its subject is a host; otherwise the one that recorded it
  Label name = 0;
  std::optional<Rank> rank;
  std::vector<Change> changes;
  const Track* keeper = nullptr;  // of a lifecycle's subject: the process that last changed it

  // A state is gone with the process that kept it.
  std::optional<Time> forgotten_at() const;
};

class Tracks final : public Observer {
 public:
  explicit Tracks(const Hosts& hosts) : hosts_(hosts) {}
  void observe(const Event& event) override;

  const std::deque<Track>& all() const { return tracks_; }
  const Labels& labels() const { return labels_; }

 private:
  void change(Track& track, const Event& event, std::string_view state, Tone tone = Tone::plain);
  void signal(Track& track, const Event& event, Signal signal);
  Track& track_of(const ProcessInfo& process);
  Track& track_of(const Event& event, const fact::Transition& transition);

  const Hosts& hosts_;
  Labels labels_;
  std::deque<Track> tracks_;
  std::vector<Track*> of_process_;
  std::map<std::tuple<HostId, Label, std::string>, Track*> of_subject_;
};

}  // namespace launchsim::page

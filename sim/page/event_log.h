// Every event of a run in brief, kept until the page knows which of them it shows.
#pragma once

#include <deque>
#include <vector>

#include "models/core/event.h"
#include "sim/formats/value.h"
#include "sim/launchers/hosts.h"
#include "sim/page/labels.h"

namespace launchsim::page {

// Later events have no chain of causes and no arrow. Each takes 32 bytes.
inline constexpr std::size_t max_logged_events = 32'000'000;

struct LoggedEvent {
  enum class Kind : std::uint8_t { other, send, receive, broken_connection, milestone, failure };

  Time time;
  std::uint32_t cause;
  std::uint32_t origin;
  ProcessId process;
  Label words;
  HostId peer;  // of a message or connection
  Kind kind;
};

class EventLog final : public Observer {
 public:
  void observe(const Event& event) override;

  EventId last() const { return events_.size(); }
  const LoggedEvent& operator[](EventId id) const { return events_[id - 1]; }
  const ProcessInfo& process_of(const LoggedEvent& event) const { return processes_[index_of(event.process)]; }
  const std::string& words_of(const LoggedEvent& event) const { return labels_[event.words]; }

  // An object from ids to `wanted` and their causes, nearest first, as far as there is room.
  Json with_causes(std::vector<EventId> wanted, const Hosts& hosts) const;

 private:
  std::string sentence(const LoggedEvent& event, const Hosts& hosts) const;

  std::deque<LoggedEvent> events_;
  std::vector<ProcessInfo> processes_{1};  // by id
  Labels labels_;
};

}  // namespace launchsim::page

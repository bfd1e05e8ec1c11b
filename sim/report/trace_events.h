// Writes events as they happen, in the Trace Event format that Perfetto and chrome://tracing open. A host is shown as
// a process, and a simulated process as one of its threads.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "models/core/event.h"
#include "sim/formats/files.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

class TraceEventWriter final : public Observer {
 public:
  TraceEventWriter(const Hosts& hosts, OutputFile& file);
  void observe(const Event& event) override;
  void finish();

 private:
  void introduce(const Event& event);
  // `members` is the text of any further ones, each after a comma.
  void add(const Event& event, char phase, std::string_view name, std::string_view members = {});

  const Hosts& hosts_;
  OutputFile& file_;
  std::vector<bool> introduced_;                        // by host
  std::unordered_map<EventId, std::string> in_flight_;  // the names of messages, by the event that sent them
};

}  // namespace launchsim

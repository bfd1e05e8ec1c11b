// The report page of one run. Its size is bounded, however large the run.
#pragma once

#include "sim/page/event_log.h"
#include "sim/page/tracks.h"

namespace launchsim::page {

class RunPage final : public Observer {
 public:
  explicit RunPage(const Hosts& hosts) : hosts_(hosts), tracks_(hosts) {}

  void observe(const Event& event) override;
  // `result` is that of the run that it observed.
  std::string html(const Json& result) const;

 private:
  const Hosts& hosts_;
  EventLog log_;
  Tracks tracks_;
};

}  // namespace launchsim::page

// The messages between lanes around a run's first failure. Without one, they are those at the start of the run, or if
// it hung, at its end.
#pragma once

#include "sim/page/event_log.h"
#include "sim/page/lanes.h"

namespace launchsim::page {

// It adds the events that it refers to to `shown`.
Json describe_sequence(const EventLog& log, const Lanes& lanes, Time end, bool hung, std::vector<EventId>& shown);

}  // namespace launchsim::page

#pragma once

#include "models/core/event.h"
#include "sim/formats/value.h"

namespace launchsim {

// A part of the result, gathered from the event stream.
class Section : public Observer {
 public:
  // The run has stopped at `end`.
  virtual void write(Json& result, Time end) const = 0;
};

}  // namespace launchsim

// Something wrong with the network between some hosts. Traffic that stays on one host never meets it.
#pragma once

#include "models/core/ids.h"
#include "models/core/message.h"

namespace launchsim {

struct Frame {
  HostId from;
  HostId to;
  const Payload* message;  // null for a bare TCP header
};

// It is asked only about frames that it covers.
class Interference {
 public:
  virtual ~Interference() = default;
  virtual bool covers(HostId from, HostId to) const = 0;
  // Nothing gets through at present.
  virtual bool blocks() const { return false; }
  // It parts the hosts into two sides for as long as it stands, and does nothing within either.
  virtual bool is_split() const { return false; }
  // After which `blocks` repeats itself, if it changes at all.
  virtual Duration period() const { return {}; }
  // This frame is lost, and TCP will try again.
  virtual bool loses(const Frame& /*frame*/) { return false; }
  // This message vanishes above TCP, so that the connection carries on without it.
  virtual bool swallows(const Frame& /*frame*/) { return false; }
  virtual Duration delays(const Frame& /*frame*/) { return {}; }
};

}  // namespace launchsim

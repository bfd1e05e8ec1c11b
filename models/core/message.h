// What processes send each other. A protocol defines one Payload class, usually around a std::variant of its bodies,
// so a receiver makes one cast and the compiler checks the rest. Payloads are immutable and shared between receivers.
#pragma once

#include <memory>
#include <string_view>

#include "models/core/units.h"

namespace launchsim {

class Payload {
 public:
  virtual ~Payload() = default;
  virtual std::string_view name() const = 0;  // upstream's name for it, with static lifetime
  virtual Bytes size() const = 0;             // on the wire
  // Whether this is a liveness check, which the heartbeat_loss fault drops.
  virtual bool is_heartbeat() const { return false; }
};

using Message = std::shared_ptr<const Payload>;

template <class Protocol>
const Protocol* message_as(const Message& message) {
  return dynamic_cast<const Protocol*>(message.get());
}

}  // namespace launchsim

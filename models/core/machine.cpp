#include "models/core/machine.h"

#include "models/core/context.h"

namespace launchsim {

void Machine::on_signal(Signal signal) {
  switch (default_action(signal)) {
    case SignalAction::terminate:
      return os_.exit(WaitStatus::killed(signal));
    case SignalAction::stop:
      return os_.signal(os_.self().id, Signal::stop);
    case SignalAction::ignore:
      return;
  }
}

}  // namespace launchsim

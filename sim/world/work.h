// The things that can be due: an input for a process, or a chore of the kernel's own.
#pragma once

#include <string>
#include <utility>
#include <variant>

#include "models/core/context.h"

namespace launchsim {

// Why something happens. Whatever a piece of work schedules inherits this.
struct Lineage {
  EventId cause = 0;
  EventId origin = 0;
  bool idle = false;  // descends from housekeeping that has changed nothing
};

namespace input {

struct Start {};
struct Timer {
  std::string_view name;
  Callback callback;
};
struct Written {
  ProcessId from;
  std::string bytes;
};
struct Told {
  ProcessId from;
  Message message;
};
struct Signalled {
  Signal signal;
};
struct ChildExited {
  ProcessId child;
  WaitStatus status;
};
struct ParentExited {};
struct Connected {
  Socket socket;
};
struct Received {
  Socket socket;
  Message message;
};
struct Closed {
  Socket socket;
  SocketError error;
};
struct NextInInbox {};  // the process is free again
struct Chore {
  Callback callback;
};

}  // namespace input

using Input = std::variant<input::Start, input::Timer, input::Written, input::Told, input::Signalled,
                           input::ChildExited, input::ParentExited, input::Connected, input::Received, input::Closed,
                           input::NextInInbox, input::Chore>;

struct Work {
  Input input;
  Lineage lineage;
  ProcessId target = ProcessId::none;
  bool rank_local = false;  // between a rank and its own host, so it may run ahead of other hosts
};

}  // namespace launchsim

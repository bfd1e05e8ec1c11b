// The one event stream. The digest, the trace, the result, triggers and invariants all read it, and nothing keeps it.
// Views and pointers inside an event are valid only while it is being observed.
#pragma once

#include <cstdint>
#include <string_view>
#include <variant>

#include "models/core/ids.h"
#include "models/core/signal.h"
#include "models/core/units.h"

namespace launchsim {

class Layout;

enum class Role : std::uint8_t { daemon, command, helper, rank };

struct ProcessInfo {
  std::string_view name;  // "slurmd", "srun" or a program's name; outlives the run
  Role role = Role::helper;
  Rank rank = 0;                        // if the role is rank
  CommandId command = CommandId::none;  // the scenario command that it works for; by default its parent's
  ProcessId id = ProcessId::none;       // the world fills in this and what follows
  ProcessId parent = ProcessId::none;
  HostId host{};
  Duration cpu_time{};  // so far
};

// Whether the process is one that the scenario's `commands` started, and not one that a script did.
inline bool is_typed_command(const ProcessInfo& process) {
  return process.role == Role::command && process.parent == ProcessId::none && process.command != CommandId::none;
}

enum class SocketError : std::uint8_t { closed, refused, reset, timed_out, no_route };
enum class Phase : std::uint8_t { allocate, launch, wire_up, run, teardown };

std::string_view name_of(SocketError error);
std::string_view name_of(Phase phase);

namespace fact {

// Recorded by the world.

struct Started {};
struct Exited {
  WaitStatus status;
  bool lost_with_host = false;
};
struct Signalled {
  Signal signal;
};
struct Sent {
  std::string_view message;
  HostId to;
  Bytes size;
};
struct Received {
  std::string_view message;
  HostId from;
};
struct Read {  // bytes from a process on the same host, such as a PMI line
  ProcessId from;
  std::string_view bytes;
};
struct Disconnected {
  HostId peer;
  SocketError error;
};
struct TimerFired {
  std::string_view timer;
};
struct FaultFired {
  std::string_view fault;
  std::string_view kind;
};

// Recorded by models.

struct Transition {
  std::string_view lifecycle;  // "slurm.job"
  std::string_view subject;    // "1", "n3"
  std::string_view from;
  std::string_view cause;
  std::string_view to;
};
struct Marked {
  std::string_view mark;
};
struct Checkpointed {  // every rank of a program has saved this much more work
  Duration work;
  Duration took;
};
struct FenceEntered {};  // all the ranks that this process serves are in a fence
struct Aborted {         // a rank calls its library's abort
  int code;
};
struct Printed {  // a line of output, where it reaches the user
  std::string_view line;
  std::string_view file;  // empty for the command's terminal
};
struct Placed {  // the process's command has laid out its ranks
  const Layout* layout;
};
// The process's command has reached a phase. Several processes may say so: a phase begins at the last report of
// wire_up or run, since every rank has to get there, and at the first report of the others.
// A rank reports wire_up as it enters its first exchange. That moves no boundary, but run then needs a rank's report.
struct PhaseReached {
  Phase phase;
};
// A decision that a person needs in order to follow the run. Say it once, and not once for each node or rank.
struct Noted {
  std::string_view text;
};
struct Found {  // something bad that the real launcher also does
  std::string_view kind;
  std::string_view text;
};
struct ExitCodeChosen {  // just before a command exits
  std::string_view rule;
};
struct Measured {  // one row of a benchmark that the modelled software runs
  std::string_view table;
  Bytes size;
  std::uint32_t repetitions;
  Duration mean;
};

// For invariants.

struct CpusHeld {
  HostId host;
  std::uint32_t job;
  std::int32_t change;  // negative when given back
  std::uint32_t capacity;
  bool shared;
};
struct TaskLaunched {
  std::uint32_t job;
  std::uint32_t attempt;
  std::uint32_t step;
  Rank rank;
};
struct JobEnded {
  std::uint32_t job;
  std::uint32_t attempt;
};
struct RecordsReloaded {};  // a controller starts from saved state, which may undo what was recorded before

}  // namespace fact

using Fact = std::variant<fact::Started, fact::Exited, fact::Signalled, fact::Sent, fact::Received, fact::Read,
                          fact::Disconnected, fact::TimerFired, fact::FaultFired, fact::Transition, fact::Marked,
                          fact::FenceEntered, fact::Aborted, fact::Printed, fact::Placed, fact::PhaseReached,
                          fact::Noted, fact::Found, fact::ExitCodeChosen, fact::Measured, fact::CpusHeld,
                          fact::TaskLaunched, fact::JobEnded, fact::RecordsReloaded, fact::Checkpointed>;

using EventId = std::uint64_t;  // from 1; 0 is none

struct Event {
  EventId id;
  EventId cause;   // the event that led directly to this one
  EventId origin;  // the nearest milestone among its causes, so that a story needs only milestones
  bool milestone;  // a fault, note, finding, abnormal exit or a command's start or end
  Time time;
  const ProcessInfo* process;  // null for faults
  const Fact& fact;
};

class Observer {
 public:
  virtual ~Observer() = default;
  virtual void observe(const Event& event) = 0;
  // Most events are reads. One that says no here is spared them.
  virtual bool needs_reads() const { return true; }
};

}  // namespace launchsim

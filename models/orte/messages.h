// What mpirun and its daemons send each other.
#pragma once

#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "models/core/executable.h"
#include "models/fence/blob.h"
#include "models/orte/radix_tree.h"
#include "models/orte/states.h"
#include "models/pmi/pmix/namespace.h"

namespace launchsim::orte {

using JobId = std::uint32_t;  // 1 is mpirun's own job; spawned jobs follow

// Ranks to start: a whole job, or those of it that are being relocated. Every daemon shares the one copy.
struct Launch {
  static constexpr std::uint32_t no_node = UINT32_MAX;

  struct App {
    std::shared_ptr<const Executable> program;
    Rank end;  // one past its last rank
  };
  struct Relocated {
    Rank rank;
    std::uint32_t restarts;
  };

  JobId job = 0;
  std::vector<App> apps;
  std::shared_ptr<const TaskGroup> group;
  pmix::NamespacePtr space;
  std::vector<std::uint32_t> node_of_daemon;  // a position in the layout, or no_node
  std::vector<Relocated> relocated;           // ascending; empty for a whole job

  std::uint32_t node_of(Vpid daemon) const { return daemon < node_of_daemon.size() ? node_of_daemon[daemon] : no_node; }
  const Executable& program_of(Rank rank) const;
};
using LaunchPtr = std::shared_ptr<const Launch>;

struct ProcRecord {
  Rank rank = 0;
  ProcState state = ProcState::undef;
  bool restarted = false;  // its daemon has already forked it again
  int exit_code = 0;
};

// The namespaces that take part in a collective, and how many collectives they have had before.
struct Signature {
  std::vector<pmix::NamespacePtr> groups;
  std::uint32_t sequence = 0;
  bool operator<(const Signature& other) const;  // by sequence and names
};

// Orders, which go to every daemon by xcast.
namespace order {

struct AddLocalProcs {
  LaunchPtr launch;
};
struct Exit {};  // leave after the ranks and the children in the tree
struct Halt {};  // leave after the ranks
struct KillLocalProcs {};
struct SignalLocalProcs {
  Signal signal;
};
struct Release {
  Signature signature;
  fence::Blob all;
};
struct NotifyDeath {};
struct Checkpoint {
  bool then_continue;
};

}  // namespace order

// Between any two daemons.
namespace peer {

struct Ident {};  // the first message of a connection
struct Callback {
  struct Contact {
    Vpid daemon;
    Port port;
  };
  std::vector<Contact> contacts;  // of the sender and of all that it launched
};
struct Contribution {
  Signature signature;
  fence::Blob blob;
};
struct ModexRequest {
  std::uint64_t room;
  pmix::Proc target;
};
struct ModexResponse {
  std::uint64_t room;
  pmix::Status status;
  Bytes size;
};
struct LaunchResponse {
  std::uint64_t room;
  pmix::NamespacePtr child;  // null if it failed
};

}  // namespace peer

// To mpirun. The first three are the PLM commands.
namespace report {

struct LaunchJob {
  std::uint64_t room;
  pmix::Proc spawner;
  std::string program;
  Rank ranks;
};
struct UpdateProcState {
  JobId job;
  std::vector<ProcRecord> records;
};
struct Registered {
  JobId job;
  std::vector<Rank> ranks;
};
struct AgentFailed {
  Vpid daemon;
  WaitStatus status;
};
struct ChildLost {
  Vpid daemon;
};
struct Output {
  std::string line;
};
struct Heartbeat {};
struct CheckpointWritten {};

}  // namespace report

using Order = std::variant<order::AddLocalProcs, order::Exit, order::Halt, order::KillLocalProcs,
                           order::SignalLocalProcs, order::Release, order::NotifyDeath, order::Checkpoint>;
using PeerMessage = std::variant<peer::Ident, peer::Callback, peer::Contribution, peer::ModexRequest,
                                 peer::ModexResponse, peer::LaunchResponse>;
using Report = std::variant<report::LaunchJob, report::UpdateProcState, report::Registered, report::AgentFailed,
                            report::ChildLost, report::Output, report::Heartbeat, report::CheckpointWritten>;

struct Envelope final : Payload {
  using Body = std::variant<Order, PeerMessage, Report>;
  static constexpr Vpid next_hop = UINT32_MAX;  // as a destination: whoever receives it

  Envelope(Vpid from, Vpid to, Body content) : origin(from), destination(to), body(std::move(content)) {}
  std::string_view name() const override;
  Bytes size() const override;
  bool is_heartbeat() const override;

  Vpid origin;
  Vpid destination;
  Body body;
};
using EnvelopePtr = std::shared_ptr<const Envelope>;

std::vector<std::string_view> message_names();

}  // namespace launchsim::orte

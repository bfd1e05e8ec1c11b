// An allgather between daemons, one object on each. To add an algorithm, put a file NAME.cpp in algorithms/ that
// defines `Algorithm NAME_algorithm()`.
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "models/core/lifecycle.h"
#include "models/fence/blob.h"

namespace launchsim::fence {

using Member = std::uint32_t;

struct PacketType {
  std::string_view name;
  Bytes header = 0;  // beyond what every collective message has
};

struct Packet {
  const PacketType* type;
  std::uint32_t sequence;
  Blob blob;
  std::uint32_t tag = 0;         // the algorithm's own
  std::uint32_t stands_for = 1;  // under a shortcut, how many messages of equal size share the blob
};

struct Shape {
  Member self;
  Member members;
  std::uint32_t tree_width;
  bool direct;                  // false if messages go by RPC, where a broadcast is cheaper than many sends
  bool wide_tree_has_no_edges;  // Slurm's defect
};

enum class Failure : std::uint8_t { timed_out, send_failed, out_of_turn };

// The daemon. None of these calls back before it has returned.
class Group {
 public:
  using Sent = std::function<void(bool succeeded)>;

  virtual ~Group() = default;
  virtual Context& os() = 0;
  virtual void send(Member to, const Packet& packet, Sent sent) = 0;  // `sent` may be empty
  virtual void broadcast(const Packet& packet, Sent sent) = 0;        // to every other member
  // Each ends the wait of this member's ranks, if they are waiting.
  virtual void deliver(Blob all) = 0;
  virtual void fail(Failure failure) = 0;
  // A message broke the protocol.
  virtual void kill_step(std::string_view why) = 0;
};

class Collective {
 public:
  virtual ~Collective() = default;
  virtual void contribute(Blob own) = 0;
  virtual void receive(Member from, const Packet& packet) = 0;
  // What the timeout counts from; nothing between rounds.
  virtual std::optional<Time> waiting_since() const = 0;
  virtual void time_out() = 0;
  virtual std::vector<Member> awaited() const = 0;
};

struct Algorithm {
  std::string_view name;
  std::unique_ptr<Collective> (*make)(Group&, const Shape&);
  // Whom a member connects to ahead of time, if asked to.
  std::optional<Member> (*first_peer)(const Shape&);
  const LifecycleTable* lifecycle = nullptr;
  std::vector<const PacketType*> packets;  // for triggers to name
};

template <class Implementation>
std::unique_ptr<Collective> make_collective(Group& group, const Shape& shape) {
  return std::make_unique<Implementation>(group, shape);
}

std::span<const Algorithm> algorithms();
const Algorithm* find_algorithm(std::string_view name);
// For programs that use the library, before they read a scenario. Throws InputError if the name is taken.
void add_algorithm(const Algorithm& algorithm);

// A message for the current or the next round is due, and one for the last round is late. Any other kills the step.
bool is_due(Group& group, std::uint32_t current, const Packet& packet);

}  // namespace launchsim::fence

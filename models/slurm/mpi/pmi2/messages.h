// What the pmi2 plugin's halves send each other.
#pragma once

#include <variant>

#include "models/core/message.h"
#include "models/pmi/server.h"

namespace launchsim::slurm::pmi2 {

// The puts of some nodes, in order of arrival.
struct Gathered {
  pmi::Batches batches;
  std::uint32_t nodes = 0;
  std::uint64_t entries = 0;
  Bytes bytes = 0;

  void add(const Gathered& more);
};

struct FenceUp {
  std::uint32_t node;
  std::uint32_t sequence;
  Gathered puts;
  std::size_t host_name_size;
};
struct FenceDown {
  std::uint32_t sequence;
  pmi::Generation generation;
  std::uint64_t entries;
  Bytes bytes;
};
struct RingUp {
  std::uint32_t node;
  pmi::RingSpan span;
};
struct RingDown {
  pmi::RingSpan span;
};
struct NameReply {
  bool found;
  std::string port;
};
struct SpawnCall {
  std::uint32_t node;
  pmi::SpawnRequest request;
};
struct SpawnAccepted {
  std::uint32_t number;  // 0 if srun could not fork
};
struct SpawnResult {
  std::uint32_t number;
  std::string job_id;
};

struct TreeMessage final : Payload {
  using Body = std::variant<FenceUp, FenceDown, RingUp, RingDown, pmi::NameRequest, NameReply, SpawnCall, SpawnAccepted,
                            SpawnResult>;

  explicit TreeMessage(Body what) : body(std::move(what)) {}
  std::string_view name() const override;
  Bytes size() const override;

  Body body;
};

inline Message tree_message(TreeMessage::Body body) { return std::make_shared<TreeMessage>(std::move(body)); }

template <class Body>
const Body* body_of(const Message& message) {
  const auto* tree = message_as<TreeMessage>(message);
  return tree != nullptr ? std::get_if<Body>(&tree->body) : nullptr;
}

}  // namespace launchsim::slurm::pmi2

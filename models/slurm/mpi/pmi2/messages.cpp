#include "models/slurm/mpi/pmi2/messages.h"

#include <array>

#include "models/core/overloaded.h"

namespace launchsim::slurm::pmi2 {

void Gathered::add(const Gathered& more) {
  batches.insert(batches.end(), more.batches.begin(), more.batches.end());
  nodes += more.nodes;
  entries += more.entries;
  bytes += more.bytes;
}

std::string_view TreeMessage::name() const {
  static constexpr std::array<std::string_view, std::variant_size_v<Body>> names = {
      "TREE_CMD_KVS_FENCE", "TREE_CMD_KVS_FENCE_RESP", "TREE_CMD_RING",  "TREE_CMD_RING_RESP", "TREE_CMD_NAME_LOOKUP",
      "name service reply", "TREE_CMD_SPAWN",          "spawn accepted", "TREE_CMD_SPAWN_RESP"};
  if (const auto* request = std::get_if<pmi::NameRequest>(&body)) {
    if (request->command == pmi::Command::publish) return "TREE_CMD_NAME_PUBLISH";
    if (request->command == pmi::Command::unpublish) return "TREE_CMD_NAME_UNPUBLISH";
  }
  return names.at(body.index());
}

Bytes TreeMessage::size() const {
  constexpr Bytes ring_buffer = 1024;  // sent whole, however little of it is used
  constexpr Bytes per_string = 5;
  return std::visit(
      Overloaded{
          [](const FenceUp& up) { return 18 + per_string + up.host_name_size + up.puts.bytes; },
          [](const FenceDown& down) { return 6 + down.bytes; },
          [](const RingUp&) { return ring_buffer; },
          [](const RingDown&) { return ring_buffer; },
          [](const pmi::NameRequest& name) { return 6 + 2 * per_string + name.service.size() + name.port.size(); },
          [](const NameReply& reply) { return 4 + per_string + reply.port.size(); },
          [](const SpawnCall& call) { return Bytes{pmi::encode(pmi::Version::pmi2, call.request).size()}; },
          [](const SpawnAccepted&) { return Bytes{24}; },
          [](const SpawnResult& result) { return 24 + per_string + result.job_id.size(); },
      },
      body);
}

}  // namespace launchsim::slurm::pmi2

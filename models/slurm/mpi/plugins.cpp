#include "models/slurm/mpi/plugins.h"

#include <array>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"
#include "models/slurm/mpi/pmi2/plugin.h"
#include "models/slurm/mpi/pmix/plugin.h"
#include "models/slurm/mpi/quirks.h"

namespace launchsim::slurm {

std::span<const CostField<MpiCosts>> mpi_cost_fields() {
  static constexpr auto fields = std::to_array<CostField<MpiCosts>>({
      {"slurm.pmi_request", &MpiCosts::pmi_request, "slurmstepd serving one PMI request.", "assumed"},
      {"slurm.pmi_entry", &MpiCosts::pmi_entry, "slurmstepd storing one entry of a pmi2 fence.", "assumed"},
      {"slurm.pmix_tcp_message", &MpiCosts::pmix_tcp_message, "The PMIx plugin sending one message over TCP.",
       "assumed"},
      {"slurm.pmix_ucx_message", &MpiCosts::pmix_ucx_message, "The PMIx plugin sending one message over UCX.",
       "assumed"},
  });
  return fields;
}

std::span<const Quirk> mpi_quirks() {
  using namespace mpi_quirk;
  static constexpr std::array all = {read_is_command,        no_kvs_commands,           no_job_connect,
                                     semicolon_cuts_value,   thrid_not_echoed,          lengths_unchecked,
                                     netinfo_for_later_keys, partial_frame_stalls_node, tree_does_not_synchronise};
  return all;
}

std::vector<const LifecycleTable*> mpi_lifecycles() {
  std::vector<const LifecycleTable*> tables;
  for (const fence::Algorithm& algorithm : fence::algorithms()) {
    if (algorithm.lifecycle != nullptr) tables.push_back(algorithm.lifecycle);
  }
  return tables;
}

std::vector<std::string_view> mpi_message_names() {
  // What srun sends down the tree travels as REQUEST_FORWARD_DATA.
  std::vector<std::string_view> names{"TREE_CMD_KVS_FENCE",      "TREE_CMD_RING",         "TREE_CMD_NAME_PUBLISH",
                                      "TREE_CMD_NAME_UNPUBLISH", "TREE_CMD_NAME_LOOKUP",  "TREE_CMD_SPAWN",
                                      "PMIXP_MSG_DMDX",          "PMIXP_MSG_INIT_DIRECT", "PMIXP_MSG_PINGPONG"};
  for (const fence::Algorithm& algorithm : fence::algorithms()) {
    for (const fence::PacketType* packet : algorithm.packets) names.push_back(packet->name);
  }
  return names;
}

void print_plugin_error(MpiHost& host, std::string_view plugin, std::string_view text) {
  const Context& os = host.context();
  host.print_error(fmt::format("slurmstepd-{}: error: mpi/{}: {}", os.host_name(os.host()), plugin, text));
}

SrunMpiFactory make_mpi_plugin(const MpiChoice& choice) {
  if (choice.name.empty() || choice.name == "none") return {};
  if (choice.name == "pmi2") return [choice](MpiHost& host) { return pmi2::make_srun_half(host, choice); };
  if (choice.name == "pmix" || choice.name == "pmix_v4") {
    Environment environment = choice.environment;
    pmixp::read_settings(choice.mpi_conf, environment);  // refuses a bad mpi.conf before the run
    return [choice](MpiHost& host) { return pmixp::make_srun_half(host, choice); };
  }
  static constexpr std::array<std::string_view, 4> names = {"none", "pmi2", "pmix", "pmix_v4"};
  throw InputError(unknown_name("MPI plugin", choice.name, names));
}

}  // namespace launchsim::slurm

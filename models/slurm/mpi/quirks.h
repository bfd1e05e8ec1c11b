// The defects of Slurm 22.05's MPI plugins.
#pragma once

#include "models/core/quirks.h"

namespace launchsim::slurm::mpi_quirk {

inline constexpr Quirk read_is_command{"pmi1.read_is_command",
                                       "One read of 1,024 bytes is one request: a longer put is acknowledged and "
                                       "dropped, and a second request in the same write is lost."};
inline constexpr Quirk no_kvs_commands{"pmi1.no_kvs_commands", "create_kvs, destroy_kvs and getbyidx get no reply."};
inline constexpr Quirk no_job_connect{"pmi2.no_job_connect", "job-connect and job-disconnect get no reply."};
inline constexpr Quirk semicolon_cuts_value{
    "pmi2.semicolon_cuts_value", "A doubled semicolon is not undone, so a value ends at its first semicolon."};
inline constexpr Quirk thrid_not_echoed{"pmi2.thrid_not_echoed", "Replies do not carry the request's thrid."};
inline constexpr Quirk lengths_unchecked{"pmi2.lengths_unchecked",
                                         "Keys over 64 bytes and values over 1,024 are accepted, in both versions."};
inline constexpr Quirk netinfo_for_later_keys{
    "pmi2.netinfo_for_later_keys", "Any job attribute that sorts after PMI_netinfo_of_task gives the network string."};
inline constexpr Quirk partial_frame_stalls_node{
    "pmi2.partial_frame_stalls_node", "While one rank's request is incomplete, no other rank on the node is served."};
inline constexpr Quirk tree_does_not_synchronise{
    "pmix.tree_does_not_synchronise", "With fewer nodes than TreeWidth, each node finishes a tree fence alone."};

}  // namespace launchsim::slurm::mpi_quirk

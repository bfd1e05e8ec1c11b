// Defects of Open MPI 4.1.4 that decide how a job ends.
#pragma once

#include <array>

#include "models/core/quirks.h"

namespace launchsim::orte::quirk {

inline constexpr Quirk failed_rank_never_ends{
    "orte.failed_rank_never_ends",
    "A failed rank that does not abort the job is never counted as ended, so mpirun waits for ever."};
inline constexpr Quirk lost_child_unreported{"orte.lost_child_unreported",
                                             "A daemon that loses a child in the tree does not tell mpirun."};
inline constexpr Quirk kill_delays_relay{
    "orte.kill_delays_relay",
    "A daemon kills its ranks before it passes the exit command on, so teardown is serial by tree level."};
inline constexpr Quirk live_agents_count{
    "orte.live_agents_count",
    "plm_rsh_num_concurrent counts agents whose daemons are long up, so a limit under the fan-out deadlocks."};

inline constexpr Quirk forced_exit_crashes{
    "orte.forced_exit_crashes", "A signal that forces mpirun out of an abort ends it with SIGSEGV, and not with 1."};

inline constexpr std::array all{forced_exit_crashes, failed_rank_never_ends, lost_child_unreported, kill_delays_relay,
                                live_agents_count};

}  // namespace launchsim::orte::quirk

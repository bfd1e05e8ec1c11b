// Choosing a job's nodes: the first that will do (select/linear), or the best fit among consecutive ones (cons_tres).
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "models/slurm/protocol/job_request.h"

namespace launchsim::slurm {

// A Shape with nothing left unsaid.
struct Demand {
  std::uint32_t min_nodes = 1;
  std::uint32_t wanted_nodes = 1;  // the top of a range, if there are enough
  std::uint32_t max_nodes = unlimited;
  std::uint64_t cpus = 1;
  std::uint32_t cpus_per_task = 1;
  std::uint32_t least_cpus_per_node = 1;
  std::uint32_t most_cpus_per_node = unlimited;
  std::size_t required_nodes = 0;
  bool contiguous = false;
  bool best_fit = true;
};

Demand demand_of(const JobRequest& request);

struct Offer {
  NodeIndex node;
  std::uint32_t cpus;
  std::uint32_t weight = 1;
  bool required = false;
};

// `offers` is ascending, and so is the choice. Each chosen offer is cut down to the CPUs that the job needs there.
std::optional<std::vector<Offer>> select_nodes(const Demand& demand, std::span<const Offer> offers);

}  // namespace launchsim::slurm

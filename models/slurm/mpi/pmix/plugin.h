// Slurm's mpi/pmix plugin. Upstream calls its parts pmixp, to tell them from libpmix's.
#pragma once

#include <set>

#include "models/pmi/pmix/namespace.h"
#include "models/slurm/mpi/plugins.h"
#include "models/slurm/mpi/pmix/settings.h"

namespace launchsim::slurm::pmixp {

// What srun passes to every slurmstepd.
struct Step {
  Settings settings;
  pmix::NamespacePtr group;
  Address abort_agent;
  std::uint32_t tree_width;
  bool wide_tree_has_no_edges;
  Duration message_cost;

  const Layout& layout() const { return group->layout(); }
  // Whether no node has reported this kind of thing yet, so that a person hears of it once.
  bool is_news(std::string_view kind) const { return told.emplace(kind).second; }

  mutable std::set<std::string, std::less<>> told;
};

struct AbortStatus final : Payload {
  explicit AbortStatus(int code) : status(code) {}
  std::string_view name() const override { return "PMIx abort status"; }
  Bytes size() const override { return 4; }

  int status;
};

std::unique_ptr<SrunMpi> make_srun_half(MpiHost& host, const MpiChoice& choice);
std::unique_ptr<StepdMpi> make_stepd_half(MpiHost& host, std::shared_ptr<const Step> step, std::uint32_t node);

// Has the step killed, and says why.
void kill_step(MpiHost& host, const Step& step, std::string_view why);

}  // namespace launchsim::slurm::pmixp

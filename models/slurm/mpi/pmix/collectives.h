// One node's collectives: an instance of each algorithm that has been used, joined to the transport.
#pragma once

#include "models/pmi/pmix/server.h"
#include "models/slurm/mpi/pmix/transport.h"

namespace launchsim::slurm::pmixp {

// Every call is made on the agent.
class Collectives {
 public:
  using Done = pmix::ServerHost::FenceDone;

  Collectives(MpiHost& host, const Step& step, std::uint32_t node, Agent& agent, Transport& transport);
  ~Collectives();

  void connect_early();
  // The configured one, or else the ring for data and the tree for none.
  const fence::Algorithm& choose(bool has_data) const;
  void contribute(const fence::Algorithm& algorithm, fence::Blob own, Done done);
  void receive(std::uint32_t from, const CollectiveData& data);

  std::optional<Time> waiting_since() const;  // of the oldest
  void time_out(Time begun_before);
  void add_waits(std::vector<Wait>& waits) const;

 private:
  class Instance;
  Instance& instance(const fence::Algorithm& algorithm);

  MpiHost& host_;
  const Step& step_;
  fence::Shape shape_;
  Agent& agent_;
  Transport& transport_;
  std::vector<std::unique_ptr<Instance>> instances_;
};

}  // namespace launchsim::slurm::pmixp

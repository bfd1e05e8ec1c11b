// The libpmix 4.2 server, which slurmstepd and orted both embed. It gathers the ranks of one node and leaves
// everything between nodes to its host. Ranks reach it by telling their parent.
//
// Open MPI ranks read OMPI_MCA_pmix_base_async_modex, OMPI_MCA_pmix_base_collect_data, OMPI_MCA_async_mpi_init and
// OMPI_MCA_async_mpi_finalize from TaskGroup::environment.
#pragma once

#include <functional>
#include <memory>
#include <vector>

#include "models/core/context.h"
#include "models/fence/blob.h"
#include "models/pmi/pmix/namespace.h"

namespace launchsim::pmix {

// All of this node's ranks in `groups` have entered a collective.
struct Fence {
  enum class Kind : std::uint8_t { fence, connect, disconnect };

  Kind kind = Kind::fence;
  std::vector<NamespacePtr> groups;  // all their ranks take part; in the same order on every node
  bool collect = false;
  fence::Blob blob;  // this node's
};

// The upcalls. A host may call a `done` at once, later or never, but not after destroying the server.
class ServerHost {
 public:
  using FenceDone = std::function<void(Status, fence::Blob all)>;  // the sum of the nodes' blobs
  using ModexDone = std::function<void(Status)>;
  using SpawnDone = std::function<void(Status, NamespacePtr child)>;

  virtual ~ServerHost() = default;

  virtual void client_connected(const Proc& /*client*/) {}
  virtual void client_finalized(const Proc& /*client*/) {}
  // It ended between connecting and finalizing.
  virtual void client_lost(const Proc& /*client*/) {}
  // Not called when all who take part are on this node.
  virtual void fence(const Fence& fence, FenceDone done) = 0;
  // Have Server::serve_modex called on the node of `target`, and bring the answer back.
  virtual void direct_modex(const Proc& target, ModexDone done) = 0;
  // The rank exits with `status` once `done` is called.
  virtual void abort(const Proc& client, int status, Callback done) = 0;
  // The child's Namespace must have the client as its spawner. The client and the child group then connect.
  virtual void spawn(const Proc& /*client*/, const std::string& /*program*/, Rank /*ranks*/, const SpawnDone& done) {
    done(Status::not_supported, nullptr);
  }
};

class Server {
 public:
  Server(Context& os, ServerHost& host);
  ~Server();

  // Before the ranks that `group` has on this node start. `node` is this node's position in its layout.
  void register_group(const NamespacePtr& group, std::uint32_t node);
  // Just after each is forked.
  void register_client(const Proc& client, ProcessId process);

  // Pass on what children tell. False if the message is not PMIx.
  bool on_told(ProcessId from, const Message& message);
  // Pass on each child's exit, after acting on it if client_lost should not come first. Others are ignored.
  void on_exit(ProcessId process);

  // Calls `done` with the size of a local rank's data, as soon as it has committed.
  void serve_modex(const Proc& target, std::function<void(Status, Bytes)> done);
  // Sends PMIX_ERR_PROC_ABORTED to every connected rank. Open MPI 4.1 carries on.
  void notify_death();

  // The local ranks that a collective or a modex is held up by. What it has handed to the host is the host's to report.
  std::vector<Wait> waits() const;

 private:
  class State;
  std::unique_ptr<State> state_;
};

}  // namespace launchsim::pmix

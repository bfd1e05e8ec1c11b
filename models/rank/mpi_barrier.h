// MPI_Barrier, which no daemon takes part in. The ranks of a node meet in shared memory, and the first rank of each
// node joins a tree over TCP. A dead rank is not noticed: the others wait until their launcher ends them.
#pragma once

#include <memory>

#include "models/core/context.h"
#include "models/core/executable.h"

namespace launchsim::rank {

class MpiBarrier final : private SocketHandler {
 public:
  MpiBarrier(Context& os, const TaskGroup& group, Rank rank, Callback released);
  ~MpiBarrier() override;

  // True if the rank is through at once; otherwise `released` is called when it is.
  bool enter();
  bool on_told(const Message& message);  // false if it is not the barrier's
  Wait wait() const;

 private:
  struct Node;
  struct Leader;

  void on_message(Socket socket, const Message& message) override;
  void on_closed(Socket socket, SocketError error) override;
  void lead();
  bool advance();
  void release();

  Context& os_;
  const Layout& layout_;
  std::vector<Node>* nodes_;
  Rank rank_;
  Callback released_;
  std::unique_ptr<Leader> leader_;
};

}  // namespace launchsim::rank

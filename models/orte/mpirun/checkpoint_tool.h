// ompi-checkpoint, of releases 1.3 to 1.6, and mpirun's end of its connection.
#pragma once

#include <functional>
#include <memory>
#include <optional>

#include "models/core/context.h"

namespace launchsim::orte {

// Exits 0 once the snapshot is written, and 1 if there is no mpirun to ask or it refuses.
std::unique_ptr<Machine> make_checkpoint_tool(Context& os, std::optional<Address> mpirun, bool terminate);

// Serves one request at a time.
class CheckpointService final : private SocketHandler {
 public:
  CheckpointService(Context& os, std::function<void(bool terminate)> on_request)
      : os_(os), on_request_(std::move(on_request)) {}

  Address open();
  void answer(bool written);

 private:
  void on_message(Socket socket, const Message& message) override;

  Context& os_;
  std::function<void(bool)> on_request_;
  Socket tool_ = Socket::none;
};

}  // namespace launchsim::orte

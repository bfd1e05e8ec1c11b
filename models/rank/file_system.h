// A shared file system that programs load from, after NFS with a hard mount. A node fetches each program once, and
// waits for as long as its server is away.
#pragma once

#include <memory>
#include <string>

#include "models/core/context.h"

namespace launchsim::rank {

inline constexpr std::string_view file_server_name = "nfsd";
inline constexpr std::string_view file_client_name = "nfs-client";
// The longest that a client takes to notice that its server has gone, and to try again.
inline constexpr Duration file_client_patience = 3min;

std::unique_ptr<Machine> make_file_server(Context& os);
std::unique_ptr<Machine> make_file_client(Context& os, HostId server);

// A rank's wait for its program.
class ProgramLoad final : private SocketHandler {
 public:
  ProgramLoad(Context& os, Bytes size, Callback done);

  Wait wait() const;

 private:
  void on_message(Socket socket, const Message& message) override;

  Context& os_;
  Callback done_;
};

}  // namespace launchsim::rank

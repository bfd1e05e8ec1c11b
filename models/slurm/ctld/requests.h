// Hands each request that a controller in charge receives to the part that serves it (proc_req.c).
#pragma once

#include "models/slurm/ctld/controller.h"

namespace launchsim::slurm {

// Replies if the request has a reply, and closes the socket.
void serve_request(Controller& ctld, Socket socket, const msg::Body& request);

}  // namespace launchsim::slurm

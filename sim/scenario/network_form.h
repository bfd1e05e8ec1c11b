// A scenario's cluster.network.
#pragma once

#include "sim/formats/form.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

// Read after cluster.nodes; if there are none, a platform file's hosts become the nodes. It adds to `once_fixed` what
// must wait until every host is known.
Form network_form(Hosts& hosts, std::vector<Callback>& once_fixed);

}  // namespace launchsim

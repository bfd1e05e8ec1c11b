#pragma once

#include "sim/formats/form.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

// A scenario's `cluster`. It adds to `once_fixed` what must wait until every host is known.
Form cluster_form(Hosts& into, std::vector<Callback>& once_fixed);

}  // namespace launchsim

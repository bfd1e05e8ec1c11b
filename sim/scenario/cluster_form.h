#pragma once

#include "sim/formats/form.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

// A scenario's `cluster`.
Form cluster_form(Hosts& into);

}  // namespace launchsim

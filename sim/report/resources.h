// The resource description, as the result and `describe` show it.
#pragma once

#include "sim/formats/value.h"
#include "sim/launchers/hosts.h"

namespace launchsim {

// A list with an entry for each set of nodes that are alike, holding the keys that match the glob `pattern`.
void write_resources(const Hosts& hosts, const std::string& pattern, Json& into);

}  // namespace launchsim

#include "sim/cli/huge_pages.h"

#ifdef LAUNCHSIM_WITH_MIMALLOC
#include <mimalloc.h>
#endif

namespace launchsim::cli {

void use_huge_pages_if_large([[maybe_unused]] const Scenario& scenario) {
#ifdef LAUNCHSIM_WITH_MIMALLOC
  constexpr std::size_t least_hosts = 512;
  mi_option_set_enabled(mi_option_large_os_pages, scenario.hosts().cluster().hosts.size() >= least_hosts);
#endif
}

}  // namespace launchsim::cli

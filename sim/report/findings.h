// /findings, as far as models record them.
#pragma once

#include <memory>

#include "sim/launchers/launcher.h"
#include "sim/report/section.h"

namespace launchsim {

std::unique_ptr<Section> make_findings(const Catalog& catalog);

}  // namespace launchsim

// /digest: a hash of the whole event stream.
#pragma once

#include <memory>

#include "sim/report/section.h"

namespace launchsim {

std::unique_ptr<Section> make_digest();

}  // namespace launchsim

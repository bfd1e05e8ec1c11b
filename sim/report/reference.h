// The reference page, made from the schema so that it cannot drift from the reader.
#pragma once

#include <string>

#include "sim/formats/value.h"

namespace launchsim {

std::string reference_page(const Json& schema);

}  // namespace launchsim

// A scenario's `params`, and the ${name} placeholders that use them.
#pragma once

#include <span>
#include <string>

#include "sim/formats/value.h"

namespace launchsim {

// Applies `settings`, each NAME=VALUE, to the document's params, and fills in every placeholder outside them.
// Throws InputError.
void fill_in_params(Value& document, std::span<const std::string> settings);

// So that `fill_in_params` gives the text back as it is.
std::string escape_placeholders(std::string text);

}  // namespace launchsim

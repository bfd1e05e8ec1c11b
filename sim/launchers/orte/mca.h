// MCA parameters from files, the environment and the command line, each overriding the one before.
#pragma once

#include <map>
#include <span>
#include <string>

#include "models/orte/request.h"
#include "sim/formats/place.h"

namespace launchsim::orte {

using McaValues = std::map<std::string, std::string, std::less<>>;

// These throw InputError if a parameter that the model follows has a bad value.

void set_mca_value(McaValues& values, std::string_view name, std::string_view value);
// "name = value", or "--mca name value" as in a --tune file.
void read_mca_lines(McaValues& values, std::span<const PlacedText> lines);
void read_mca_environment(McaValues& values, const Environment& environment);

Parameters parameters_from(const McaValues& values);
MappingPolicy policy_from(const Parameters& parameters);
// Whether ranks read it.
bool is_rank_parameter(std::string_view name);

}  // namespace launchsim::orte

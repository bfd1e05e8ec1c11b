// The scenarios at the top of scenarios/, which are compiled in.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace launchsim::cli {

std::vector<std::string_view> example_names();

// A file comes before an example of the same name. Throws InputError.
std::string read_file_or_example(const std::string& name);

}  // namespace launchsim::cli

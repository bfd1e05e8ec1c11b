// A file that cmake/embed.cmake compiled in, so that the program needs no files beside it.
#pragma once

#include <string_view>

namespace launchsim {

struct EmbeddedFile {
  std::string_view name;  // without its folder and last extension
  std::string_view text;
};

}  // namespace launchsim

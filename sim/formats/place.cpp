#include "sim/formats/place.h"

#include <fmt/core.h>

namespace launchsim {

void Place::fail(std::string_view message) const {
  std::string text = line == 0 ? file : fmt::format("{}:{}", file, line);
  if (!pointer.empty()) text += fmt::format(": {:.200}", pointer);
  throw PlacedError(fmt::format("{}: {}", text, message));
}

std::filesystem::path Place::resolve(std::string_view path) const {
  return std::filesystem::path(file).parent_path() / folder / path;
}

}  // namespace launchsim

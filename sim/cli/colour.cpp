#include "sim/cli/colour.h"

#include <cstdlib>

#include <fmt/color.h>
#include <unistd.h>

#include "models/core/text.h"

namespace launchsim::cli {
namespace {

std::string_view environment(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

fmt::text_style style_of(std::string_view line) {
  if (line.starts_with("FAILED at ") || line.starts_with("  FAIL ")) return fg(fmt::terminal_color::red);
  if (line.starts_with("Passed at ")) return fg(fmt::terminal_color::green);
  return line.empty() || line.starts_with(' ') ? fmt::text_style() : fmt::emphasis::bold;
}

}  // namespace

std::string coloured(const std::string& account) {
  if (isatty(STDOUT_FILENO) != 1 || !environment("NO_COLOR").empty() || environment("TERM") == "dumb") return account;
  std::string text;
  for (const std::string_view line : split(account, '\n')) text += fmt::format(style_of(line), "{}", line) + '\n';
  text.pop_back();
  return text;
}

}  // namespace launchsim::cli

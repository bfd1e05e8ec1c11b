#include "models/core/signal.h"

#include <algorithm>
#include <array>

#include "models/core/text.h"

namespace launchsim {
namespace {

constexpr int highest_signal = 64;
constexpr std::array<std::string_view, 31> signal_names{
    "HUP",  "INT",  "QUIT", "ILL",    "TRAP",   "ABRT",  "BUS",  "FPE",  "KILL", "USR1", "SEGV",
    "USR2", "PIPE", "ALRM", "TERM",   "STKFLT", "CHLD",  "CONT", "STOP", "TSTP", "TTIN", "TTOU",
    "URG",  "XCPU", "XFSZ", "VTALRM", "PROF",   "WINCH", "IO",   "PWR",  "SYS"};

}  // namespace

SignalAction default_action(Signal signal) {
  const std::string name = signal_name(signal);
  if (name == "CHLD" || name == "CONT" || name == "URG" || name == "WINCH") return SignalAction::ignore;
  if (name == "STOP" || name == "TSTP" || name == "TTIN" || name == "TTOU") return SignalAction::stop;
  return SignalAction::terminate;
}

std::string signal_name(Signal signal) {
  const auto number = static_cast<std::size_t>(signal);
  return number >= 1 && number <= signal_names.size() ? std::string(signal_names[number - 1]) : std::to_string(number);
}

std::optional<Signal> parse_signal(std::string_view text) {
  if (const auto number = parse_integer<int>(text)) {
    if (*number < 1 || *number > highest_signal) return std::nullopt;
    return Signal{*number};
  }
  if (equal_ignoring_case(text.substr(0, 3), "SIG")) text.remove_prefix(3);
  const auto* found = std::find_if(signal_names.begin(), signal_names.end(),
                                   [&](std::string_view name) { return equal_ignoring_case(name, text); });
  if (found == signal_names.end()) return std::nullopt;
  return Signal{static_cast<int>(found - signal_names.begin()) + 1};
}

}  // namespace launchsim

// Signals and wait statuses, with Linux's numbers.
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>

namespace launchsim {

// Any number from 1 to 64 is valid; these are the ones that models name.
enum class Signal : int {
  hup = 1,
  interrupt = 2,
  abort = 6,
  kill = 9,
  usr1 = 10,
  segv = 11,
  usr2 = 12,
  pipe = 13,
  alarm = 14,
  term = 15,
  child = 17,
  cont = 18,
  stop = 19,
  tstp = 20,
};

enum class SignalAction { terminate, ignore, stop };

SignalAction default_action(Signal signal);
std::string signal_name(Signal signal);  // "TERM", or the number if it has no name
// Takes "TERM", "sigterm" or "15".
std::optional<Signal> parse_signal(std::string_view text);

// The integer that wait(2) gives. Launchers compare and mangle it raw, so the encoding is public.
struct WaitStatus {
  int raw = 0;

  static constexpr WaitStatus exited(int code) { return {(code & 0xff) << 8}; }
  static constexpr WaitStatus killed(Signal signal) { return {static_cast<int>(signal)}; }

  constexpr int signal_number() const { return raw & 0x7f; }
  constexpr bool signalled() const { return signal_number() != 0; }
  constexpr int code() const { return (raw >> 8) & 0xff; }
  constexpr int shell_code() const { return signalled() ? 128 + signal_number() : code(); }
  auto operator<=>(const WaitStatus&) const = default;
};

}  // namespace launchsim

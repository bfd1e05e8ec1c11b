#include "models/slurm/mpi/pmix/settings.h"

#include <algorithm>
#include <array>

#include <fmt/core.h>

#include "models/core/errors.h"
#include "models/core/text.h"

namespace launchsim::slurm::pmixp {
namespace {

constexpr auto conf_keys = std::to_array<std::string_view>(
    {"PMIxCliTmpDirBase", "PMIxCollFence", "PMIxDebug", "PMIxDirectConn", "PMIxDirectConnEarly", "PMIxDirectConnUCX",
     "PMIxDirectSameArch", "PMIxEnv", "PMIxFenceBarrier", "PMIxNetDevicesUCX", "PMIxTimeout", "PMIxTlsUCX"});

struct Switch {
  std::string_view key;
  std::string_view variable;
  bool Settings::*member;
};

constexpr auto switches = std::to_array<Switch>({
    {"PMIxDirectConn", "SLURM_PMIX_DIRECT_CONN", &Settings::direct},
    {"PMIxDirectConnEarly", "SLURM_PMIX_DIRECT_CONN_EARLY", &Settings::early},
    {"PMIxDirectConnUCX", "SLURM_PMIX_DIRECT_CONN_UCX", &Settings::ucx},
    {"PMIxFenceBarrier", "SLURM_PMIX_FENCE_BARRIER", &Settings::fence_barrier},
});

bool is_one_of(std::string_view text, std::initializer_list<std::string_view> words) {
  return std::ranges::any_of(words, [text](std::string_view word) { return equal_ignoring_case(text, word); });
}

std::optional<bool> truth_of(std::string_view text) {
  if (is_one_of(text, {"1", "true", "yes"})) return true;
  if (is_one_of(text, {"0", "false", "no"})) return false;
  return std::nullopt;
}

// Takes one Key=Value, or Key="Value", off the front.
std::pair<std::string_view, std::string_view> take_conf_pair(std::string_view& line) {
  const std::size_t equals = line.find('=');
  if (equals == std::string_view::npos) throw InputError(fmt::format("'{}' is not Key=Value", line));
  const std::string_view key = trimmed(line.substr(0, equals));
  line = trimmed(line.substr(equals + 1));
  const bool quoted = line.starts_with('"');
  if (quoted) line.remove_prefix(1);
  const std::string_view value = line.substr(0, line.find_first_of(quoted ? "\"" : " \t"));
  line = trimmed(line.substr(std::min(line.size(), value.size() + 1)));
  return {key, value};
}

void apply_conf_pair(std::string_view written, std::string_view value, Settings& settings, Environment& environment) {
  const auto* known =
      std::ranges::find_if(conf_keys, [&](std::string_view key) { return equal_ignoring_case(key, written); });
  if (known == conf_keys.end()) throw InputError(unknown_name("key", written, conf_keys));
  const std::string_view key = *known;

  if (const auto* flag = std::ranges::find(switches, key, &Switch::key); flag != switches.end()) {
    const std::optional<bool> truth = is_one_of(value, {"up", "down"}) ? is_one_of(value, {"up"}) : truth_of(value);
    if (!truth) throw InputError(fmt::format("{} must be yes or no, not '{}'", key, value));
    settings.*flag->member = *truth;
  } else if (key == "PMIxTimeout") {
    const auto seconds = parse_integer<std::uint32_t>(value);
    if (!seconds) throw InputError(fmt::format("{} must be a number of seconds, not '{}'", key, value));
    settings.timeout = std::min<Duration>(std::chrono::seconds(*seconds), never);
  } else if (key == "PMIxCollFence") {
    settings.algorithm = fence::find_algorithm(value);
  } else if (key == "PMIxEnv") {
    for (const std::string_view assignment : split(value, ';')) {
      const std::size_t equals = assignment.find('=');
      if (equals != std::string_view::npos)
        environment[std::string(assignment.substr(0, equals))] = assignment.substr(equals + 1);
    }
  }
}

void read_conf(std::string_view text, Settings& settings, Environment& environment) {
  std::size_t number = 0;
  for (const std::string_view whole : split(text, '\n')) {
    ++number;
    try {
      for (std::string_view line = trimmed(whole.substr(0, whole.find('#'))); !line.empty();) {
        const auto [key, value] = take_conf_pair(line);
        apply_conf_pair(key, value, settings, environment);
      }
    } catch (const InputError& error) {
      throw InputError(fmt::format("mpi.conf:{}: {}", number, error.what()));
    }
  }
}

// As atoi reads it: 0 unless it starts with digits.
std::uint32_t leading_number(std::string_view text) {
  return parse_integer<std::uint32_t>(text.substr(0, text.find_first_not_of("0123456789"))).value_or(0);
}

bool is_on(const Environment& environment, std::string_view name) {
  return truth_of(variable(environment, name).value_or("")).value_or(false);
}

BenchmarkRange read_range(const Environment& environment, std::string_view prefix, std::uint32_t largest) {
  const auto number = [&](std::string_view name, std::uint32_t otherwise) {
    return number_in(environment, fmt::format("{}{}", prefix, name)).value_or(otherwise);
  };
  return {std::min(number("LOW_PWR2", 0), largest), std::min(number("UP_PWR2", largest), largest),
          number("LARGE_PWR2", 10), std::max(number("ITER_SMALL", 1000), 1U), std::max(number("ITER_LARGE", 100), 1U)};
}

}  // namespace

Settings read_settings(std::string_view mpi_conf, Environment& environment) {
  Settings settings;
  read_conf(mpi_conf, settings, environment);

  for (const Switch& flag : switches) {
    settings.*flag.member = truth_of(variable(environment, flag.variable).value_or("")).value_or(settings.*flag.member);
  }
  if (const auto timeout = variable(environment, "SLURM_PMIX_TIMEOUT")) {
    settings.timeout = std::min<Duration>(std::chrono::seconds(leading_number(*timeout)), never);
  }
  if (const auto name = variable(environment, "SLURM_PMIX_FENCE")) settings.algorithm = fence::find_algorithm(*name);
  if (is_on(environment, "SLURM_PMIX_WANT_PP")) settings.ping_pong = read_range(environment, "SLURM_PMIX_PP_", 24);
  settings.ping_from_same_thread = is_on(environment, "SLURM_PMIX_PP_SAME_THR");
  if (is_on(environment, "SLURM_PMIX_WANT_COLL_PERF")) {
    settings.collective_benchmark = read_range(environment, "SLURM_PMIX_COLL_PERF_", 20);
  }
  return settings;
}

}  // namespace launchsim::slurm::pmixp

#include "sim/launchers/slurm/conf/record.h"

#include <algorithm>
#include <cctype>
#include <cstdlib>

#include <fmt/format.h>

#include "models/core/text.h"

namespace launchsim::slurm {

std::uint64_t conf_number(const ConfPair& pair, std::uint64_t max) {
  if (equal_ignoring_case(pair.value, "INFINITE") || equal_ignoring_case(pair.value, "UNLIMITED")) return max;
  char* end = nullptr;
  const std::uint64_t number = std::strtoull(pair.value.c_str(), &end, 0);
  const std::uint64_t factor = equal_ignoring_case(end, "k") ? 1024 : 1;
  const bool whole = std::isdigit(static_cast<unsigned char>(pair.value[0])) != 0 && (*end == '\0' || factor != 1);
  if (!whole || number > max / factor) {
    pair.place.fail(fmt::format("{} takes a whole number up to {}, but is '{:.40}'", pair.key, max, pair.value));
  }
  return number * factor;
}

std::size_t conf_choice(const ConfPair& pair, const std::vector<std::string_view>& names) {
  return pair.place.blame([&] { return position_ignoring_case(pair.key, pair.value, names); });
}

const ConfPair* ConfRecord::take(std::string_view key) {
  taken_.push_back(key);
  const auto found = std::find_if(pairs_.rbegin(), pairs_.rend(),
                                  [&](const ConfPair& pair) { return equal_ignoring_case(pair.key, key); });
  return found == pairs_.rend() ? nullptr : &*found;
}

void ConfRecord::take_number(std::string_view key, std::uint32_t& into, std::uint32_t max) {
  if (const ConfPair* pair = take(key)) into = static_cast<std::uint32_t>(conf_number(*pair, max));
}

void ConfRecord::take_count_of(Duration unit, std::string_view key, Duration& into, std::uint32_t max) {
  const ConfPair* pair = take(key);
  if (pair == nullptr) return;
  const auto count = static_cast<std::int64_t>(conf_number(*pair, max));
  into = count < never / unit ? count * unit : never;
}

void ConfRecord::take_megabytes(std::string_view key, Bytes& into) {
  if (const ConfPair* pair = take(key)) into = conf_number(*pair, Bytes{1} << 40) << 20;
}

void ConfRecord::take_flag(std::string_view key, bool& into) {
  if (const auto choice = take_choice(key, {"no", "yes", "0", "1", "false", "true", "down", "up"})) {
    into = *choice % 2 == 1;
  }
}

std::optional<std::size_t> ConfRecord::take_choice(std::string_view key, const std::vector<std::string_view>& names) {
  const ConfPair* pair = take(key);
  return pair == nullptr ? std::nullopt : std::optional(conf_choice(*pair, names));
}

std::vector<ConfPair> ConfRecord::take_options(std::string_view key) {
  std::vector<ConfPair> options;
  const ConfPair* pair = take(key);
  if (pair == nullptr) return options;
  for (std::string_view option : split(pair->value, ',')) {
    // Slurm searches the value for each option's name, so a doubled sign does no harm.
    if (option.starts_with('=')) option.remove_prefix(1);
    if (option.empty()) continue;
    const std::size_t equals = option.find('=');
    const std::string_view value = equals == std::string_view::npos ? "" : option.substr(equals + 1);
    options.push_back({std::string(option.substr(0, equals)), std::string(value), pair->place});
  }
  return options;
}

void ConfRecord::dismiss_rest(ConfScope scope, Omissions& omissions) const {
  for (auto pair = pairs_.rbegin(); pair != pairs_.rend(); ++pair) {
    const auto is_this = [&](std::string_view key) { return equal_ignoring_case(key, pair->key); };
    if (std::none_of(taken_.begin(), taken_.end(), is_this)) omissions.dismiss(scope, *pair, taken_);
  }
}

void for_each_record(std::span<const ConfLine> lines,
                     const std::function<void(const ConfPair& name, ConfRecord& record)>& read) {
  ConfRecord defaults;
  for (const ConfLine& line : lines) {
    const auto pairs = std::span(line).subspan(1);
    if (equal_ignoring_case(line.front().value, "DEFAULT")) {
      defaults.add(pairs);
      continue;
    }
    ConfRecord record = defaults;
    record.add(pairs);
    line.front().place.blame([&] { read(line.front(), record); });
  }
}

}  // namespace launchsim::slurm

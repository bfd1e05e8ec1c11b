#include "sim/launchers/orte/node_files.h"

#include <algorithm>
#include <set>
#include <sstream>
#include <unordered_map>
#include <utility>

#include <fmt/core.h>

#include "models/core/text.h"
#include "models/orte/request.h"
#include "sim/formats/hostlist.h"

namespace launchsim::orte {
namespace {

// The words before any comment, with each '=' as a word of its own.
std::vector<std::string> words_of(std::string_view line) {
  line = line.substr(0, std::min(line.find('#'), line.find("//")));
  std::string spaced;
  for (const char letter : line) spaced += letter == '=' ? " = " : std::string(1, letter);
  std::istringstream stream(spaced);
  std::vector<std::string> words;
  for (std::string word; stream >> word;) words.push_back(word);
  return words;
}

std::uint32_t parse_slots(std::string_view text) {
  const auto slots = parse_integer<std::uint32_t>(text);
  if (!slots || *slots > max_ranks)
    throw InputError(fmt::format("expected a number of slots, but found '{:.80}'", text));
  return *slots;
}

std::string host_name(std::string_view word) {
  word = word.substr(word.find('@') + 1);
  const auto allowed = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_' || letter == '.';
  };
  if (word.empty() || !std::ranges::all_of(word, allowed)) {
    throw InputError(fmt::format("'{:.80}' is not a host name; Open MPI takes names one by one, without ranges", word));
  }
  return std::string(word);
}

class HostEntries {
 public:
  // The entry, and whether it is new.
  std::pair<HostEntry&, bool> mention(const std::string& name) {
    const auto [position, fresh] = positions_.try_emplace(name, entries_.size());
    if (fresh) entries_.push_back({.name = name});
    return {entries_[position->second], fresh};
  }
  std::vector<HostEntry> take() { return std::move(entries_); }

 private:
  std::vector<HostEntry> entries_;
  std::unordered_map<std::string, std::size_t> positions_;
};

void read_host_setting(HostEntry& entry, bool& slots_given, const std::string& key, const std::string& value) {
  static constexpr std::string_view slot_keys[] = {"slots", "cpu", "count"};
  static constexpr std::string_view bound_keys[] = {"max_slots", "max-slots", "slots_max", "slots-max",
                                                    "cpu_max",   "cpu-max",   "max_cpu",   "max-cpu",
                                                    "count_max", "count-max", "max_count", "max-count"};
  static constexpr std::string_view other_keys[] = {"username", "user-name", "user_name", "port"};
  if (std::ranges::count(slot_keys, key) > 0) {
    if (std::exchange(slots_given, true)) throw InputError(fmt::format("the slots of {} are given twice", entry.name));
    entry.slots = parse_slots(value);
  } else if (std::ranges::count(bound_keys, key) > 0) {
    entry.max_slots = parse_slots(value);
  } else if (std::ranges::count(other_keys, key) == 0) {
    static constexpr std::string_view usual[] = {"slots", "max_slots", "username", "port"};
    throw InputError(unknown_name("hostfile key", key, usual));
  }
}

void read_host_line(HostEntries& entries, std::set<std::string>& excluded, const std::vector<std::string>& words) {
  if (words[0].starts_with('^')) {
    excluded.insert(host_name(words[0].substr(1)));
    return;
  }
  const auto [entry, fresh] = entries.mention(host_name(words[0]));
  bool slots_given = !fresh;
  entry.from_file = true;
  if (!fresh) entry.slots = entry.slots.value_or(1) + 1;
  for (std::size_t i = 1; i < words.size(); i += 3) {
    if (i + 2 >= words.size() || words[i + 1] != "=") {
      throw InputError(fmt::format("expected KEY=VALUE, such as slots=4, but found '{:.80}'", words[i]));
    }
    read_host_setting(entry, slots_given, words[i], words[i + 2]);
  }
  if (entry.max_slots == 0) return;
  if (entry.max_slots < entry.slots.value_or(0))
    throw InputError(fmt::format("max_slots of {} is below its slots", entry.name));
  entry.slots = entry.slots.value_or(entry.max_slots);
}

}  // namespace

std::vector<HostEntry> parse_dash_host(std::span<const std::string> values) {
  HostEntries entries;
  for (const std::string& value : values) {
    for (const std::string_view item : split(value, ',')) {
      if (item.empty()) continue;
      const std::size_t colon = item.find(':');
      HostEntry& entry = entries.mention(host_name(item.substr(0, colon))).first;
      const std::string_view count = colon == std::string_view::npos ? "1" : item.substr(colon + 1);
      entry.slots =
          count == "*" || count == "auto" ? std::nullopt : std::optional(entry.slots.value_or(0) + parse_slots(count));
    }
  }
  std::vector<HostEntry> hosts = entries.take();
  if (hosts.empty()) throw InputError("--host names no host");
  return hosts;
}

std::vector<HostEntry> parse_hostfile(std::span<const PlacedText> lines) {
  HostEntries entries;
  std::set<std::string> excluded;
  for (const PlacedText& line : lines) {
    const std::vector<std::string> words = words_of(line.text);
    if (!words.empty()) line.place.blame([&] { read_host_line(entries, excluded, words); });
  }
  std::vector<HostEntry> hosts = entries.take();
  std::erase_if(hosts, [&](const HostEntry& entry) { return excluded.contains(entry.name); });
  if (hosts.empty()) throw InputError("the hostfile names no host");
  return hosts;
}

std::vector<RankfileEntry> parse_rankfile(std::span<const PlacedText> lines) {
  std::vector<RankfileEntry> entries;
  std::set<Rank> seen;
  for (const PlacedText& line : lines) {
    const std::vector<std::string> words = words_of(line.text);
    if (words.empty()) continue;
    const auto rank =
        words.size() >= 4 && words[0] == "rank" && words[2] == "=" ? parse_integer<Rank>(words[1]) : std::nullopt;
    if (!rank || *rank >= max_ranks) line.place.fail("expected a line such as 'rank 0=n1 slot=0'");
    if (!seen.insert(*rank).second) line.place.fail(fmt::format("rank {} is placed twice", *rank));
    const bool relative = words[3].starts_with("+n") && parse_integer<std::uint32_t>(words[3].substr(2));
    entries.push_back({*rank, relative ? words[3] : line.place.blame([&] { return host_name(words[3]); })});
  }
  if (entries.empty()) throw InputError("the rankfile places no rank");
  return entries;
}

std::vector<std::vector<std::string>> parse_fault_groups(std::span<const PlacedText> lines) {
  std::vector<std::vector<std::string>> groups;
  for (const PlacedText& line : lines) {
    const std::string_view text = trimmed(std::string_view(line.text).substr(0, line.text.find('#')));
    if (text.empty()) continue;
    std::vector<std::string>& group = groups.emplace_back();
    for (const std::string_view name : split(text, ',')) {
      group.push_back(line.place.blame([&] { return host_name(trimmed(name)); }));
    }
  }
  return groups;
}

std::vector<std::uint32_t> parse_slurm_counts(std::string_view text) {
  std::vector<std::uint32_t> counts;
  for (const std::string_view item : split(text, ',')) {
    const std::size_t mark = item.find("(x");
    const bool repeated = mark != std::string_view::npos && item.ends_with(')');
    const std::uint32_t repeats = repeated ? parse_slots(item.substr(mark + 2, item.size() - mark - 3)) : 1;
    if (counts.size() + repeats > max_hosts) throw InputError("SLURM_TASKS_PER_NODE counts too many nodes");
    counts.insert(counts.end(), repeats, parse_slots(repeated ? item.substr(0, mark) : item));
  }
  return counts;
}

}  // namespace launchsim::orte

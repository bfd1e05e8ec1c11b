#include "sim/study/fuzz/resize.h"

#include <algorithm>

#include <fmt/format.h>

#include "models/core/text.h"
#include "sim/formats/hostlist.h"
#include "sim/study/fuzz/document.h"

namespace launchsim::study::fuzz {
namespace {

struct Ratio {
  std::uint64_t kept = 1;
  std::uint64_t of = 1;

  std::uint64_t count(std::uint64_t before) const { return (before * kept + of - 1) / of; }
  std::uint64_t position(std::uint64_t before) const { return before * kept / of; }
  Ratio operator*(Ratio other) const { return {kept * other.kept, of * other.of}; }
};

template <class Change>
void change_number(Value* value, const Change& change) {
  const auto number = value != nullptr ? parse_integer<std::uint64_t>(value->text) : std::nullopt;
  if (number) value->text = std::to_string(change(*number));
}

struct Resizing {
  std::vector<std::string> names;  // of the nodes before
  Ratio nodes;
  Ratio per_node;
  bool in_proportion;  // faults keep their relative places; otherwise they move only if they must

  std::optional<Ratio> ratio_of(std::string_view option, bool mpirun) const {
    if (option == "-n" || option == "-np" || option == "--np" || option == "--ntasks") return nodes * per_node;
    if (option == "--ntasks-per-node" || option == "--npernode" || (option == "-N" && mpirun)) return per_node;
    return option == "-N" || option == "--nodes" ? std::optional(nodes) : std::nullopt;
  }

  void apply_to_line(Value& line) const {
    const bool mpirun = line.text.find("mpirun") != std::string::npos || line.text.find("mpiexec") != std::string::npos;
    std::vector<std::string> words;
    for (const std::string_view word : split(line.text, ' ')) {
      const std::size_t digits = word.find_last_not_of("0123456789") + 1;
      std::string_view option = digits == 0 && !words.empty() ? std::string_view(words.back()) : word.substr(0, digits);
      if (option.ends_with('=')) option.remove_suffix(1);
      const auto ratio = ratio_of(option, mpirun);
      const auto number = parse_integer<std::uint32_t>(word.substr(digits));
      words.push_back(ratio && number ? fmt::format("{}{}", word.substr(0, digits), ratio->count(*number))
                                      : std::string(word));
    }
    line.text = fmt::format("{}", fmt::join(words, " "));
  }

  void move_hosts(Value& object) const {
    for (Value& member : object.items) {
      if (member.key != "hosts" && member.key != "peers" && member.key != "from" && member.key != "to") continue;
      std::vector<std::string> hosts = expand_hostlist(member.text);
      for (std::string& host : hosts) {
        const auto at = static_cast<std::uint64_t>(std::ranges::find(names, host) - names.begin());
        if (at < names.size()) host = names[in_proportion ? nodes.position(at) : std::min(at, nodes.kept - 1)];
      }
      hosts.erase(std::unique(hosts.begin(), hosts.end()), hosts.end());
      member.text = compress_hostlist(hosts);
    }
  }

  void apply_to_fault(Value& fault) const {
    move_hosts(fault);
    Value* const after = member_of(fault, "after");
    if (after != nullptr) move_hosts(*after);
    if (!in_proportion) return;
    change_number(member_of(fault, "ranks"), [this](std::uint64_t rank) { return (nodes * per_node).position(rank); });
    if (after == nullptr) return;
    const bool on_one_host = after->find("hosts") != nullptr || after->find("from") != nullptr;
    const bool of_ranks =
        after->find("mark") != nullptr || after->find("started") != nullptr || after->find("exited") != nullptr;
    const Ratio ratio = (on_one_host ? Ratio{} : nodes) * (of_ranks ? per_node : Ratio{});
    change_number(member_of(*after, "count"), [&ratio](std::uint64_t count) { return ratio.count(count); });
  }

  Trial apply(Trial trial) const {
    Value& group = member_of(*member_of(trial.base, "cluster"), "nodes")->items.front();
    put(group, text_member("names", compress_hostlist(std::span(names).first(nodes.kept))));
    change_number(member_of(group, "cpus"), [this](std::uint64_t cpus) { return per_node.count(cpus); });
    for (Value& command : member_of(trial.base, "commands")->items) apply_to_line(*member_of(command, "run"));
    if (Value* scripts = member_of(trial.base, "scripts")) {
      for (Value& script : scripts->items) {
        for (Value& line : script.items) apply_to_line(line);
      }
    }
    for (Value& fault : trial.faults) apply_to_fault(fault);
    return trial;
  }
};

}  // namespace

std::vector<Trial> smaller_clusters(const Trial& trial) {
  const Value* cluster = trial.base.find("cluster");
  const Value* groups = cluster != nullptr ? cluster->find("nodes") : nullptr;
  if (groups == nullptr || groups->items.size() != 1) return {};
  const std::vector<std::string> names = expand_hostlist(groups->items.front().find("names")->text);
  const Value* cpus_written = groups->items.front().find("cpus");
  const std::uint64_t cpus = cpus_written != nullptr ? parse_integer<std::uint64_t>(cpus_written->text).value_or(1) : 1;
  const std::uint64_t size = names.size();

  std::vector<Trial> smaller;
  const auto add = [&](Ratio nodes, Ratio per_node) {
    for (const bool in_proportion : {true, false})
      smaller.push_back(Resizing{names, nodes, per_node, in_proportion}.apply(trial));
  };
  for (const std::uint64_t kept : std::set<std::uint64_t>{2, size / 2, size <= 4 ? size - 1 : size}) {
    if (kept >= 2 && kept < size) add({kept, size}, {});
  }
  for (const std::uint64_t kept : std::set<std::uint64_t>{1, cpus / 2}) {
    if (kept >= 1 && kept < cpus) add({size, size}, {kept, cpus});
  }
  return smaller;
}

}  // namespace launchsim::study::fuzz

#include "sim/study/fuzz/recipes.h"

#include <algorithm>

#include "sim/study/fuzz/document.h"

namespace launchsim::study::fuzz {
namespace {

const Sights& sights_of(const Draft& draft) { return draft.subject.healthy().sights; }
const Hosts& hosts_of(const Draft& draft) { return draft.subject.scenario().hosts(); }

void say(Draft& draft, const char* key, std::string_view text) { put(draft.fault, text_member(key, text)); }
void say_number(Draft& draft, const char* key, double number) { put(draft.fault, number_member(key, number)); }
void say_duration(Draft& draft, const char* key) { say(draft, key, draft.dice.pick(drawn_durations)); }

void maybe_duration(Draft& draft) {
  if (draft.dice.one_in(2)) say_duration(draft, "duration");
}

HostId any_host(Draft& draft) {
  const Hosts& hosts = hosts_of(draft);
  if (!hosts.nodes().empty() && !draft.dice.one_in(4)) return draft.dice.pick(hosts.nodes());
  return static_cast<HostId>(draft.dice.below(hosts.cluster().hosts.size()));
}

void say_hosts(Draft& draft) {
  const HostId first = draft.near && !draft.dice.one_in(3) ? *draft.near : any_host(draft);
  const Hosts& hosts = hosts_of(draft);
  std::vector<HostId> chosen{first};
  const std::size_t more = draft.dice.one_in(6) ? draft.dice.below(hosts.nodes().size() / 2 + 1) : 0;
  for (std::size_t next = index_of(first) + 1; next < hosts.nodes().size() && chosen.size() <= more; ++next) {
    chosen.push_back(static_cast<HostId>(next));
  }
  say(draft, "hosts", hosts.compress(chosen));
}

void lasting_on_hosts(Draft& draft) {
  say_hosts(draft);
  maybe_duration(draft);
}

void on_path(Draft& draft) {
  lasting_on_hosts(draft);
  if (draft.dice.one_in(2)) say(draft, "peers", hosts_of(draft)[any_host(draft)].name);
  if (draft.dice.one_in(3)) say(draft, "direction", draft.dice.among({"in", "out"}));
}

void on_rank(Draft& draft) {
  const auto [command, ranks] = draft.dice.pick(sights_of(draft).ranks);
  say(draft, "command", command);
  say(draft, "ranks", std::to_string(draft.dice.below(ranks)));
}

void signal(Draft& draft) {
  const Sights& sights = sights_of(draft);
  const std::uint64_t target = draft.dice.below(6);
  std::string_view name =
      draft.dice.among({"KILL", "KILL", "STOP", "STOP", "TERM", "INT", "SEGV", "USR1", "HUP", "TSTP"});
  if (target < 3 && !sights.daemons.empty()) {
    const auto& [daemon, hosts] = draft.dice.pick(sights.daemons);
    const bool near = draft.near && hosts.contains(*draft.near) && !draft.dice.one_in(3);
    say(draft, "process", daemon);
    say(draft, "hosts", hosts_of(draft)[near ? *draft.near : draft.dice.pick(hosts)].name);
  } else if (target < 5 && !sights.ranks.empty()) {
    on_rank(draft);
  } else {
    say(draft, "command", draft.dice.pick(draft.subject.scenario().names().commands));
  }
  say(draft, "signal", name);
  if (name == "STOP" || draft.fault.find("process") != nullptr) maybe_duration(draft);
}

std::vector<std::string_view> messages_in(const Subject& subject) {
  std::vector<std::string_view> names;
  for (const auto& [key, occasion] : subject.healthy().sights.occasions) {
    if (occasion.kind == Moment::Kind::message) names.emplace_back(occasion.name);
  }
  return names;
}

void on_messages(Draft& draft) {
  say(draft, "message", draft.dice.pick(messages_in(draft.subject)));
  if (draft.dice.one_in(2)) say(draft, draft.dice.among({"from", "to"}), hosts_of(draft)[any_host(draft)].name);
  if (draft.dice.one_in(2)) say_number(draft, "times", 1);
}

// Most of these bite only during the launch, so they stand from the start.
void from_the_start(Draft& draft) {
  for (const char* key : {"at", "after", "delay"}) remove(draft.fault, key);
  lasting_on_hosts(draft);
}

bool always(const Subject& /*subject*/) { return true; }
bool only_if_named(const Subject& /*subject*/) { return false; }
bool has_ranks(const Subject& subject) { return !subject.healthy().sights.ranks.empty(); }
bool has_messages(const Subject& subject) { return !messages_in(subject).empty(); }
bool has_slurm(const Subject& subject) { return subject.healthy().sights.daemons.contains("slurmd"); }
bool has_ssh(const Subject& subject) { return subject.healthy().sights.daemons.contains("orted"); }
bool has_scripts(const Subject& subject) {
  const Value base = subject.untouched().base;
  const Value* slurm = base.find("slurm");
  return slurm != nullptr && (slurm->find("file") != nullptr || one_line(*slurm).find("log=") != std::string::npos);
}

constexpr std::array all_recipes{
    // Three times, since it has three kinds of target.
    Recipe{"signal", signal, always},
    Recipe{"signal", signal, always},
    Recipe{"signal", signal, always},
    Recipe{"power_off", lasting_on_hosts, always},
    Recipe{"cut", lasting_on_hosts, always},
    Recipe{"partition", on_path, always},
    Recipe{"reset", say_hosts, always},
    Recipe{"flap",
           [](Draft& draft) {
             on_path(draft);
             say_duration(draft, "down");
             say_duration(draft, "up");
           },
           always},
    Recipe{"loss",
           [](Draft& draft) {
             on_path(draft);
             say_number(draft, "probability", draft.dice.among({0.05, 0.3, 0.6, 0.9}));
           },
           always},
    Recipe{"latency",
           [](Draft& draft) {
             on_path(draft);
             say(draft, draft.dice.among({"by", "jitter"}), draft.dice.among({"1ms", "100ms", "1s", "5s", "15s"}));
           },
           always},
    Recipe{"bandwidth",
           [](Draft& draft) {
             on_path(draft);
             say(draft, "limit", draft.dice.among({"1kbps", "10kbps", "1Mbps"}));
           },
           always},
    Recipe{"slow_host",
           [](Draft& draft) {
             lasting_on_hosts(draft);
             say_number(draft, "factor", draft.dice.among({10.0, 1e3, 1e5}));
           },
           always},
    Recipe{"delay_messages",
           [](Draft& draft) {
             on_messages(draft);
             say_duration(draft, "by");
           },
           has_messages},
    // TCP never does this, so no launcher guards against it, and nearly every run would hang.
    Recipe{"drop_messages", on_messages, only_if_named},
    Recipe{"heartbeat_loss", lasting_on_hosts, has_slurm},
    Recipe{"exit",
           [](Draft& draft) {
             on_rank(draft);
             say_number(draft, "code", draft.dice.among({0, 1, 42}));
           },
           has_ranks},
    Recipe{"abort",
           [](Draft& draft) {
             on_rank(draft);
             say_number(draft, "code", draft.dice.among({0, 1, 42, 256}));
           },
           has_ranks},
    Recipe{"out_of_memory", on_rank, has_ranks},
    Recipe{"unkillable",
           [](Draft& draft) {
             on_rank(draft);
             maybe_duration(draft);
           },
           has_ranks},
    Recipe{"exec_error",
           [](Draft& draft) {
             from_the_start(draft);
             say(draft, "error", draft.dice.among({"missing", "not_executable", "bad_format", "bad_directory"}));
           },
           has_ranks},
    Recipe{"ssh_error",
           [](Draft& draft) {
             from_the_start(draft);
             say(draft, "error", draft.dice.among({"fail", "hang", "slow"}));
             if (draft.fault.find("error")->text == "slow") say_duration(draft, "takes");
           },
           has_ssh},
    Recipe{"prolog_error", from_the_start, has_scripts},
    Recipe{"epilog_error", from_the_start, has_scripts},
};

bool can_be_drawn(const Recipe& recipe, const Subject& subject) {
  if (recipe.suits == has_ranks) return has_ranks(subject);
  return !recipe.kind.ends_with("_messages") || has_messages(subject);
}

}  // namespace

std::vector<Recipe> recipes_for(const Subject& subject) {
  if (subject.scenario().plan().commands.empty()) Place{subject.file()}.fail("there is no command to fuzz");
  std::vector<std::string_view> kinds;
  std::vector<Recipe> chosen;
  const std::vector<PlacedText>& named = subject.scenario().plan().fuzz.kinds;
  for (const Recipe& recipe : all_recipes) {
    kinds.push_back(recipe.kind);
    if (named.empty() && recipe.suits(subject)) chosen.push_back(recipe);
  }
  for (const PlacedText& kind : named) {
    chosen.push_back(all_recipes.at(kind.place.blame([&] { return position_of("kind to draw", kind.text, kinds); })));
    if (!can_be_drawn(chosen.back(), subject)) kind.place.fail("this scenario has nothing for that kind to strike");
  }
  return chosen;
}

}  // namespace launchsim::study::fuzz

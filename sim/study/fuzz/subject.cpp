#include "sim/study/fuzz/subject.h"

#include <algorithm>

#include <nlohmann/json.hpp>
#include <sys/time.h>

#include "sim/checks/finding.h"
#include "sim/report/json_text.h"
#include "sim/run/children.h"
#include "sim/scenario/params.h"
#include "sim/study/fuzz/document.h"

namespace launchsim::study::fuzz {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Aim, count, count_on_host, host, peer)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Occasion, kind, name, lifecycle, fence, aims)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Sights, transitions, occasions, daemons, ranks)

namespace {

// A model that loops without recording anything would otherwise hold up the campaign for ever.
void limit_cpu_time(std::uint64_t most_events) {
  constexpr time_t least_seconds = 60;
  constexpr std::uint64_t fewest_events_a_second = 20'000;
  const itimerval limit{.it_value = {least_seconds + static_cast<time_t>(most_events / fewest_events_a_second), 0}};
  setitimer(ITIMER_VIRTUAL, &limit, nullptr);
}

Observation observation_of(const Json& result) {
  Observation seen{.digest = result["digest"], .events = result["summary"]["events"], .ended_s = result["ended_s"]};
  for (const Json& finding : result["findings"]) {
    seen.failures.push_back({{finding["kind"], finding["cause"]}, finding["text"]});
  }
  for (const auto& command : result["commands"].items()) {
    const Json& code = command.value()["exit_code"];
    seen.commands.push_back(
        {command.key(), command.value()["outcome"], code.is_null() ? std::nullopt : std::optional(code.get<int>())});
  }
  for (const auto& fault : result["faults"].items()) {
    if (const Json& at = fault.value()["fired_s"]; !at.is_null()) seen.fired_s[fault.key()] = at;
  }
  return seen;
}

std::string encode(const Observation& seen) {
  Json failures = Json::array();
  for (const auto& [signature, text] : seen.failures) failures.push_back({signature.kind, signature.cause, text});
  Json commands = Json::array();
  for (const auto& [name, outcome, code] : seen.commands) commands.push_back({name, outcome, code.value_or(-1)});
  return json_text({failures, commands, seen.fired_s, seen.digest, seen.events, seen.ended_s, seen.sights});
}

}  // namespace

Value Trial::document() const {
  Value whole = base;
  if (seed) put(whole, number_member("seed", static_cast<double>(*seed)));
  if (faults.empty()) return whole;
  if (whole.find("faults") == nullptr) put(whole, {.type = Value::Type::list, .key = "faults"});
  std::ranges::copy(faults, std::back_inserter(member_of(whole, "faults")->items));
  return whole;
}

bool Observation::fired(const Value& fault) const {
  // A run that broke the simulator tells nothing of its faults.
  return digest.empty() || fired_s.contains(fault.find("name")->text);
}

const Observation::Failure* Observation::find(const Signature& signature) const {
  const auto found = std::ranges::find(failures, signature, &Failure::signature);
  return found == failures.end() ? nullptr : &*found;
}

Observation decode(const Outcome& outcome) {
  if (!outcome.completed())
    return {.failures = {{{std::string(defect_kind), without_numbers(outcome.text)}, outcome.text}}};
  const Json json = Json::parse(outcome.text);
  Observation seen{{}, {}, json[2], json[3], json[4], json[5], json[6]};
  for (const Json& failure : json[0]) seen.failures.push_back({{failure[0], failure[1]}, failure[2]});
  for (const Json& end : json[1]) {
    seen.commands.push_back({end[0], end[1], end[2] < 0 ? std::nullopt : std::optional(end[2].get<int>())});
  }
  return seen;
}

Subject::Subject(const ScenarioSource& source, RunOptions options)
    : file_(source.file),
      options_(std::move(options)),
      scenario_(source),
      transitions_(scenario_.names().lifecycles),
      base_(parse_json(source.text, source.file)) {
  fill_in_params(base_, source.settings);
  for (const char* key : {"$schema", "params", "expect", "fuzz"}) remove(base_, key);
  const Outcome outcome = run_in_child([&] { return observe(source, Manner::searching, Detail::moments); });
  if (outcome.status == Status::bad_input) throw InputError(outcome.text);
  if (!outcome.completed()) throw Defect("with no fault added: " + outcome.text);
  healthy_ = decode(outcome);
}

bool Subject::accepts(std::string_view finding) const {
  return std::ranges::count(scenario_.plan().fuzz.accept, finding, &PlacedText::text) > 0;
}

ScenarioSource Subject::source_of(const Trial& trial) const { return {file_, one_line(trial.document())}; }

Outcome Subject::observe(const ScenarioSource& source, Manner manner, Detail detail) const {
  const bool first = healthy_.events == 0;
  const std::uint64_t most_events = first ? UINT64_MAX : 2'000'000 + 200 * healthy_.events;
  if (!first) limit_cpu_time(most_events);
  Scenario scenario(source);
  Survey survey(scenario, transitions_, detail, most_events);
  RunOptions options = options_;
  options.searching = manner != Manner::as_run;
  if (options.searching)
    options.rank_actors = manner == Manner::searching_on_actors ? RankActors::each : RankActors::shared;
  options.observers = {&survey};
  Observation seen = observation_of(run_scenario(scenario, options));
  seen.sights = survey.take();
  std::erase_if(seen.sights.transitions,
                [this](std::uint32_t row) { return std::ranges::binary_search(healthy_.sights.transitions, row); });
  return {.text = encode(seen)};
}

Witness::Witness(const Subject& subject, Trial tried)
    : trial(std::move(tried)), seen(Bench(subject, Manner::as_run).try_out(trial)) {}

Bench::Bench(const Subject& subject, Manner manner)
    : subject_(subject),
      worker_(
          [&subject, manner](std::string_view text) {
            return subject.observe({subject.file(), std::string(text)}, manner);
          },
          can_run_scenario) {}

Outcome Bench::outcome_of(const Trial& trial) {
  worker_.submit(subject_.source_of(trial).text);
  return worker_.collect();
}

}  // namespace launchsim::study::fuzz

#include "sim/study/fuzz/search.h"

#include <algorithm>

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "sim/report/json_text.h"
#include "sim/run/children.h"
#include "sim/study/fuzz/coverage.h"
#include "sim/study/fuzz/document.h"
#include "sim/study/fuzz/exhibit.h"
#include "sim/study/fuzz/generator.h"
#include "sim/study/fuzz/shrink.h"

namespace launchsim::study::fuzz {
namespace {

constexpr std::size_t runs_between_repeats = 50;
const Signature mismatch{std::string(defect_kind), "two runs of one scenario differed"};

void check_accepted_kinds(const Scenario& scenario) {
  const std::vector<std::string_view> kinds{
      "hang",     "false_success", "hidden_cause",  "orphans",     "healthy_node_down",
      "lost_job", "stuck_job",     "never_settles", "early_fence", "lost_data"};
  for (const PlacedText& kind : scenario.plan().fuzz.accept)
    kind.place.blame([&] { position_of("finding", kind.text, kinds); });
}

// The journal carries the request, so that shards can be merged with nothing else.
std::string preamble_of(const Request& request) {
  const ScenarioSource& source = request.source;
  return json_text({{"file", std::filesystem::absolute(source.file).string()},
                    {"text", source.text},
                    {"settings", source.settings},
                    {"seed", source.seed ? Json(*source.seed) : Json()},
                    {"exact", request.options.exact}});
}

Request request_in(const JournalTitle& title) {
  const Json json = Json::parse(title.preamble);
  ScenarioSource source{json.at("file"), json.at("text"), json.at("settings")};
  if (const Json seed = json.value("seed", Json()); !seed.is_null()) source.seed = seed.get<std::uint64_t>();
  return {std::move(source), {.exact = json.at("exact")}, title.runs};
}

class Search {
 public:
  Search(const Request& request, const Workplace& workplace, std::function<void(std::string_view)> announce)
      : subject_(request.source, request.options),
        generator_(subject_, subject_.scenario().plan().seed, request.runs, workplace.jobs),
        folder_(workplace.folder),
        announce_(std::move(announce)) {}

  // A repeat has an actor for each rank, and a process that has done other runs before. Neither may show.
  Outcome work(std::size_t run) {
    const Trial trial = generator_.trial(run);
    const auto repeat = run % runs_between_repeats == 0 ? std::optional(repeats_.outcome_of(trial)) : std::nullopt;
    Outcome own = subject_.observe(subject_.source_of(trial), Manner::searching);
    return !repeat || own.text == repeat->text ? own : Outcome{Status::defect, mismatch.cause};
  }

  // [digest, faults fired, new transitions], and after a failure [[kind, cause]...], the seed and the faults.
  std::string line_of(std::size_t run, const Outcome& outcome) {
    const Observation seen = decode(outcome);
    const Trial trial = generator_.trial(run);
    Value fired{.type = Value::Type::list};
    std::ranges::copy_if(trial.faults, std::back_inserter(fired.items),
                         [&seen](const Value& fault) { return seen.fired(fault); });
    Json line{seen.digest, fired.items.size(), seen.sights.transitions};
    std::set<std::pair<std::string, std::string>> failures;
    for (const auto& [signature, text] : seen.failures) {
      if (subject_.accepts(signature.kind)) continue;
      failures.emplace(signature.kind, signature.cause);
      if (!known_.insert(signature).second) continue;
      const Exhibit draft = write_exhibit(subject_, {subject_, trial}, signature, folder_, Finish::draft);
      announce_(fmt::format("run {} found {}", run + 1, draft.path.string()));
    }
    if (failures.empty()) return json_text(line);
    line.insert(line.end(), {Json(failures), Json(*trial.seed), Json(one_line(fired))});
    return json_text(line);
  }

 private:
  Subject subject_;
  Bench repeats_{subject_, Manner::searching_on_actors};  // used only in children
  Generator generator_;
  std::filesystem::path folder_;
  std::function<void(std::string_view)> announce_;
  std::set<Signature> known_;
};

struct Group {
  struct Example {
    std::uint64_t seed;
    std::string faults_text;
  };

  void add(std::size_t faults, Example example) {
    constexpr std::size_t most_examples = 8;
    ++runs;
    examples.emplace(faults, std::move(example));
    if (examples.size() > most_examples) examples.erase(std::prev(examples.end()));
  }

  std::size_t runs = 0;
  std::multimap<std::size_t, Example> examples;  // the first runs with the fewest faults
};

Outcome shrink_and_write(const Subject& subject, const Signature& signature, const Group& group,
                         const Workplace& workplace) {
  std::vector<Trial> trials;
  for (const auto& [faults, example] : group.examples)
    trials.push_back({subject.untouched().base, parse_json(example.faults_text, "the journal").items, example.seed});
  const Witness witness = signature == mismatch ? Witness(subject, trials.front()) : shrink(subject, trials, signature);
  const Exhibit exhibit = write_exhibit(subject, witness, signature, workplace.folder, Finish::final);
  return {.text = json_text({{"kind", signature.kind},
                             {"cause", signature.cause},
                             {"text", exhibit.text},
                             {"scenario", exhibit.path.string()},
                             {"confirmed", exhibit.confirmed},
                             {"faults", witness.trial.faults.size()},
                             {"runs", group.runs}})};
}

}  // namespace

Campaign plan_search(const Request& request, const Workplace& workplace,
                     std::function<void(std::string_view)> announce) {
  check_accepted_kinds(Scenario(request.source));
  std::error_code error;
  std::filesystem::create_directories(workplace.folder, error);
  if (error) throw InputError(fmt::format("cannot make the folder {}: {}", workplace.folder.string(), error.message()));
  const auto search = std::make_shared<Search>(request, workplace, std::move(announce));
  const std::string fingerprint = fingerprint_of(request.source, request.options.exact ? "exact" : "");
  return {{std::string(campaign_kind), fingerprint, request.runs, preamble_of(request)},
          [search](std::size_t run) { return search->work(run); },
          [search](std::size_t run, const Outcome& outcome) { return search->line_of(run, outcome); },
          can_run_scenario};
}

void conclude_search(const Records& records, const Workplace& workplace, const ShowProgress& show_progress,
                     Json& result) try {
  const Request request = request_in(records.title);
  const Subject subject(request.source, request.options);
  std::set<std::uint32_t> reached(subject.healthy().sights.transitions.begin(),
                                  subject.healthy().sights.transitions.end());
  std::map<Signature, Group> groups;
  std::size_t fired = 0;
  for (const std::string& text : records.lines) {
    const Json line = Json::parse(text);
    const std::size_t faults = line.at(1);
    fired += faults;
    for (const Json& transition : line.at(2)) reached.insert(transition.get<std::uint32_t>());
    if (line.size() == 3) continue;
    for (const Json& failure : line.at(3)) groups[{failure.at(0), failure.at(1)}].add(faults, {line.at(4), line.at(5)});
  }

  result = {{"runs", records.lines.size()},
            {"faults_fired", fired},
            {"repeated", (records.lines.size() + runs_between_repeats - 1) / runs_between_repeats},
            {"failures", Json::array()}};
  write_coverage(subject.transitions(), reached, result["coverage"]);
  std::filesystem::create_directories(workplace.folder);
  const std::vector<std::pair<Signature, Group>> all(groups.begin(), groups.end());
  const auto work = [&](std::size_t at) { return shrink_and_write(subject, all[at].first, all[at].second, workplace); };
  run_in_children(all.size(), workplace.jobs, work, [&](std::size_t at, const Outcome& outcome) {
    if (outcome.status == Status::bad_input) throw InputError(outcome.text);
    if (!outcome.completed()) throw Defect(outcome.text);
    result["failures"].push_back(Json::parse(outcome.text));
    show_progress(at + 1, all.size());
    return true;
  });
} catch (const Json::exception&) {
  throw InputError("the campaign's journal is damaged");
} catch (const std::filesystem::filesystem_error& error) {
  throw InputError(error.what());
}

}  // namespace launchsim::study::fuzz

#include "sim/study/campaign.h"

#include <fmt/format.h>
#include <xxhash.h>

#include "sim/run/children.h"

namespace launchsim::study {
namespace {

// The fingerprint covers neither the files that a scenario names nor the simulator, so the last run is repeated.
bool still_holds(const Campaign& campaign, const Records& earlier) {
  if (earlier.lines.empty()) return true;
  const std::size_t run = earlier.shard.run_at(earlier.lines.size() - 1);
  return campaign.line_of(run, run_in_child([&] { return campaign.work(run); })) == earlier.lines.back();
}

}  // namespace

std::string fingerprint_of(const ScenarioSource& source, std::string_view settings) {
  const std::string all = fmt::format("{}\n{}\n{}\n{}", source.text, fmt::join(source.settings, "\n"),
                                      source.seed ? std::to_string(*source.seed) : "", settings);
  return fmt::format("{:016x}", XXH3_64bits(all.data(), all.size()));
}

Records run_shard(const Campaign& campaign, Shard shard, const std::filesystem::path& journal, unsigned jobs,
                  const ShowProgress& show_progress) {
  JournalWriter writer(journal);
  Records records{campaign.title, shard};
  std::optional<Records> earlier = read_journal(journal);
  if (earlier && earlier->title == campaign.title && earlier->shard == shard && still_holds(campaign, *earlier)) {
    records = std::move(*earlier);
  }
  writer.continue_from(records);
  const std::size_t done = records.lines.size();
  const std::size_t all = shard.size(campaign.title.runs);
  show_progress(done, all);
  const auto work = [&](std::size_t at) { return campaign.work(shard.run_at(done + at)); };
  const auto take = [&](std::size_t at, const Outcome& outcome) {
    writer.append(records.lines.emplace_back(campaign.line_of(shard.run_at(done + at), outcome)));
    show_progress(records.lines.size(), all);
    return true;
  };
  run_in_children(all - done, jobs, work, take, campaign.reusable);
  return records;
}

}  // namespace launchsim::study

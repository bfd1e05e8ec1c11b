#include "sim/launchers/slurm/workload/workload.h"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include "models/rank/work.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/workload/stream_report.h"

namespace launchsim::slurm {

Field Workload::section() {
  const Form members = form::object({
      {"file", "A log in Standard Workload Format, or a dump of `sacct -P`.", form::text(file_)},
      {"generate", "Jobs drawn from distributions, in place of a file.", generator_.form()},
      {"sbatch", "The line that submits each job, to which its size, time limit and `$RUN_TIME` are added.",
       form::text(line_)},
  });
  const auto check = [this](const Value& value) {
    given_ = true;
    if (line_.place.file.empty()) line_.place = value.place;
    if (!file_.text.empty() && value.find("generate") != nullptr) throw InputError("give either file or generate");
  };
  return {"workload", "A stream of batch jobs. Even an empty one adds job statistics to the result.",
          form::then(members, check)};
}

void Workload::configure(Catalog& catalog) {
  if (!given_) return;
  pattern_ = line_.place.blame([&] {
    const CommandLine line = split_command_line(line_.text);
    if (line.argv.empty() || line.argv.front() != "sbatch") throw InputError("expected an sbatch line");
    return read_sbatch_options(line, site_, catalog);
  });
  if (file_.text.empty()) return;
  const std::filesystem::path path = file_.place.resolve(file_.text);
  trace_ = file_.place.blame([&] { return read_job_trace(path); });
  for (std::string& rows : trace_.skipped.describe(path)) catalog.ignore(std::move(rows));
}

void Workload::install(World& world, Catalog& catalog) {
  if (!given_) return;
  world_ = &world;
  catalog_ = &catalog;
  login_ = catalog.hosts().front_end().value();
  if (file_.text.empty()) trace_.jobs = generator_.generate(world.seed(), site_.config.nodes.size());
  world.observe(ledger_);
  world.observe(*this);
  submit_from(0);
}

// One at a time, so that a long trace does not sit in the agenda.
void Workload::submit_from(std::size_t position) {
  if (position == trace_.jobs.size()) return;
  world_->at(trace_.jobs[position].submitted, [this, position] {
    const Command sbatch = sbatch_command(site_, options_for(trace_.jobs[position]));
    ++submitted_;
    const auto process =
        world_->start_process(login_, {.name = sbatch.name}, [&](Context& os) { return sbatch.start(os, {}); });
    if (process) {
      submitters_[*process];
    } else {
      ++rejections_["the login host was off"];
    }
    submit_from(position + 1);
  });
}

SbatchOptions Workload::options_for(const TraceJob& job) const {
  auto request = std::make_shared<JobRequest>(*pattern_.job);
  if (job.nodes != 0) request->shape.min_nodes = request->shape.max_nodes = job.nodes;
  if (job.cpus != 0) request->shape.tasks = std::max(job.cpus / request->shape.task_cpus(), std::max(job.nodes, 1U));
  if (job.limit && !request->time_limit) request->time_limit = std::chrono::ceil<std::chrono::minutes>(*job.limit);
  request->environment[std::string(rank::run_time_variable)] = fmt::format("{:.3f}", to_seconds(job.run));
  SbatchOptions options = pattern_;
  options.job = std::move(request);
  return options;
}

void Workload::observe(const Event& event) {
  if (submitters_.empty() || event.process == nullptr || event.process->host != login_) return;
  const auto found = submitters_.find(event.process->id);
  if (found == submitters_.end()) return;
  if (const auto* chosen = std::get_if<fact::ExitCodeChosen>(&event.fact)) found->second = chosen->rule;
  if (const auto* exited = std::get_if<fact::Exited>(&event.fact)) {
    if (exited->status.raw != 0 && !pattern_.wait)
      ++rejections_[found->second.empty() ? "sbatch was killed" : found->second];
    submitters_.erase(found);
  }
}

void Workload::report(Json& result) {
  if (!given_ || !directory_.latest) return;
  const Time end = from_seconds(result["ended_s"]);
  report_stream(ledger_.close(end), *directory_.latest, end, result);
  Json& section = result["workload"];
  section["submitted"] = submitted_;
  std::size_t rejected = 0;
  for (const auto& [reason, count] : rejections_) {
    rejected += count;
    catalog_->ignore(fmt::format("{} of the workload's jobs: {}", count, reason));
  }
  section["rejected"] = rejected;
  Json& skipped = section["skipped_rows"] = Json::object();
  for (const auto& [reason, count] : trace_.skipped.by_reason()) skipped[reason] = count.rows;
}

}  // namespace launchsim::slurm

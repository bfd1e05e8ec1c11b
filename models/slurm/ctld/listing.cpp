#include "models/slurm/ctld/listing.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "models/core/text.h"

namespace launchsim::slurm {
namespace {

using Lines = std::vector<std::string>;

std::string limit_text(Duration limit) { return limit >= never ? "UNLIMITED" : std::to_string(limit / 1min); }

std::string hosts_of(const Controller& ctld, const Job& job) {
  return job.state != JobState::pending && job.holding.allocation ? ctld.site.hostlist(job.holding.allocation->hosts)
                                                                  : "";
}

std::string job_line(const Controller& ctld, const Job& job, bool detailed) {
  const std::string& partition = ctld.records->partitions[job.partition].name;
  if (!detailed) {
    return fmt::format("{} {} {} {} {}", job.id, partition, job.request->name, job.shown_state(),
                       job.state == JobState::pending ? fmt::format("({})", job.reason) : hosts_of(ctld, job));
  }
  return fmt::format(
      "JobId={} JobName={} JobState={} Reason={} Restarts={} ExitCode={} DerivedExitCode={} TimeLimit={} Partition={} "
      "NodeList={}",
      job.id, job.request->name, job.shown_state(), job.reason, job.restarts, exit_code_text(job.status),
      exit_code_text(job.derived_status), limit_text(job.time_limit), partition, hosts_of(ctld, job));
}

std::vector<const Job*> listed_jobs(Controller& ctld, const msg::List& list) {
  std::set<JobId> ids;
  if (list.subject.empty()) {
    ids = ctld.active_jobs;
    ids.insert(ctld.completing_jobs.begin(), ctld.completing_jobs.end());
    for (const auto& key : ctld.queue) ids.insert(key.second);
    if (list.detailed) ids.insert(ctld.finished_jobs.begin(), ctld.finished_jobs.end());
  } else {
    ids.insert(parse_integer<JobId>(split(list.subject, '.').front()).value_or(0));
  }
  std::vector<const Job*> jobs;
  for (const JobId id : ids) {
    if (const Job* job = ctld.find_job(id)) jobs.push_back(job);
  }
  return jobs;
}

std::string node_state_text(const Controller& ctld, NodeIndex node) {
  std::vector<std::string_view> parts = ctld.records->flags(node);
  parts.insert(parts.begin(), ctld.records->shown_state(ctld.config, node));
  return fmt::format("{}", fmt::join(parts, "+"));
}

void list_nodes(const Controller& ctld, const msg::List& list, Lines& lines) {
  if (list.detailed) {
    for (NodeIndex node = 0; node < ctld.config.nodes.size(); ++node) {
      if (!list.subject.empty() && ctld.node_name(node) != list.subject) continue;
      lines.push_back(fmt::format("NodeName={} CPUAlloc={} CPUTot={} State={} Reason={}", ctld.node_name(node),
                                  ctld.records->usage[node].cpus, ctld.config.nodes[node].cpus,
                                  node_state_text(ctld, node), ctld.records->nodes[node].reason));
    }
    return;
  }
  lines.emplace_back("PARTITION AVAIL NODES STATE NODELIST");
  for (const PartitionConfig& partition : ctld.records->partitions) {
    std::map<std::string, std::vector<HostId>> by_state;
    for (const NodeIndex node : partition.nodes)
      by_state[node_state_text(ctld, node)].push_back(ctld.config.nodes[node].host);
    for (const auto& [state, hosts] : by_state) {
      lines.push_back(fmt::format("{} {} {} {} {}", partition.name, partition_state_names[index_of(partition.state)],
                                  hosts.size(), state, ctld.site.hostlist(hosts)));
    }
  }
}

void list_partitions(const Controller& ctld, const msg::List& list, Lines& lines) {
  for (const PartitionConfig& partition : ctld.records->partitions) {
    if (!list.subject.empty() && partition.name != list.subject) continue;
    lines.push_back(fmt::format("PartitionName={} Default={} State={} MaxNodes={} MaxTime={} TotalNodes={}",
                                partition.name, partition.is_default ? "YES" : "NO",
                                partition_state_names[index_of(partition.state)],
                                partition.max_nodes == unlimited ? "UNLIMITED" : std::to_string(partition.max_nodes),
                                limit_text(partition.max_time), partition.nodes.size()));
  }
}

Lines config_lines(const Config& config) {
  return {fmt::format("KillWait={}", config.kill_wait / 1s),
          fmt::format("MessageTimeout={}", config.message_timeout / 1s),
          fmt::format("MpiDefault={}", config.mpi_default),
          fmt::format("ReturnToService={}", config.return_to_service),
          fmt::format("SelectType=select/{}", config.consumable ? "cons_tres" : "linear"),
          fmt::format("SlurmctldTimeout={}", config.slurmctld_timeout / 1s),
          fmt::format("SlurmdTimeout={}", config.slurmd_timeout / 1s),
          fmt::format("TreeWidth={}", config.tree_width)};
}

}  // namespace

msg::Body list_records(Controller& ctld, const msg::List& list) {
  msg::Listing listing{msg::listing_name(list.table), {}, 1};
  Error unknown = Error::invalid_job;
  switch (list.table) {
    case Table::config:
      listing.lines = config_lines(ctld.config);
      break;
    case Table::jobs:
      if (!list.subject.empty() && listed_jobs(ctld, list).empty()) return msg::ReturnCode{unknown};
      if (!list.detailed) listing.lines.emplace_back("JOBID PARTITION NAME STATE NODELIST(REASON)");
      for (const Job* job : listed_jobs(ctld, list)) {
        listing.lines.push_back(job_line(ctld, *job, list.detailed));
        if (job->is_finished()) listing.job_status = job->status;
      }
      if (list.subject.empty()) listing.records = ctld.known_jobs;
      break;
    case Table::steps:
      for (const Job* job : listed_jobs(ctld, list)) {
        for (const Step& step : job->steps) {
          listing.lines.push_back(fmt::format("StepId={} Name={} Tasks={} NodeList={}", step.id.text(),
                                              step.request->name, step.layout->rank_count(),
                                              ctld.site.hostlist(step.layout->hosts())));
        }
      }
      listing.records = listing.lines.size();
      break;
    case Table::nodes:
      list_nodes(ctld, list, listing.lines);
      listing.records = ctld.config.nodes.size();
      unknown = Error::invalid_node;
      break;
    case Table::partitions:
      list_partitions(ctld, list, listing.lines);
      unknown = Error::invalid_partition;
  }
  const bool only_filters = list.table == Table::steps && !list.detailed;  // as squeue -s does
  if (!list.subject.empty() && listing.lines.empty() && !only_filters) return msg::ReturnCode{unknown};
  ctld.os.busy(static_cast<std::int64_t>(listing.records) * ctld.site.costs.controller_node);
  return listing;
}

}  // namespace launchsim::slurm

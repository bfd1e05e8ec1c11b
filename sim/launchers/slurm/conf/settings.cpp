#include "sim/launchers/slurm/conf/settings.h"

#include <boost/algorithm/string/predicate.hpp>
#include <fmt/core.h>

#include "models/core/text.h"

namespace launchsim::slurm {
namespace {

// Zero stands for the default.
void take_nonzero_seconds(ConfRecord& record, std::string_view key, Duration& into) {
  Duration value{};
  record.take_count_of(1s, key, value);
  if (value != 0s) into = value;
}

void take_timers(ConfRecord& record, Omissions& omissions, Config& config) {
  take_nonzero_seconds(record, "MessageTimeout", config.message_timeout);
  take_nonzero_seconds(record, "TCPTimeout", config.tcp_timeout);
  record.take_count_of(1s, "SlurmdTimeout", config.slurmd_timeout);
  record.take_count_of(1s, "SlurmctldTimeout", config.slurmctld_timeout);
  record.take_count_of(1s, "KillWait", config.kill_wait);
  record.take_count_of(1s, "BatchStartTimeout", config.batch_start_timeout);
  record.take_count_of(1s, "UnkillableStepTimeout", config.unkillable_step_timeout);
  record.take_count_of(1s, "MinJobAge", config.min_job_age, unlimited);
  record.take_count_of(1s, "WaitTime", config.wait_time);
  record.take_count_of(1s, "InactiveLimit", config.inactive_limit);
  record.take_count_of(1s, "CompleteWait", config.complete_wait);
  record.take_count_of(1min, "OverTimeLimit", config.over_time_limit);
  if (config.over_time_limit == max_conf_short * 1min) config.over_time_limit = never;
  record.take_count_of(1us, "EpilogMsgTime", config.epilog_msg_time, unlimited);
  record.take_count_of(1s, "PrologEpilogTimeout", config.prolog_epilog_timeout);
  for (const ConfPair& option : record.take_options("AuthInfo")) {
    if (equal_ignoring_case(option.key, "cred_expire")) {
      constexpr std::uint64_t shortest_life = 5;
      const std::uint64_t life = conf_number(option, max_conf_short);
      if (life >= shortest_life) config.credential_life = std::chrono::seconds(life);
    } else {
      omissions.ignore("AuthInfo");
    }
  }
}

void take_limits(ConfRecord& record, Config& config) {
  std::uint32_t tree_width = 0;
  record.take_number("TreeWidth", tree_width);
  if (tree_width != 0) config.tree_width = tree_width;
  record.take_number("ReturnToService", config.return_to_service, 2);
  constexpr std::uint32_t last_job_id = 0x03ff0000;
  record.take_number("FirstJobId", config.first_job_id, last_job_id);
  if (config.first_job_id == 0) record.take("FirstJobId")->place.fail("FirstJobId must be at least 1");
  record.take_number("MaxJobCount", config.max_job_count, unlimited);
  record.take_number("MaxTasksPerNode", config.max_tasks_per_node);
  record.take_flag("JobRequeue", config.job_requeue);
  record.take_flag("KillOnBadExit", config.kill_on_bad_exit);
  if (const auto choice =
          record.take_choice("EnforcePartLimits", {"NO", "0", "false", "ALL", "ANY", "YES", "1", "true"})) {
    config.enforce_part_limits = *choice > 2;
  }
}

void take_selection(ConfRecord& record, Omissions& omissions, Config& config) {
  const auto type = record.take_choice("SelectType", {"select/linear", "select/cons_tres", "select/cons_res"});
  config.consumable = type.value_or(0) != 0;
  for (const ConfPair& option : record.take_options("SelectTypeParameters")) {
    const bool names_memory = boost::iends_with(option.key, "_Memory");
    config.consumable_memory |= names_memory;
    if (boost::iequals(option.key, "CR_CPU") || boost::iequals(option.key, "CR_CPU_Memory")) continue;
    omissions.ignore(fmt::format("SelectTypeParameters={:.40}", option.key), "CPUs are handed out one by one");
  }
}

void take_scheduling(ConfRecord& record, Omissions& omissions, Config& config) {
  config.backfill = record.take_choice("SchedulerType", {"sched/backfill", "sched/builtin"}).value_or(0) == 0;
  for (const ConfPair& option : record.take_options("SchedulerParameters")) {
    const auto is = [&](std::string_view key) { return equal_ignoring_case(option.key, key); };
    const auto number = [&] { return static_cast<std::uint32_t>(conf_number(option, 10'000'000)); };
    const auto period = [&] { return option.value == "-1" ? never : Duration(std::max(number(), 1U) * 1s); };
    if (is("sched_interval")) {
      config.sched_interval = period();
    } else if (is("batch_sched_delay")) {
      config.batch_sched_delay = number() * 1s;
    } else if (is("bf_interval")) {
      config.bf_interval = period();
    } else if (is("bf_window")) {
      config.bf_window = number() * 1min;
    } else if (is("bf_max_job_test")) {
      config.bf_max_job_test = number();
    } else if (is("default_queue_depth")) {
      config.default_queue_depth = number();
    } else {
      omissions.ignore(fmt::format("SchedulerParameters={:.40}", option.key), "the default is used");
    }
  }
}

// Preemption by QOS and power saving without a time never start, so only their other forms are refused.
void dismiss_preemption_and_power(ConfRecord& record, Omissions& omissions) {
  if (const ConfPair* mode = record.take("PreemptMode")) {
    if (boost::icontains(mode->value, "GANG")) omissions.refuse(*mode, "gang scheduling");
    omissions.ignore("PreemptMode");
  }
  if (const ConfPair* type = record.take("PreemptType")) {
    if (boost::icontains(type->value, "partition_prio")) {
      omissions.refuse(*type, "preemption");
    } else {
      omissions.ignore("PreemptType", "all jobs have one QOS");
    }
  }
  if (const ConfPair* time = record.take("SuspendTime")) {
    if (parse_integer<int>(time->value).value_or(-1) >= 0) {
      omissions.refuse(*time, "power saving");
    } else {
      omissions.ignore("SuspendTime");
    }
  }
}

}  // namespace

void take_settings(ConfRecord& record, Omissions& omissions, Config& config) {
  take_timers(record, omissions, config);
  take_limits(record, config);
  take_selection(record, omissions, config);
  take_scheduling(record, omissions, config);
  dismiss_preemption_and_power(record, omissions);
  const auto names_a_script = [](const ConfPair* pair) { return pair != nullptr && !pair->value.empty(); };
  config.prolog = names_a_script(record.take("Prolog"));
  config.epilog = names_a_script(record.take("Epilog"));
  for (const ConfPair& option : record.take_options("SlurmdParameters")) {
    if (equal_ignoring_case(option.key, "config_overrides")) {
      config.config_overrides = true;
    } else {
      omissions.ignore(fmt::format("SlurmdParameters={:.40}", option.key));
    }
  }
  if (const ConfPair* plugin = record.take("MpiDefault")) {
    if (plugin->value == "cray_shasta") {
      omissions.refuse(*plugin, "that plugin");
    } else {
      config.mpi_default = plugin->value;
    }
  }
}

}  // namespace launchsim::slurm

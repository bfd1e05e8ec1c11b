#include "sim/launchers/slurm/conf/unmodelled.h"

#include <algorithm>

#include <fmt/core.h>

#include "models/core/text.h"

namespace launchsim::slurm {
namespace {

enum class Treatment : std::uint8_t { ignored, refused };

struct KeyGroup {
  ConfScope scope;
  Treatment treatment;
  std::string_view note;  // what the run assumes, or the feature that is refused
  std::string_view keys;
};

// The keys of 22.05, retired ones that site files still carry, and common ones of later releases.
constexpr KeyGroup key_groups[] = {
    {ConfScope::cluster, Treatment::ignored, "",
     "AccountingStorageBackupHost AccountingStorageExternalHost AccountingStorageHost AccountingStorageLoc "
     "AccountingStorageParameters AccountingStoragePass AccountingStoragePort AccountingStorageTRES "
     "AccountingStorageType AccountingStorageUser AccountingStoreFlags AccountingStoreJobComment AcctGatherEnergyType "
     "AcctGatherFilesystemType AcctGatherInfinibandType AcctGatherInterconnectType AcctGatherNodeFreq "
     "AcctGatherProfileType AllowSpecResourcesUsage AuthAltParameters AuthAltTypes AuthType BackupAddr BcastExclude "
     "BcastParameters BurstBufferParameters BurstBufferType CertgenType CertmgrType ClusterName ControlAddr "
     "CoreSpecPlugin CpuFreqDef CpuFreqGovernors CredType CryptoType DataParserParameters DebugFlags DefCPUPerGPU "
     "DefMemPerGPU DependencyParameters DisableRootJobs ExtSensorsFreq ExtSensorsType FederationParameters "
     "GetEnvTimeout GpuFreqDef GresTypes GroupUpdateForce GroupUpdateTime HashPlugin InteractiveStepOptions "
     "JobAcctGatherFrequency JobAcctGatherType JobCompHost JobCompLoc JobCompParams JobCompPass JobCompPort "
     "JobCompType JobCompUser JobContainerType JobCredentialPrivateKey JobCredentialPublicCertificate JobFileAppend "
     "LaunchType Licenses LogTimeFormat MailDomain MailProg MaxArraySize MaxBatchRequeue MaxDBDMsgs MaxJobId "
     "MaxNodeCount MCSParameters MCSPlugin MpiParams NodeFeaturesPlugins PluginDir PowerParameters PowerPlugin "
     "PreemptExemptTime PreemptParameters PrEpParameters PrEpPlugins PrivateData ProctrackType PropagatePrioProcess "
     "PropagateResourceLimits PropagateResourceLimitsExcept RebootProgram ReconfigFlags ResumeFailProgram "
     "ResumeProgram ResumeRate ResumeTimeout ResvEpilog ResvOverRun ResvProlog SallocDefaultCommand SbcastParameters "
     "SchedulerTimeSlice ScronParameters SlurmctldAddr SlurmctldDebug SlurmctldLogFile SlurmctldPidFile "
     "SlurmctldPlugstack SlurmctldPort SlurmctldPrimaryOffProg SlurmctldPrimaryOnProg SlurmctldSyslogDebug "
     "SlurmdDebug SlurmdLogFile SlurmdPidFile SlurmdPort SlurmdSpoolDir SlurmdSyslogDebug SlurmdUser "
     "SlurmSchedLogFile SlurmSchedLogLevel SlurmUser SrunPortRange StateSaveLocation SuspendExcNodes SuspendExcParts "
     "SuspendExcStates SuspendProgram SuspendRate SuspendTimeout SwitchParameters SwitchType TaskPlugin "
     "TaskPluginParam TLSParameters TLSType TmpFS TrackWCKey UnkillableStepProgram UsePAM X11Parameters"},
    {ConfScope::cluster, Treatment::ignored, "retired",
     "CacheGroups CheckpointType ChosLoc DefaultStorageHost DefaultStorageLoc DefaultStoragePass DefaultStoragePort "
     "DefaultStorageType DefaultStorageUser FastSchedule JobCheckpointDir Layouts MemLimitEnforce MsgAggregationParams "
     "SchedulerAuth SchedulerPort SchedulerRootFilter"},
    {ConfScope::cluster, Treatment::ignored, "site scripts succeed at once and change nothing",
     "CliFilterPlugins EpilogSlurmctld HealthCheckInterval HealthCheckNodeState HealthCheckProgram JobSubmitPlugins "
     "PlugStackConfig PrologSlurmctld SrunEpilog SrunProlog TaskEpilog TaskProlog"},
    {ConfScope::cluster, Treatment::ignored, "jobs are taken in the order of submission",
     "FairShareDampeningFactor PriorityCalcPeriod PriorityDecayHalfLife PriorityFavorSmall PriorityFlags "
     "PriorityMaxAge PriorityParameters PrioritySiteFactorParameters PrioritySiteFactorPlugin PriorityType "
     "PriorityUsageResetPeriod PriorityWeightAge PriorityWeightAssoc PriorityWeightFairshare PriorityWeightJobSize "
     "PriorityWeightPartition PriorityWeightQOS PriorityWeightTRES"},
    {ConfScope::cluster, Treatment::ignored, "every job is within its user's rights and limits",
     "AccountingStorageEnforce JobAcctGatherParams MaxMemPerCPU MaxMemPerNode MaxStepCount VSizeFactor"},
    {ConfScope::cluster, Treatment::ignored, "the default is used",
     "CommunicationParameters EioTimeout KeepAliveTime LaunchParameters PrologFlags SlurmctldParameters"},
    {ConfScope::cluster, Treatment::refused, "requeueing by exit code", "RequeueExit RequeueExitHold"},
    {ConfScope::cluster, Treatment::refused, "a front-end node", "FrontendName"},
    {ConfScope::cluster, Treatment::refused, "a limit for one kind of script", "EpilogTimeout PrologTimeout"},

    {ConfScope::node, Treatment::ignored, "",
     "BcastAddr CpuBind Gres NodeAddr NodeHostname Port Reason RestrictedCoresPerGPU TRESWeights"},
    {ConfScope::node, Treatment::refused, "a list of CPUs kept for the system", "CPUSpecList"},

    {ConfScope::partition, Treatment::ignored, "",
     "CpuBind DefCPUPerGPU DefMemPerGPU DisableRootJobs ExclusiveUser GraceTime Hidden PowerDownOnIdle PreemptMode "
     "PriorityJobFactor ResumeTimeout SuspendTimeout TRESBillingWeights"},
    {ConfScope::partition, Treatment::ignored, "every job is within its user's rights and limits",
     "AllocNodes AllowAccounts AllowGroups AllowQos DenyAccounts DenyQos MaxMemPerCPU MaxMemPerNode QOS ReqResv "
     "RootOnly"},
    {ConfScope::partition, Treatment::refused, "its effect on a partition",
     "Alternate LLN MaxCPUsPerNode MaxCPUsPerSocket OverTimeLimit SelectTypeParameters SuspendTime"},

    {ConfScope::down_nodes, Treatment::ignored, "", "Reason"},
    {ConfScope::network_switch, Treatment::ignored, "", "LinkSpeed"},
};

bool switches_off(std::string_view value) {
  constexpr std::string_view values[] = {"", "no", "none", "infinite", "unlimited"};
  return std::any_of(std::begin(values), std::end(values), [&](auto off) { return equal_ignoring_case(off, value); });
}

}  // namespace

bool Omissions::left_out(std::string_view key) {
  const auto found = std::find_if(leave_out_.begin(), leave_out_.end(),
                                  [&](const PlacedText& name) { return equal_ignoring_case(name.text, key); });
  if (found != leave_out_.end()) ignore(found->text, "left out by the scenario");
  return found != leave_out_.end();
}

void Omissions::ignore(std::string_view setting, std::string_view assumption) {
  ignored_.insert(assumption.empty() ? fmt::format("slurm.conf {}", setting)
                                     : fmt::format("slurm.conf {} ({})", setting, assumption));
}

void Omissions::refuse(const ConfPair& pair, std::string_view feature) {
  if (left_out(pair.key)) return;
  pair.place.fail(
      fmt::format("{0}={1:.60} can change a job's outcome, and {2} is not modelled; to run without it, "
                  "add \"{0}\" to slurm.leave_out",
                  pair.key, pair.value, feature));
}

void Omissions::dismiss(ConfScope scope, const ConfPair& pair, std::span<const std::string_view> modelled) {
  std::vector<std::string_view> known(modelled.begin(), modelled.end());
  for (const KeyGroup& group : key_groups) {
    if (group.scope != scope) continue;
    for (const std::string_view key : split(group.keys, ' ')) {
      known.push_back(key);
      if (!equal_ignoring_case(key, pair.key)) continue;
      if (group.treatment == Treatment::ignored) return ignore(key, group.note);
      return switches_off(pair.value) ? ignore(key) : refuse(pair, group.note);
    }
  }
  if (!left_out(pair.key)) pair.place.fail(unknown_name("setting", pair.key, known));
}

}  // namespace launchsim::slurm

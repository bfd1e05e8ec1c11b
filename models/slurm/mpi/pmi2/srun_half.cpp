#include <map>
#include <set>

#include <fmt/core.h>

#include "models/core/overloaded.h"
#include "models/core/text.h"
#include "models/pmi/mapping.h"
#include "models/slurm/mpi/dialer.h"
#include "models/slurm/mpi/pmi2/fence_point.h"
#include "models/slurm/mpi/quirks.h"

namespace launchsim::slurm::pmi2 {
namespace {

constexpr std::uint32_t default_ring_width = 16;
constexpr Duration spawn_poll = 50ms;
constexpr Duration child_poll = 1s;
constexpr Duration default_child_wait = 60s;

// What a spawned srun finds in its environment.
struct Spawner {
  std::uint32_t number;
  Address address;
  std::shared_ptr<const pmi::Job> job;
  pmi::Entries preputs;
};

std::uint32_t width_from(const Environment& environment, std::string_view name, std::uint32_t otherwise) {
  const auto width = number_in(environment, name).value_or(0);
  return width >= 2 ? width : otherwise;
}

pmi::ServerQuirks server_quirks(const Quirks& quirks) {
  return {.read_is_command = quirks.has(mpi_quirk::read_is_command),
          .no_kvs_commands = quirks.has(mpi_quirk::no_kvs_commands),
          .no_job_connect = quirks.has(mpi_quirk::no_job_connect),
          .semicolon_cuts_value = quirks.has(mpi_quirk::semicolon_cuts_value),
          .thrid_not_echoed = quirks.has(mpi_quirk::thrid_not_echoed),
          .lengths_unchecked = quirks.has(mpi_quirk::lengths_unchecked),
          .netinfo_for_later_keys = quirks.has(mpi_quirk::netinfo_for_later_keys),
          .partial_frame_stalls_node = quirks.has(mpi_quirk::partial_frame_stalls_node)};
}

class SrunHalf final : public SrunMpi, private SocketHandler {
 public:
  SrunHalf(MpiHost& host, MpiChoice choice, std::optional<Spawner> spawner)
      : host_(host), os_(host.context()), choice_(std::move(choice)), spawner_(std::move(spawner)), dialer_(os_) {}

  StepdMpiFactory prepare(const MpiStep& step, TaskGroup& tasks) override {
    tasks.environment.insert(choice_.environment.begin(), choice_.environment.end());
    const Environment& environment = tasks.environment;
    step_ = std::make_shared<Step>(Step{make_job(step, environment),
                                        {os_.host(), os_.listen(Port::any, *this).value_or(Port::any)},
                                        os_.self().id,
                                        width_from(environment, "SLURM_PMI2_TREE_WIDTH", step.tree_width),
                                        width_from(environment, "SLURM_PMIX_RING_WIDTH", default_ring_width),
                                        choice_.costs.pmi_entry});
    fence_ = std::make_unique<FencePoint>(*step_, 0);
    child_wait_ = step.max_wait > 0s ? step.max_wait : default_child_wait;
    tasks.pmi = PmiFlavour::pmi2;
    tasks.job_id = step_->job->id;
    tasks.spawned = spawner_.has_value();
    return [shared = step_](MpiHost& host, std::uint32_t node) { return make_stepd_half(host, shared, node); };
  }

  void tasks_started() override {
    if (!spawner_) return;
    reporting_ = true;
    const Message result = tree_message(SpawnResult{spawner_->number, step_->job->id});
    os_.after(spawn_poll, "report the spawn", [this, result, parent = spawner_->address] {
      dialer_.post(parent, result, [this](const Message& /*written*/) { reporting_ = false; });
    });
  }

  void on_child_exit(ProcessId child, WaitStatus /*status*/) override { children_.erase(child); }

  void finish(const Callback& done) override {
    if (children_.empty() && !reporting_) return done();
    if (child_wait_ <= 0s) {
      os_.note("srun has waited long enough for the steps that its ranks spawned, and sends their sruns SIGTERM");
      for (const ProcessId child : children_) os_.signal(child, Signal::term);
      return done();
    }
    const Duration poll = children_.empty() ? spawn_poll : child_poll;
    child_wait_ -= poll;
    os_.after(poll, "wait for spawned steps", [this, done] { finish(done); });
  }

  std::vector<Wait> waits() const override {
    std::vector<Wait> all;
    if (auto wait = fence_ ? fence_->wait(step_->layout()) : std::nullopt) all.push_back(*wait);
    if (!spawning_nodes_.empty()) all.push_back({"a spawned step to start", {children_.begin(), children_.end()}});
    return all;
  }

 private:
  std::shared_ptr<pmi::Job> make_job(const MpiStep& step, const Environment& environment) const {
    auto job = std::make_shared<pmi::Job>();
    job->id = job->space_name = fmt::format("{}.{}", step.job, step.step);
    job->layout = step.tasks->layout;
    job->mapping =
        pmi::process_mapping(*job->layout, step.cyclic ? pmi::MappingStyle::rank_by_rank : pmi::MappingStyle::blocks);
    job->reserved_ports = variable(environment, "SLURM_STEP_RESV_PORTS");
    job->verbose = number_in<int>(environment, "PMI_DEBUG").value_or(0) != 0;
    job->quirks = server_quirks(choice_.quirks);
    job->request_cost = choice_.costs.pmi_request;

    const auto first_entries = std::make_shared<pmi::Batch>();
    if (spawner_) {
      job->id = fmt::format("{}-{}", spawner_->job->id, spawner_->number);
      job->spawner_id = spawner_->job->id;
      job->family = spawner_->job->family;
      for (const auto& [key, value] : spawner_->preputs) first_entries->add(key, value);
    }
    first_entries->add(pmi::mapping_key, job->mapping);
    job->keys.commit({first_entries});
    job->family->emplace(job->id, job);
    return job;
  }

  void on_message(Socket socket, const Message& message) override {
    const auto* tree = message_as<TreeMessage>(message);
    if (tree == nullptr) return;
    std::visit(Overloaded{
                   [&](const FenceUp& up) { gather(up); },
                   [&](const pmi::NameRequest& request) { serve_name(socket, request, message); },
                   [&](const SpawnCall& call) { os_.send(socket, tree_message(SpawnAccepted{spawn(call)})); },
                   [&](const SpawnResult& result) {
                     if (const auto node = spawning_nodes_.extract(result.number)) {
                       host_.forward_data({step_->layout().hosts()[node.mapped()]}, message,
                                          [](const auto& /*missed*/) {});
                     }
                   },
                   [](const auto& /*for_a_stepd*/) {},
               },
               tree->body);
  }

  void gather(const FenceUp& up) {
    fence_->add_child(up);
    if (!fence_->whole()) return;
    const std::uint32_t sequence = fence_->sequence();
    const Gathered all = fence_->take();
    const Message down =
        tree_message(FenceDown{sequence, step_->job->keys.commit(all.batches), all.entries, all.bytes});
    forward_with_retries(host_, tree_backoff, step_->layout().hosts(), down, [this](bool succeeded) {
      if (succeeded) return;
      os_.note("the pmi2 plugin kills the step: the fence's result could not be sent to every node");
      host_.print_error("srun: error: mpi/pmi2: the fence's result could not be sent to every node");
      host_.kill_step();
    });
  }

  // The first srun of a family keeps the table.
  void serve_name(Socket socket, const pmi::NameRequest& request, const Message& message) {
    if (spawner_) {
      return dialer_.ask(spawner_->address, message, [this, socket](const Message& reply) {
        os_.send(socket, reply ? reply : tree_message(NameReply{false}));
      });
    }
    NameReply reply{true};
    if (request.command == pmi::Command::publish) {
      names_[request.service] = request.port;
    } else if (request.command == pmi::Command::unpublish) {
      names_.erase(request.service);
    } else {
      const auto found = names_.find(request.service);
      reply = found != names_.end() ? NameReply{true, found->second} : NameReply{false};
    }
    os_.send(socket, tree_message(reply));
  }

  std::uint32_t spawn(const SpawnCall& call) {
    const Spawner spawner{++spawns_, step_->srun, step_->job, call.request.preputs};
    const ProcessId child = host_.start_srun(call.request.commands, [choice = choice_, spawner](MpiHost& host) {
      return std::make_unique<SrunHalf>(host, choice, spawner);
    });
    if (child == ProcessId::none) return 0;
    children_.insert(child);
    spawning_nodes_[spawner.number] = call.node;
    return spawner.number;
  }

  MpiHost& host_;
  Context& os_;
  MpiChoice choice_;
  std::optional<Spawner> spawner_;
  Dialer dialer_;
  std::shared_ptr<const Step> step_;
  std::unique_ptr<FencePoint> fence_;
  std::map<std::string, std::string> names_;
  std::uint32_t spawns_ = 0;
  std::map<std::uint32_t, std::uint32_t> spawning_nodes_;  // by spawn number
  std::set<ProcessId> children_;
  Duration child_wait_{};
  bool reporting_ = false;
};

}  // namespace

std::unique_ptr<SrunMpi> make_srun_half(MpiHost& host, const MpiChoice& choice) {
  return std::make_unique<SrunHalf>(host, choice, std::nullopt);
}

}  // namespace launchsim::slurm::pmi2

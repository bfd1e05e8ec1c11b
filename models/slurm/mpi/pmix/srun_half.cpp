#include <fmt/core.h>

#include "models/slurm/mpi/pmix/plugin.h"
#include "models/slurm/mpi/quirks.h"

namespace launchsim::slurm::pmixp {
namespace {

// srun's only part is the abort agent.
class SrunHalf final : public SrunMpi, private SocketHandler {
 public:
  SrunHalf(MpiHost& host, MpiChoice choice) : host_(host), os_(host.context()), choice_(std::move(choice)) {}

  StepdMpiFactory prepare(const MpiStep& step, TaskGroup& tasks) override {
    tasks.environment.insert(choice_.environment.begin(), choice_.environment.end());
    tasks.pmi = PmiFlavour::pmix;
    tasks.job_id = fmt::format("slurm.pmix.{}.{}", step.job, step.step);
    Settings settings = read_settings(choice_.mpi_conf, tasks.environment);
    if (!settings.direct) {
      if (settings.algorithm != nullptr && settings.algorithm->name != "tree") {
        host_.print_error(
            fmt::format("srun: error: mpi/pmix: the {} fence needs direct connections, so the tree is used",
                        settings.algorithm->name));
      }
      settings.algorithm = fence::find_algorithm("tree");
    }
    const auto shared = std::make_shared<const Step>(
        Step{settings,
             std::make_shared<pmix::Namespace>(tasks.job_id, tasks.layout),
             {os_.host(), os_.listen(Port::any, *this).value_or(Port::any)},
             step.tree_width,
             choice_.quirks.has(mpi_quirk::tree_does_not_synchronise),
             settings.ucx && settings.direct ? choice_.costs.pmix_ucx_message : choice_.costs.pmix_tcp_message});
    return [shared](MpiHost& host, std::uint32_t node) { return make_stepd_half(host, shared, node); };
  }

  std::optional<int> exit_code() const override { return status_ > 0 ? std::optional(status_) : std::nullopt; }

 private:
  void on_message(Socket socket, const Message& message) override {
    const auto* abort = message_as<AbortStatus>(message);
    if (abort == nullptr) return;
    if (status_ == 0) status_ = abort->status;
    os_.send(socket, message);
  }

  MpiHost& host_;
  Context& os_;
  MpiChoice choice_;
  int status_ = 0;
};

}  // namespace

std::unique_ptr<SrunMpi> make_srun_half(MpiHost& host, const MpiChoice& choice) {
  return std::make_unique<SrunHalf>(host, choice);
}

}  // namespace launchsim::slurm::pmixp

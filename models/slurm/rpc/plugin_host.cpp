#include "models/slurm/rpc/plugin_host.h"

#include "models/slurm/rpc/tree.h"

namespace launchsim::slurm {

void PluginHost::forward_data(std::vector<HostId> to, Message data, Undelivered done) {
  send_by_tree(caller, HostRun::of(std::move(to)), pack(msg::ForwardData{step, std::move(data)}), 0s,
               [done = std::move(done)](const std::vector<NodeResult>& results) {
                 std::vector<HostId> missed;
                 for (const NodeResult& result : results) {
                   if (result.error != Error::none) missed.push_back(result.host);
                 }
                 if (done) done(std::move(missed));
               });
}

void PluginHost::kill_step() { controller.call(msg::CancelStep{step}); }

}  // namespace launchsim::slurm

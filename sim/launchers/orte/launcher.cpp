#include "sim/launchers/orte/launcher.h"

#include <algorithm>
#include <deque>

#include <fmt/core.h>

#include "models/orte/daemon/ssh.h"
#include "models/orte/mpirun/mpirun.h"
#include "models/orte/quirks.h"
#include "sim/formats/files.h"
#include "sim/launchers/orte/invocation.h"
#include "sim/launchers/orte/report.h"

namespace launchsim::orte {
namespace {

class OpenMpi final : public Launcher {
 public:
  Vocabulary vocabulary() override {
    Vocabulary vocabulary{
        .sections = {{"openmpi", "Open MPI's installation.", section_form()}},
        .commands = {"mpirun", "mpiexec", "orterun", "ompi-checkpoint", "ompi-restart"},
        .daemons = {"orted"},
        .messages = message_names(),
        .lifecycles = {&job_states().table(), &proc_states().table(), &app_states().table(), &node_states().table()},
        .quirks = {quirk::all.begin(), quirk::all.end()},
    };
    vocabulary.add_costs(cost_fields(), installation_.costs);
    return vocabulary;
  }

  void configure(Hosts& hosts, Catalog& /*catalog*/) override {
    if (file_.place.line != 0) {
      file_.place.blame([&] { read_mca_lines(installation_.parameters, read_lines(file_.place.resolve(file_.text))); });
    }
    read_mca_lines(installation_.parameters, lines_);
    for (const WrittenState& written : written_states_) {
      installation_.states.push_back(
          {written.hosts.place.blame([&] { return hosts.expand(written.hosts.text); }), written.state, written.at});
    }
    std::ranges::stable_sort(installation_.states, {}, &StateSetting::at);
  }

  Command parse(const CommandLine& line, Catalog& catalog) override {
    if (line.argv[0] == "ompi-checkpoint") return parse_checkpoint(line);
    if (line.argv[0] == "ompi-restart") return parse_restart(line, catalog);
    const Invocation& invocation = invocations_.emplace_back(line, installation_, catalog);
    return {"mpirun", [this, &invocation, &catalog](Context& os, const Environment& inherited) {
              return start_mpirun(os, catalog, {&invocation, ++families_}, inherited);
            }};
  }

  void install(World& world, Catalog& catalog) override {
    for (std::size_t host = 0; host < catalog.hosts().cluster().hosts.size(); ++host) {
      const auto id = static_cast<HostId>(host);
      if (catalog.hosts()[id].accepts_ssh) world.install_daemon(id, "sshd", make_sshd);
    }
    world.observe(reporter_);
    world.add_patience([this](bool /*disturbed*/) { return patience_; });
  }

  void report(const World& /*world*/, const Catalog& catalog, Json& result) override {
    reporter_.write(catalog, result);
  }

 private:
  struct WrittenState {
    PlacedText hosts;
    NodeState state = NodeState::up;
    Time at{};
  };

  struct Started {
    const Invocation* invocation;
    std::uint32_t family;
    std::uint32_t attempt = 0;
    std::shared_ptr<Account> account = std::make_shared<Account>();
  };

  Form section_form() {
    const auto state_form = [this] {
      using enum NodeState;
      static constexpr NodeState states[] = {up, down, reboot, do_not_use, not_included, added};
      std::vector<std::string_view> names;
      for (const NodeState state : states) names.push_back(node_states().name_of(state));
      WrittenState& written = written_states_.emplace_back();
      return form::object({
          {"hosts", "A host list.", form::text(written.hosts), Need::required},
          {"state", "What mpirun's mapper is to take them for.",
           form::choice("node state", names, [&written](std::size_t i) { written.state = states[i]; }), Need::required},
          {"at", "From when.", form::duration(written.at)},
      });
    };
    return form::object({
        {"file", "An MCA parameter file, such as `openmpi-mca-params.conf`.", form::text(file_)},
        {"lines", "More of its lines, read after it.", form::lines(lines_)},
        {"node_states", "States that nodes have in every mpirun's pool.", form::list(state_form)},
    });
  }

  std::unique_ptr<Machine> start_mpirun(Context& os, const Catalog& catalog, const Started& started,
                                        const Environment& inherited) {
    Request request = started.invocation->request_on(os.host(), inherited);
    request.family = started.family;
    request.attempt = started.attempt;
    const Parameters& parameters = request.parameters;
    const std::int64_t samples = std::max<std::int64_t>(7, std::int64_t{parameters.file_limit} + 3);
    const std::chrono::seconds rate(std::max(parameters.sample_rate, parameters.heartbeat_rate));
    patience_ = std::max<Duration>(patience_, std::min<std::chrono::seconds>(rate * samples, 24h * 365));

    reporter_.add(os.self(), started.account, started.invocation->unrecorded());
    if (os.self().command != CommandId::none)
      started_.insert_or_assign(catalog.command_name(os.self().command), started);
    return std::make_unique<Mpirun>(os, std::move(request), started.account);
  }

  // The real tools take a process id and a snapshot's name. Here both take the name of the mpirun command.
  static std::string named_command(const CommandLine& line, std::size_t options) {
    if (line.argv.size() != options + 2 || line.argv.back().starts_with('-')) {
      throw InputError("usage: ompi-checkpoint [--term] COMMAND, or ompi-restart COMMAND");
    }
    return line.argv.back();
  }

  Command parse_checkpoint(const CommandLine& line) {
    const bool terminate = line.argv.size() > 1 && line.argv[1] == "--term";
    return {"ompi-checkpoint",
            [this, terminate, name = named_command(line, terminate ? 1 : 0)](Context& os, const Environment&) {
              const auto found = started_.find(name);
              return make_checkpoint_tool(
                  os, found == started_.end() ? std::nullopt : found->second.account->checkpoint_service, terminate);
            }};
  }

  Command parse_restart(const CommandLine& line, const Catalog& catalog) {
    return {"mpirun", [this, &catalog, name = named_command(line, 0)](Context& os, const Environment& inherited) {
              const auto found = started_.find(name);
              if (found == started_.end() || found->second.account->checkpoints == 0)
                return make_checkpoint_tool(os, std::nullopt, false);
              const Started& saved = found->second;
              return start_mpirun(os, catalog, {saved.invocation, saved.family, saved.attempt + 1}, inherited);
            }};
  }

  PlacedText file_;
  std::vector<PlacedText> lines_;
  std::deque<WrittenState> written_states_;
  Installation installation_;
  std::deque<Invocation> invocations_;
  std::map<std::string, Started> started_;
  std::uint32_t families_ = 0;
  Reporter reporter_;
  Duration patience_{};
};

}  // namespace

std::unique_ptr<Launcher> make_launcher() { return std::make_unique<OpenMpi>(); }

}  // namespace launchsim::orte

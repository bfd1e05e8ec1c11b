// scancel, squeue, sinfo, sattach and sstat.
#include <fmt/core.h>

#include "models/core/text.h"
#include "models/slurm/commands/operator.h"
#include "models/slurm/commands/step_visitor.h"
#include "sim/launchers/slurm/command_lines.h"
#include "sim/launchers/slurm/job_options.h"

namespace launchsim::slurm {
namespace {

std::optional<StepId> parse_step_id(std::string_view text) {
  const std::size_t dot = text.find('.');
  if (dot == text.npos) return std::nullopt;
  const std::string_view step = text.substr(dot + 1);
  return StepId{parse_count(text.substr(0, dot)), step == "batch" ? StepId::batch : parse_count(step, 0)};
}

void expect_no_words(const std::vector<std::string>& rest) {
  if (!rest.empty()) throw InputError(fmt::format("'{}' is not an option", rest.front()));
}

StepId only_step(const std::vector<std::string>& words) {
  const auto step = words.size() == 1 ? parse_step_id(words.front()) : std::nullopt;
  if (!step) throw InputError("expected one step, such as 1.0");
  return *step;
}

}  // namespace

Command read_scancel(const CommandLine& line, const Installation& site, Catalog& catalog) {
  Signal signal = Signal::kill;
  SignalScope scope = SignalScope::steps;
  OptionReader reader("scancel", catalog);
  reader.add("signal,s=", [&](const std::string& value) {
    const auto named = parse_signal(value);
    if (!named) throw InputError(fmt::format("'{}' is not a signal", value));
    signal = *named;
  });
  reader.add("batch,b", [&](const std::string&) { scope = SignalScope::batch_shell; });
  reader.add("full,f", [&](const std::string&) { scope = SignalScope::batch_and_steps; });
  reader.ignore("ctld hurry,H quiet,Q verbose,v");
  reader.refuse(
      "account,A= interactive,i jobname= me name,n= nodelist,w= partition,p= qos,q= reservation,R= state,t= user,u=");

  std::vector<msg::Body> requests;
  for (const std::string& word : reader.read(arguments_of(line), false)) {
    for (const std::string_view id : split(word, ',')) {
      const auto step = parse_step_id(id);
      requests.push_back(step ? msg::Body(msg::CancelStep{*step, signal})
                              : msg::KillJob{parse_count(id), signal, scope});
    }
  }
  if (requests.empty()) throw InputError("scancel needs a job or a step, such as 1 or 1.0");
  return operator_command(site, "scancel", std::move(requests));
}

Command read_squeue(const CommandLine& line, const Installation& site, Catalog& catalog) {
  bool steps = false;
  std::string job;
  OptionReader reader("squeue", catalog);
  reader.add("jobs,j=", [&](const std::string& value) { job = std::to_string(parse_count(value)); });
  reader.add_flag("steps,s", steps);
  reader.ignore("all,a format,o= Format,O= long,l me noheader,h sort,S= user,u=");
  reader.refuse("iterate,i= name,n= nodelist,w= partition,p= start states,t=");
  expect_no_words(reader.read(arguments_of(line), false));
  return operator_command(site, "squeue", {msg::list(steps ? Table::steps : Table::jobs, false, job)});
}

Command read_sinfo(const CommandLine& line, const Installation& site, Catalog& catalog) {
  bool by_node = false;
  OptionReader reader("sinfo", catalog);
  reader.add_flag("Node,N", by_node);
  reader.ignore("all,a exact,e format,o= Format,O= long,l noheader,h sort,S= summarize,s");
  reader.refuse("dead,d iterate,i= list-reasons,R nodes,n= partition,p= responding,r states,t=");
  expect_no_words(reader.read(arguments_of(line), false));
  return operator_command(site, "sinfo",
                          {msg::list(Table::partitions, false, {}), msg::list(Table::nodes, by_node, {})});
}

Command read_sattach(const CommandLine& line, const Installation& site, Catalog& catalog) {
  bool label = false;
  OptionReader reader("sattach", catalog);
  reader.add_flag("label,l", label);
  reader.ignore("pty quiet,Q verbose,v");
  reader.refuse("error-filter= input-filter= layout output-filter=");
  const StepId step = only_step(reader.read(arguments_of(line), false));
  return sattach_command(site, step, label);
}

Command read_sstat(const CommandLine& line, const Installation& site, Catalog& catalog) {
  std::vector<std::string> steps;
  OptionReader reader("sstat", catalog);
  reader.add("jobs,j=", [&](const std::string& value) { steps.push_back(value); });
  reader.ignore("format,o= noheader,n parsable,p parsable2,P");
  for (std::string& word : reader.read(arguments_of(line), false)) steps.push_back(std::move(word));
  return sstat_command(site, only_step(steps));
}

}  // namespace launchsim::slurm

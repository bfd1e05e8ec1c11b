// The name and fields of each kind of event, listed once for the digest and the trace.
#pragma once

#include "models/core/event.h"
#include "models/core/layout.h"
#include "models/core/overloaded.h"

namespace launchsim {

// Calls `sink.kind(name)`, and then `sink.text`, `sink.number`, `sink.flag` or `sink.host` for each field.
template <class Sink>
void list_fields(const Fact& fact, Sink& sink) {
  std::visit(Overloaded{
                 [&](fact::Started) { sink.kind("start"); },
                 [&](const fact::Exited& exited) {
                   sink.kind("exit");
                   sink.number("code", exited.status.code());
                   sink.number("signal", exited.status.signal_number());
                   sink.flag("lost_with_host", exited.lost_with_host);
                 },
                 [&](const fact::Signalled& signalled) {
                   sink.kind("signal");
                   sink.number("signal", static_cast<int>(signalled.signal));
                 },
                 [&](const fact::Sent& sent) {
                   sink.kind("send");
                   sink.text("message", sent.message);
                   sink.host("to", sent.to);
                   sink.number("bytes", sent.size);
                 },
                 [&](const fact::Received& received) {
                   sink.kind("receive");
                   sink.text("message", received.message);
                   sink.host("from", received.from);
                 },
                 [&](const fact::Read& read) {
                   sink.kind("read");
                   sink.number("from_pid", index_of(read.from));
                   sink.text("data", read.bytes);
                 },
                 [&](const fact::Disconnected& disconnected) {
                   sink.kind("disconnect");
                   sink.host("peer", disconnected.peer);
                   sink.text("error", name_of(disconnected.error));
                 },
                 [&](const fact::TimerFired& fired) {
                   sink.kind("timer");
                   sink.text("timer", fired.timer);
                 },
                 [&](const fact::FaultFired& fired) {
                   sink.kind("fault");
                   sink.text("fault", fired.fault);
                   sink.text("fault_kind", fired.kind);
                 },
                 [&](const fact::Transition& transition) {
                   sink.kind("transition");
                   sink.text("lifecycle", transition.lifecycle);
                   sink.text("subject", transition.subject);
                   sink.text("from", transition.from);
                   sink.text("on", transition.cause);
                   sink.text("to", transition.to);
                 },
                 [&](const fact::Marked& marked) {
                   sink.kind("mark");
                   sink.text("mark", marked.mark);
                 },
                 [&](fact::FenceEntered) { sink.kind("fence"); },
                 [&](const fact::Aborted& aborted) {
                   sink.kind("abort");
                   sink.number("code", aborted.code);
                 },
                 [&](const fact::Printed& printed) {
                   sink.kind("print");
                   sink.text("line", printed.line);
                   sink.text("file", printed.file);
                 },
                 [&](const fact::Placed& placed) {
                   sink.kind("place");
                   sink.number("nodes", placed.layout->node_count());
                   sink.number("ranks", placed.layout->rank_count());
                 },
                 [&](const fact::PhaseReached& reached) {
                   sink.kind("phase");
                   sink.text("phase", name_of(reached.phase));
                 },
                 [&](const fact::Noted& noted) {
                   sink.kind("note");
                   sink.text("text", noted.text);
                 },
                 [&](const fact::Found& found) {
                   sink.kind("finding");
                   sink.text("finding", found.kind);
                   sink.text("text", found.text);
                 },
                 [&](const fact::ExitCodeChosen& chosen) {
                   sink.kind("exit_rule");
                   sink.text("rule", chosen.rule);
                 },
                 [&](const fact::Measured& measured) {
                   sink.kind("measurement");
                   sink.text("table", measured.table);
                   sink.number("bytes", static_cast<std::int64_t>(measured.size));
                   sink.number("mean_ns", measured.mean.count());
                 },
                 [&](const fact::CpusHeld& held) {
                   sink.kind("cpus_held");
                   sink.host("node", held.host);
                   sink.number("job", held.job);
                   sink.number("change", held.change);
                 },
                 [&](const fact::TaskLaunched& task) {
                   sink.kind("task_launch");
                   sink.number("job", task.job);
                   sink.number("attempt", task.attempt);
                   sink.number("step", task.step);
                   sink.number("task", task.rank);
                 },
                 [&](const fact::JobEnded& ended) {
                   sink.kind("job_end");
                   sink.number("job", ended.job);
                   sink.number("attempt", ended.attempt);
                 },
                 [&](const fact::Checkpointed& saved) {
                   sink.kind("checkpoint");
                   sink.number("work_ns", saved.work.count());
                   sink.number("took_ns", saved.took.count());
                 },
                 [&](fact::RecordsReloaded) { sink.kind("reload"); },
             },
             fact);
}

}  // namespace launchsim

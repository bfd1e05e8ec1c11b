// The page of one run.
"use strict";

function addVerdict() {
  const [command] = data.commands;
  const [outcome, ...reason] = command?.words.split(": ") ?? [];
  const headline = command ? `${command.name}: ${outcome}` : `The run stopped at ${seconds(data.ended_s)}`;
  document.title = `${headline} - launchsim`;
  const header = main.append("header");
  header.append("h1").text(headline);
  if (reason.length) header.append("p").append("strong").text(`Why: ${reason.join(": ")}.`);
  if (data.description) header.append("p").text(data.description);
  for (const each of data.commands) {
    const line = header.append("p");
    line.append("code").text(`$ ${each.run}`);
    if (each !== command) line.append("span").text(` (${each.name}): ${each.words}`);
  }
  const left = data.command_count - data.commands.length;
  if (left) addNote(header, `${counted(left, "more command")} did not fit; see --json.`);
  header.append("p").attr("id", "verdict").attr("class", data.passed ? "good" : "bad")
    .text(data.passed ? "Passed: no expectation failed, and every fault fired." : "Failed:");
  header.append("ul").attr("class", "bad").selectAll("li").data(data.failures).join("li").text(failure => failure);
}

addVerdict();
if (data.findings.length) {
  addTable(addSection("findings", "Findings"), data.findings,
    {Kind: finding => finding.kind, "What went wrong": finding => finding.text});
}
addWaits();
addTimeline();
addTable(addSection("milestones", "Milestones", "A click shows the causes."), data.milestones,
  {At: entry => seconds(entry.at_s), What: entry => entry.text}).call(selectable, entry => entry.id)
  .classed("bad", entry => entry.kind === "fault");
addPhases();
addSequence();
addSection("account", "Account").append("pre").text(data.account);
addNote(main, `launchsim ${data.version}`);

// The panel that shows what led to a selected event.
"use strict";

// Where the direct cause is not in the page, the chain goes on from the milestone that it descends from.
function chainOf(id) {
  const chain = [];
  for (let event = data.events[id]; event; event = data.events[event.cause] || data.events[event.origin]) {
    chain.push(event);
    if (event.cause && !data.events[event.cause]) chain.push({text: "… causes that are left out; see --trace"});
  }
  return chain;
}

function showCauses(id) {
  d3.select("#causes").remove();
  const panel = main.append("aside").attr("id", "causes");
  panel.append("h3").text("Chain of causes, latest first").append("button").text("Close")
    .on("click", () => panel.remove());
  if (!data.events[id]) return addNote(panel, `Event ${id} is left out of this page; see --trace.`);
  addTable(panel, chainOf(id), {At: event => event.at === undefined ? "" : seconds(event.at), Event: event => event.text});
}

function selectable(selection, idOf) {
  selection.classed("event", true).on("click", datum => showCauses(idOf(datum)));
}

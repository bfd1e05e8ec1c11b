// The panel that shows what led to a selected event.
"use strict";

// `link` is "cause", or "origin", which goes by milestones and also leads from a silence to the fault behind it.
function chainOf(id, link) {
  const chain = [];
  for (; id && data.events[id]; id = data.events[id][link]) chain.push(data.events[id]);
  return id ? [...chain, {text: "Earlier events are left out of this page; see --trace."}] : chain;
}

function showCauses(id) {
  d3.select("#causes").remove();
  const panel = main.append("aside").attr("id", "causes");
  panel.append("h3").text("Chain of causes, latest first").append("button").text("Close")
    .on("click", () => panel.remove());
  const at = event => event.at === undefined ? "" : seconds(event.at);
  addTable(panel, chainOf(id, "origin"), {At: at, "In brief": event => event.text});
  addTable(panel, chainOf(id, "cause"), {At: at, "Step by step": event => event.text});
}

function selectable(selection, idOf) {
  selection.classed("event", true).on("click", datum => showCauses(idOf(datum)));
}

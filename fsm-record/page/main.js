// Joins the panels to the player, and the player to the keys.

import { addressView } from "./address.js";
import { controlsView, failureView } from "./controls.js";
import { diagramView } from "./diagram.js";
import { byId, darkTheme } from "./dom.js";
import { inspectorView } from "./inspector.js";
import { Player } from "./player.js";
import { readRecordings } from "./recording.js";
import { Search } from "./search.js";
import { sourceView } from "./source.js";
import { enableSplitters } from "./splitters.js";
import { Timeline } from "./timeline.js";
import { worldView } from "./world.js";

/** The keys that a control keeps for itself while it has the focus. */
const OWN_KEYS = Object.entries({
  "select, input:not([type=range])": /./,
  "button, summary": /^ $/,
  "input, hr": /^(Arrow.*|Home|End)$/,
  ".view[tabindex]": /^(Arrow.*|Home|End| )$/,
  "#diagram": /^[+=-]$/,
});

/**
 * @param {Player} player
 * @param {Timeline} timeline
 * @param {Search} search
 * @param {KeyboardEvent} event
 */
function onKey(player, timeline, search, event) {
  const { key, target, ctrlKey, metaKey, altKey } = event;
  if (!(target instanceof HTMLElement)) return;
  if (key === "Escape") {
    // A browser would empty the search field.
    event.preventDefault();
    return target.blur();
  }
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    " ": () => player.togglePlaying(),
    ArrowLeft: () => player.seek(player.frame - stride),
    ArrowRight: () => player.seek(player.frame + stride),
    ArrowUp: () => player.pickNeighbour(-1),
    ArrowDown: () => player.pickNeighbour(1),
    Home: () => player.seek(0),
    End: () => player.seek(player.recording.lastFrame),
    "[": () => player.seekChange(-1),
    "]": () => player.seekChange(1),
    "/": () => search.field.focus(),
    n: () => search.jump(1),
    N: () => search.jump(-1),
    "+": () => timeline.zoom(2),
    "=": () => timeline.zoom(2),
    "-": () => timeline.zoom(0.5),
  };
  // Many keyboards need Alt or AltGr for a bracket.
  const isShortcut = metaKey || ((ctrlKey || altKey) && !"[]".includes(key));
  const isOwn = OWN_KEYS.some(([selector, keys]) => target.matches(selector) && keys.test(key));
  const action = actions[key];
  if (!action || isShortcut || isOwn) return;
  event.preventDefault();
  action();
}

function start() {
  const player = new Player(readRecordings(byId("recording", HTMLScriptElement).text));
  // Those that can change the size of a panel come before those that scroll one.
  const views = [addressView, controlsView, failureView, worldView, diagramView, sourceView];
  for (const view of [...views, inspectorView]) view(player);
  const search = new Search(player);
  const timeline = new Timeline(player, search);
  player.views.push(() => timeline.draw());
  enableSplitters();
  document.onkeydown = (event) => onKey(player, timeline, search, event);
  darkTheme.onchange = () => player.redraw();
  player.redraw();
}

start();

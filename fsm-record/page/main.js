// Joins the panels to the player, and the player to the buttons and keys.

import { diagramView } from "./diagram.js";
import { byId, darkTheme } from "./dom.js";
import { inspectorView } from "./inspector.js";
import { Player } from "./player.js";
import { Recording } from "./recording.js";
import { Timeline } from "./timeline.js";
import { worldView } from "./world.js";

/** @param {Player} player */
function controlsView(player) {
  const { times, saved } = player.recording;
  const [play, clock] = [byId("play", HTMLButtonElement), byId("clock", HTMLElement)];
  const [scrubber, speed] = [byId("scrubber", HTMLInputElement), byId("speed", HTMLSelectElement)];
  document.title = byId("title", HTMLElement).textContent = saved.title || "Replay";
  scrubber.max = String(player.lastFrame);
  scrubber.oninput = () => player.seek(scrubber.valueAsNumber);
  speed.onchange = () => (player.speed = Number(speed.value));
  play.onclick = () => player.togglePlaying();
  byId("back", HTMLButtonElement).onclick = () => player.seek(player.frame - 1);
  byId("forward", HTMLButtonElement).onclick = () => player.seek(player.frame + 1);
  byId("earlier", HTMLButtonElement).onclick = () => player.seekChange(-1);
  byId("later", HTMLButtonElement).onclick = () => player.seekChange(1);

  const reading = (/** @type {number} */ frame) =>
    times.length > 0
      ? `frame ${saved.firstFrame + frame} · ${times[frame].toFixed(3)}s`
      : "no frames";
  return () => {
    scrubber.value = String(player.frame);
    play.ariaPressed = String(player.isPlaying);
    // A steady width keeps the scrubber from moving under the pointer.
    clock.textContent = reading(player.frame).padStart(reading(player.lastFrame).length);
  };
}

/**
 * @param {Player} player
 * @param {Timeline} timeline
 * @param {KeyboardEvent} event
 */
function onKey(player, timeline, event) {
  const stride = event.shiftKey ? 10 : 1;
  /** @type {Record<string, (() => void) | undefined>} */
  const actions = {
    " ": () => player.togglePlaying(),
    ArrowLeft: () => player.seek(player.frame - stride),
    ArrowRight: () => player.seek(player.frame + stride),
    ArrowUp: () => player.pickNeighbour(-1),
    ArrowDown: () => player.pickNeighbour(1),
    Home: () => player.seek(0),
    End: () => player.seek(player.lastFrame),
    "[": () => player.seekChange(-1),
    "]": () => player.seekChange(1),
    "+": () => timeline.zoom(2, player.frame),
    "=": () => timeline.zoom(2, player.frame),
    "-": () => timeline.zoom(0.5, player.frame),
  };
  // Many keyboards need Alt or AltGr for a bracket.
  const isShortcut = (event.ctrlKey || event.metaKey || event.altKey) && !"[]".includes(event.key);
  const isForList = event.target instanceof HTMLSelectElement && /^( |Arrow[UD])/.test(event.key);
  const action = actions[event.key];
  if (!action || isShortcut || isForList) return;
  event.preventDefault();
  action();
}

function start() {
  const player = new Player(new Recording(JSON.parse(byId("recording", HTMLScriptElement).text)));
  const timeline = new Timeline(player);
  const views = [worldView, diagramView, inspectorView, controlsView].map((view) => view(player));
  player.views.push(...views, () => timeline.draw());
  document.onkeydown = (event) => onKey(player, timeline, event);
  darkTheme.onchange = () => player.redraw();
  player.redraw();
}

start();

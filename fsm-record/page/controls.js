// The bar of controls, and the report of a failure below it.

import { byId, element, setText, withCode } from "./dom.js";
import { showValue } from "./records.js";

/** @param {import("./player.js").Player} player */
export function controlsView(player) {
  const [play, clock] = [byId("play", HTMLButtonElement), byId("clock", HTMLElement)];
  const [scrubber, field] = [byId("scrubber", HTMLInputElement), byId("frame", HTMLInputElement)];
  const [picker, speed] = [byId("agent", HTMLSelectElement), byId("speed", HTMLSelectElement)];
  for (const { name, recording } of player.agents) {
    picker.add(new Option(recording.head.mark ? `FAILED: ${name}` : name));
  }
  picker.onchange = () => player.pick(player.agents[picker.selectedIndex]);
  scrubber.oninput = () => player.seek(scrubber.valueAsNumber);
  speed.onchange = () => (player.speed = Number(speed.value));
  play.onclick = () => player.togglePlaying();
  byId("back", HTMLButtonElement).onclick = () => player.seek(player.frame - 1);
  byId("forward", HTMLButtonElement).onclick = () => player.seek(player.frame + 1);
  byId("earlier", HTMLButtonElement).onclick = () => player.seekChange(-1);
  byId("later", HTMLButtonElement).onclick = () => player.seekChange(1);

  const showFrame = () => (field.value = String(player.recording.head.firstFrame + player.frame));
  field.onfocus = () => {
    player.seek(player.frame);
    field.select();
  };
  field.onchange = () => {
    const typed = field.valueAsNumber - player.recording.head.firstFrame;
    player.seek(Number.isNaN(typed) ? player.frame : typed);
    showFrame();
  };

  /** @type {import("./recording.js").Agent | undefined | null} */
  let shownAgent = null;
  player.onMove(() => {
    const { agent, frame, recording } = player;
    const { times, head, lastFrame } = recording;
    const reading = (/** @type {number} */ at) =>
      at in times ? `${times[at].toFixed(3)}s` : "no frames";
    if (agent !== shownAgent) {
      document.title = byId("title", HTMLElement).textContent = head.title || "Replay";
      picker.selectedIndex = agent ? player.agents.indexOf(agent) : -1;
      scrubber.max = String(lastFrame);
      Object.assign(field, { min: head.firstFrame, max: head.firstFrame + lastFrame });
      // Steady widths keep the scrubber from moving under the pointer.
      field.style.width = `calc(${Math.max(3, field.max.length)}ch + 20px)`;
      clock.style.width = `${reading(lastFrame).length}ch`;
    }
    shownAgent = agent;
    scrubber.value = String(frame);
    setText(clock, reading(frame));
    showFrame();
  });
  player.views.push(() => (play.ariaPressed = String(player.isPlaying)));
}

/** @param {import("./player.js").Player} player */
export function failureView(player) {
  const [panel, button] = [byId("failure", HTMLElement), byId("to-failure", HTMLButtonElement)];
  button.onclick = () => player.seek(player.recording.markedFrame ?? 0);
  /** @type {import("./recording.js").Mark | undefined} */
  let shown;
  player.onMove(() => {
    const { head, markedFrame } = player.recording;
    const { mark } = head;
    panel.hidden = !mark;
    button.hidden = player.frame === markedFrame;
    if (!mark || mark === shown) return;
    shown = mark;
    const [before, wrong, after] = mark.source;
    const heading = `Failed at ${showValue(mark.time / head.unitsPerSecond)}: ${mark.title}`;
    byId("failure-title", HTMLElement).replaceChildren(...withCode(heading));
    setText(byId("failure-place", HTMLElement), mark.place);
    byId("failure-text", HTMLElement).replaceChildren(
      element("pre", "", before.trimStart(), element("mark", "", wrong), after),
      ...mark.notes.map((note) => element("p", "", ...withCode(note))),
    );
  });
}

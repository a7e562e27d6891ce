// Keeps the agent and the frame in the address, as in `#agent=guard+2&frame=251`.

/** In milliseconds. Browsers refuse to change the address much more often. */
const ADDRESS_PAUSE = 350;

/** @param {import("./player.js").Player} player */
export function addressView(player) {
  const named = (/** @type {string | null} */ name) =>
    player.agents.filter((it) => it.name === name);

  function read() {
    const fields = new URLSearchParams(location.hash.slice(1));
    const agent = named(fields.get("agent"))[Number(fields.get("nth") ?? 1) - 1];
    // The page may have been written anew, and then the frame belongs to an agent that is gone.
    if (fields.has("agent") && !agent) return history.replaceState(null, "", "#");
    player.pick(agent);
    const frame = Number.parseInt(fields.get("frame") ?? "");
    if (!Number.isNaN(frame)) player.seek(frame - player.recording.head.firstFrame);
  }

  function address() {
    const { agent, frame, recording } = player;
    const fields = new URLSearchParams(agent && { agent: agent.name });
    const nth = agent ? named(agent.name).indexOf(agent) + 1 : 1;
    if (nth > 1) fields.set("nth", String(nth));
    fields.set("frame", String(recording.head.firstFrame + frame));
    return `#${fields}`;
  }

  // The address stays bare until the first move, so that a new failure opens after a reload.
  let written = "";
  let isPausing = false;
  function write() {
    if (isPausing || player.isPlaying || address() === written) return;
    history.replaceState(null, "", (written = address()));
    isPausing = true;
    setTimeout(() => {
      isPausing = false;
      write();
    }, ADDRESS_PAUSE);
  }

  read();
  written = address();
  addEventListener("hashchange", read);
  player.views.push(write);
}

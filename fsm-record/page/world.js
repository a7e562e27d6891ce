// The shapes that the game drew.

import { byId, clamp, freshPen, narrowWindow, shapeColor, stateColor, theme } from "./dom.js";
import { watchDrags, watchSize } from "./dom.js";
import { spanAt } from "./recording.js";

/**
 * @typedef {import("./records.js").Shape} Shape
 * @typedef {import("./recording.js").Agent} Agent
 * @typedef {{ agent: Agent, x: number, y: number, radius: number, caption: string }} Marker
 */

const MARGIN = 18;
/** In pixels: how near a click must be to an agent, and how far it may slip. */
const REACH = 14;
const SLIP = 4;
/** With more agents than this, only the picked one has its name beside it. */
const MOST_NAMED = 12;

class World {
  canvas = byId("world", HTMLCanvasElement);
  /** The place at the canvas's middle, and the zoom over what would fit all. */
  camera = { x: 0, y: 0, zoom: 1 };
  /** @type {Marker[]} */
  markers = [];

  /**
   * @param {import("./player.js").Player} player
   * @param {number[]} bounds
   */
  constructor(player, bounds) {
    this.player = player;
    this.bounds = bounds;
    this.ySign = player.recording.head.isYDown ? 1 : -1;
    this.size = watchSize(this.canvas, () => player.redraw());
    this.fit();
    this.listen();
  }

  fit() {
    const [left, low, right, high] = this.bounds;
    this.camera = { x: (left + right) / 2, y: (low + high) / 2, zoom: 1 };
    this.player.redraw();
  }

  /** Pixels for each of the game's units. */
  get scale() {
    const [left, low, right, high] = this.bounds;
    const [width, height] = [this.size.width, this.size.height].map((it) =>
      Math.max(1, it - 2 * MARGIN),
    );
    return this.camera.zoom / (Math.max((right - left) / width, (high - low) / height) || 0.05);
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  pan(right, down) {
    this.camera.x += right / this.scale;
    this.camera.y += (down * this.ySign) / this.scale;
    this.player.redraw();
  }

  listen() {
    const { canvas } = this;
    let travel = 0;
    byId("fit-world", HTMLButtonElement).onclick = () => this.fit();
    canvas.onpointerdown = () => (travel = 0);
    watchDrags(canvas, (_, right, down) => {
      this.pan(-right, -down);
      travel += Math.hypot(right, down);
    });
    canvas.onclick = ({ offsetX, offsetY }) => {
      const distance = (/** @type {Marker} */ it) => Math.hypot(it.x - offsetX, it.y - offsetY);
      const near = this.markers.filter((it) => travel < SLIP && distance(it) < it.radius + REACH);
      this.player.pick(near.sort((a, b) => distance(a) - distance(b))[0]?.agent);
    };
    canvas.onwheel = (event) => {
      if (narrowWindow.matches && !event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      const [x, y] = [event.offsetX - this.size.width / 2, event.offsetY - this.size.height / 2];
      this.pan(x, y);
      this.camera.zoom = clamp(this.camera.zoom * 1.002 ** -event.deltaY, 0.01, 1e6);
      this.pan(-x, -y);
    };
  }

  draw() {
    const { recording, frame, agent: picked } = this.player;
    const { size, camera, scale, ySign } = this;
    const origin = {
      x: size.width / 2 - camera.x * scale,
      y: size.height / 2 - camera.y * scale * ySign,
    };
    const painter = new Painter(freshPen(this.canvas, size), origin, scale, ySign);
    for (const shape of recording.scenery) painter.paint(shape, shapeColor(0), 1);
    this.markers = [];
    const others = recording.shapes(frame);
    let isIncomplete = others.isCutShort;
    for (const agent of recording.agents) {
      const [{ shapes, isCutShort }, span] = [recording.shapes(frame, agent), spanAt(agent, frame)];
      isIncomplete ||= isCutShort;
      if (shapes.length === 0 || !span) continue;
      const leaf = span.leaves.at(-1);
      const color = leaf ? stateColor(leaf, "ink") : shapeColor(0);
      // The senses of a crowd would hide each other, so only the picked agent's are strong.
      const strength = agent === picked ? 1 : 0.3;
      shapes.forEach((it, at) => painter.paint(it, color, at === 0 || it.isFilled ? 1 : strength));
      const states = span.leaves.map((it) => span.machine?.writtenName(it)).join(", ");
      const caption = agent === picked && states ? `${agent.name}: ${states}` : agent.name;
      this.markers.push({ agent, caption, ...painter.body(shapes[0]) });
    }
    for (const shape of others.shapes) painter.paint(shape, shapeColor(0), 1);
    byId("world-note", HTMLElement).hidden = !isIncomplete;
    this.name(painter);
  }

  /**
   * Leaves out a name that would lie on another. The picked agent's comes first.
   * @param {Painter} painter
   */
  name(painter) {
    const picked = this.markers.filter(({ agent }) => agent === this.player.agent);
    const others = this.markers.length <= MOST_NAMED ? this.markers : [];
    /** @type {{ x: number, y: number, half: number }[]} */
    const written = [];
    for (const marker of new Set([...picked, ...others])) {
      const { caption } = marker;
      const [y, half] = [marker.y - marker.radius - 14, painter.pen.measureText(caption).width / 2];
      const isInSight = marker.x > 0 && marker.x < this.size.width;
      const x = isInSight ? clamp(marker.x, half + 4, this.size.width - half - 4) : marker.x;
      if (written.some((it) => Math.abs(it.y - y) < 13 && Math.abs(it.x - x) < it.half + half))
        continue;
      written.push({ x, y, half });
      if (marker === picked[0]) painter.ring(marker);
      painter.write(caption, x, y, marker === picked[0] ? theme.text : theme.faint);
    }
  }
}

/** Works places out itself: a canvas's own transform is too coarse far from the origin. */
class Painter {
  /** That of the last shape, unless the pen has had another since. */
  color = "";

  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {{ x: number, y: number }} origin
   * @param {number} scale
   * @param {number} ySign
   */
  constructor(pen, origin, scale, ySign) {
    this.pen = pen;
    this.origin = origin;
    this.scale = scale;
    this.ySign = ySign;
    Object.assign(pen, { textAlign: "center", lineJoin: "round" });
  }

  /**
   * @param {number} x
   * @param {number} y
   */
  onScreen(x, y) {
    return [this.origin.x + x * this.scale, this.origin.y + y * this.scale * this.ySign];
  }

  /**
   * The circle on the screen that stands for an agent whose first shape this is.
   * @param {Shape} shape
   */
  body({ form, isFilled, x: worldX, y: worldY, measures }) {
    const [x, y] = this.onScreen(worldX, worldY);
    if (form !== "rect") {
      const radius = form === "circle" ? measures[0] * this.scale : 0;
      return { x, y, radius: isFilled || radius < REACH ? Math.max(4, radius) : 4 };
    }
    const [farX, farY] = this.onScreen(measures[0], measures[1]);
    return { x: (x + farX) / 2, y: (y + farY) / 2, radius: Math.hypot(farX - x, farY - y) / 2 };
  }

  /**
   * @param {Shape} shape
   * @param {string} otherwise The colour, if the shape has none.
   * @param {number} strength
   */
  paint(shape, otherwise, strength) {
    const { pen, scale } = this;
    const { form, measures } = shape;
    const [x, y] = this.onScreen(shape.x, shape.y);
    const color = shape.color ? shapeColor(shape.color) : otherwise;
    if (form === "label") return this.write(shape.text, x, y, shape.color ? color : theme.text);
    pen.beginPath();
    if (form === "point" || form === "circle") {
      pen.arc(x, y, form === "point" ? 3 : Math.max(2, measures[0] * scale), 0, 2 * Math.PI);
    } else if (form === "cone") {
      const [range, facing, half] = [measures[0] * scale, measures[1] * this.ySign, measures[2]];
      pen.moveTo(x, y);
      pen.arc(x, y, range, facing - half, facing + half);
      pen.closePath();
    } else {
      const [farX, farY] = this.onScreen(measures[0], measures[1]);
      pen.moveTo(x, y);
      if (form === "ray") pen.lineTo(farX, farY);
      else pen.rect(x, y, farX - x, farY - y);
    }
    const isSolid = shape.isFilled || form === "point";
    // A canvas parses a colour each time that it is given one.
    if (color !== this.color) pen.fillStyle = pen.strokeStyle = this.color = color;
    pen.globalAlpha = isSolid ? 1 : 0.14;
    if (isSolid || (form === "cone" && strength === 1)) pen.fill();
    if (isSolid && form !== "ray") return;
    pen.globalAlpha = strength;
    pen.lineWidth = 1;
    pen.stroke();
  }

  /** @param {Marker} marker */
  ring({ x, y, radius }) {
    Object.assign(this.pen, { globalAlpha: 1, lineWidth: 2, strokeStyle: theme.accent });
    this.color = "";
    this.pen.beginPath();
    this.pen.arc(x, y, radius + 4, 0, 2 * Math.PI);
    this.pen.stroke();
  }

  /**
   * @param {string} text
   * @param {number} x
   * @param {number} y
   * @param {string} fillStyle
   */
  write(text, x, y, fillStyle) {
    Object.assign(this.pen, { globalAlpha: 1, lineWidth: 3, strokeStyle: theme.panel, fillStyle });
    this.color = "";
    this.pen.strokeText(text, x, y);
    this.pen.fillText(text, x, y);
  }
}

/** @param {import("./player.js").Player} player */
export function worldView(player) {
  const { bounds } = player.recording.head;
  byId("world-panel", HTMLElement).hidden = !bounds;
  const world = bounds && new World(player, bounds);
  player.views.push(() => world?.draw());
}

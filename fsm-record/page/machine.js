// What is known of a kind of machine.

/**
 * @typedef {[file: number, line: number]} Place
 *
 * @typedef {object} Outline What `outline.rs` writes. It has places only if there are excerpts.
 * @property {string[]} triggers Of each rule: `when` if a hold stops it, `step`, `tick`, `done`, or
 *   `on` and an event's name.
 * @property {number[]} hidden The states that are waits of a `do`, or its end.
 * @property {number[]} stoppable The rules that stop once their state is done.
 * @property {Place[]} [excerpts] Where each begins.
 * @property {Place[]} [statePlaces]
 * @property {Place[]} [rulePlaces]
 *
 * @typedef {object} Description What `description.rs` writes.
 * @property {string} fingerprint
 * @property {Outline} outline
 * @property {string[]} excerpts The name and then the text of each.
 * @property {{ name: string, parent: number | null, isFinal: boolean, isParallel: boolean,
 *   suspensions: string[] }[]} states The first is the machine itself.
 * @property {{ state: number, text: string, file: string, line: number, isBranch: boolean }[]} rules
 * @property {string | null} svg
 *
 * @typedef {Machine["rules"][number]} Rule A rule or a branch.
 */

export class Machine {
  /** @param {Description} description */
  constructor({ outline, excerpts, states, rules, svg }) {
    const [hidden, stoppable] = [new Set(outline.hidden), new Set(outline.stoppable)];
    this.svg = svg;
    this.states = states.map((state, id) => ({
      ...state,
      isHidden: hidden.has(id),
      place: outline.statePlaces?.[id],
      children: /** @type {number[]} */ ([]),
    }));
    states.forEach(({ parent }, id) => parent !== null && this.states[parent].children.push(id));
    this.rules = rules.map((rule, id) => ({
      ...rule,
      id,
      trigger: outline.triggers[id] ?? "",
      stopsWhenDone: stoppable.has(id),
      isOfChoice: rule.isBranch && rule.text.includes("->"),
      place: outline.rulePlaces?.[id],
    }));
    this.excerpts = (outline.excerpts ?? []).map(([file, firstLine], at) => {
      return { file, firstLine, name: excerpts[2 * at], text: excerpts[2 * at + 1] };
    });
  }

  /**
   * `Alive.Patrol`.
   * @param {number} state
   * @returns {string}
   */
  path(state) {
    const { name, parent } = this.states[state];
    return parent ? `${this.path(parent)}.${name}` : name;
  }

  /**
   * The state or, for a wait, the state whose `do` it is in.
   * @param {number} state
   */
  written(state) {
    return this.states[state].isHidden ? (this.states[state].parent ?? 0) : state;
  }

  /**
   * The written state with its parent, which tells the copies of a used machine apart.
   * @param {number} state
   */
  shortPath(state) {
    return this.path(this.written(state)).split(".").slice(-2).join(".");
  }

  /** @param {number} state */
  writtenName(state) {
    return this.states[this.written(state)].name;
  }

  /**
   * @param {number} inner
   * @param {number} outer
   * @returns {boolean}
   */
  isWithin(inner, outer) {
    return inner <= outer ? inner === outer : this.isWithin(this.states[inner].parent ?? 0, outer);
  }

  /**
   * @param {number} state
   * @param {number[]} active
   * @returns {boolean}
   */
  isDone(state, active) {
    const { isParallel, children } = this.states[state];
    return isParallel
      ? children.every((region) => this.isDone(region, active))
      : children.some((child) => this.states[child].isFinal && active.includes(child));
  }
}

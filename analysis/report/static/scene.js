"use strict";
// Where everything is at a given time. replay/embedding.py writes the data, in which
// times are milliseconds from the start of the stretch; callers use seconds of the run.

/** Replace each packed array inside `value` by a typed array. */
async function unpack(value) {
  if (value.packedAs) {
    const bytes = Uint8Array.from(atob(value.bytes), (letter) => letter.charCodeAt(0));
    const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return new globalThis[value.packedAs](await new Response(stream).arrayBuffer());
  }
  for (const [key, inner] of Object.entries(value)) {
    if (inner?.constructor === Object) value[key] = await unpack(inner);
  }
  return value;
}

/** The last row from `first` up to `beyond` whose time is at most `time`, or `first - 1`. */
function latest(times, time, first = 0, beyond = times.length) {
  while (first < beyond) {
    const middle = (first + beyond) >> 1;
    if (times[middle] <= time) first = middle + 1;
    else beyond = middle;
  }
  return first - 1;
}

/** Loads at each location or place, moved forward or back a change at a time. */
class Counts {
  constructor(changes) {
    this.changes = changes;
    this.loads = changes.first.slice();
    this.applied = 0;
    this.changed = new Set(); // until the floor has been redrawn there
  }

  seek(milliseconds) {
    const { time, where, change } = this.changes;
    const wanted = latest(time, milliseconds) + 1;
    while (this.applied !== wanted) {
      const forward = this.applied < wanted;
      const row = forward ? this.applied++ : --this.applied;
      this.loads[where[row]] += forward ? change[row] : -change[row];
      this.changed.add(where[row]);
    }
  }
}

class Scene {
  constructor(data) {
    this.data = data;
    this.stock = new Counts(data.stock);
    this.waiting = new Counts(data.waiting);
    const { first, arc, gaps } = data.drives;
    this.depart = new Int32Array(arc.length);
    this.arrive = new Int32Array(arc.length);
    for (let vehicle = 0; vehicle < data.firstPlace.length; vehicle++) {
      for (let row = first[vehicle], time = 0; row < first[vehicle + 1]; row++) {
        this.depart[row] = time += gaps[2 * row];
        this.arrive[row] = time += gaps[2 * row + 1];
      }
    }
    this.seek(data.opening);
  }

  seek(seconds) {
    const { start, end, firstPlace } = this.data;
    this.time = Math.min(Math.max(seconds, start), end);
    this.now = Math.round((this.time - start) * 1000);
    this.stock.seek(this.now);
    this.waiting.seek(this.now);
    this.vehicles = Array.from(firstPlace, (_, vehicle) => this.#pose(vehicle));
  }

  point(place) {
    return [this.data.places.x[place], this.data.places.y[place]];
  }

  /** The points that a vehicle has passed on its present errand, and those still ahead. */
  route(vehicle) {
    const { spells, drives, arcs } = this.data;
    const { x, y, spell, order, activity } = this.vehicles[vehicle];
    const sameErrand = (row) =>
      row >= spells.first[vehicle] &&
      row < spells.first[vehicle + 1] &&
      spells.order[row] === order &&
      (order >= 0 || spells.activity[row] === activity);
    let [first, last] = [spell, spell];
    while (sameErrand(first - 1)) first--;
    while (sameErrand(last + 1)) last++;
    const until = last + 1 < spells.first[vehicle + 1] ? spells.start[last + 1] : Infinity;
    const beyond = drives.first[vehicle + 1];
    const [passed, ahead] = [[], [[x, y]]];
    let row = latest(this.arrive, spells.start[first], drives.first[vehicle], beyond) + 1;
    for (; row < beyond && this.depart[row] < until; row++) {
      if (this.depart[row] <= this.now) passed.push(this.point(arcs.from[drives.arc[row]]));
      if (this.arrive[row] > this.now) ahead.push(this.point(arcs.to[drives.arc[row]]));
    }
    return { passed: [...passed, [x, y]], ahead };
  }

  #pose(vehicle) {
    const { spells } = this.data;
    const spell = latest(spells.start, this.now, spells.first[vehicle], spells.first[vehicle + 1]);
    const [x, y, heading] = this.#position(vehicle);
    const { state, activity, order, loaded } = spells;
    return {
      x, y, heading, spell,
      state: state[spell], activity: activity[spell], order: order[spell], loaded: loaded[spell] > 0,
    };
  }

  #position(vehicle) {
    const { drives, arcs, firstPlace } = this.data;
    const [first, beyond] = [drives.first[vehicle], drives.first[vehicle + 1]];
    if (first === beyond) return [...this.point(firstPlace[vehicle]), 0];
    const row = Math.max(latest(this.depart, this.now, first, beyond), first);
    const [x0, y0] = this.point(arcs.from[drives.arc[row]]);
    const [x1, y1] = this.point(arcs.to[drives.arc[row]]);
    const driven = (this.now - this.depart[row]) / (this.arrive[row] - this.depart[row] || 1);
    const share = Math.min(Math.max(driven, 0), 1);
    return [x0 + (x1 - x0) * share, y0 + (y1 - y0) * share, Math.atan2(y1 - y0, x1 - x0)];
  }
}

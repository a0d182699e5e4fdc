"use strict";
// The floor and its stock, on a canvas of their own. A frame redraws only the stock that changed.

const INK = "#1f2933";
const GREY = "#5b6672";
const FONT = getComputedStyle(document.body).fontFamily;

function eachFour(numbers, act) {
  for (let at = 0; at < numbers.length; at += 4) act(...numbers.subarray(at, at + 4));
}

class Floor {
  constructor(scene, camera) {
    this.scene = scene;
    this.camera = camera;
    ({ plan: this.plan, colours: this.colours } = scene.data);
    this.canvas = document.createElement("canvas");
    this.pen = this.canvas.getContext("2d");
    this.cellsOf = scene.data.locations.names.map(() => []);
    this.plan.shelving.location.forEach((location, cell) => this.cellsOf[location].push(cell));
  }

  update(width, height) {
    const { changed } = this.scene.stock;
    if (this.version === this.camera.version) {
      changed.forEach((location) => this.#drawStock(location));
    } else {
      this.version = this.camera.version;
      Object.assign(this.canvas, { width, height });
      this.density = width / this.camera.width;
      this.pen.scale(this.density, this.density);
      this.pen.lineCap = this.pen.lineJoin = "round";
      this.#drawGround();
      this.cellsOf.forEach((_, location) => this.#drawStock(location));
      this.#drawArrows();
      this.#drawMarks();
    }
    changed.clear();
  }

  centre(cell) {
    return this.plan.shelving.centres.subarray(2 * cell, 2 * cell + 2);
  }

  locationAt(x, y) {
    const covers = (cell) => {
      const [cellX, cellY] = this.centre(cell);
      return Math.max(Math.abs(cellX - x), Math.abs(cellY - y)) <= this.plan.cell / 2;
    };
    return this.cellsOf.findIndex((cells) => cells.some(covers));
  }

  /** Whole pixels, so that edges are sharp and a box covers what was there before. */
  #fillBox(x0, y0, x1, y1, gap = 0) {
    const snap = (value) => Math.round(value * this.density) / this.density;
    const [left, top] = this.camera.toScreen(x0, this.plan.isGrid ? y0 : y1).map(snap);
    const [right, bottom] = this.camera.toScreen(x1, this.plan.isGrid ? y1 : y0).map(snap);
    const inset = snap(gap / 2);
    this.pen.fillRect(left + inset, top + inset, right - left - snap(gap), bottom - top - snap(gap));
  }

  #drawGround() {
    const { pen, plan, camera, colours } = this;
    if (plan.isGrid) {
      pen.fillStyle = colours.wall;
      this.#fillBox(...plan.bounds);
      pen.fillStyle = colours.ground;
      eachFour(plan.ground, (...box) => this.#fillBox(...box));
    }
    pen.beginPath();
    eachFour(plan.lanes, (x0, y0, x1, y1) => {
      pen.moveTo(...camera.toScreen(x0, y0));
      pen.lineTo(...camera.toScreen(x1, y1));
    });
    pen.lineWidth = Math.max(plan.cell * camera.scale * (plan.isGrid ? 0.3 : 0.6), 1.5);
    pen.strokeStyle = colours.lane;
    pen.stroke();
  }

  #drawStock(location) {
    const { behind, slots } = this.plan.shelving;
    const [shades, half] = [this.colours.stock, this.plan.cell / 2];
    const gap = (this.plan.cell - this.plan.shelf) * this.camera.scale;
    const outline = this.plan.isGrid ? 0 : 2; // on a network, locations lie on the lanes
    for (const cell of this.cellsOf[location]) {
      const fill = this.scene.stock.loads[location] / slots[cell] - behind[cell];
      const [x, y] = this.centre(cell);
      const box = [x - half, y - half, x + half, y + half];
      this.pen.fillStyle = this.colours.outline;
      if (outline) this.#fillBox(...box, gap - outline);
      this.pen.fillStyle = shades[Math.ceil(Math.min(Math.max(fill, 0), 1) * (shades.length - 1))];
      this.#fillBox(...box, gap);
    }
  }

  #drawArrows() {
    const { pen, plan, camera } = this;
    const size = Math.min(Math.max(0.16 * plan.cell * camera.scale, 1.5), 5);
    pen.beginPath();
    eachFour(plan.oneWay, (x0, y0, x1, y1) => {
      const [x, y] = camera.toScreen((x0 + x1) / 2, (y0 + y1) / 2);
      const angle = Math.atan2((y1 - y0) * camera.down, x1 - x0);
      const [dx, dy] = [size * Math.cos(angle), size * Math.sin(angle)];
      pen.moveTo(x - dx / 2 + dy, y - dy / 2 - dx);
      pen.lineTo(x + dx / 2, y + dy / 2);
      pen.lineTo(x - dx / 2 - dy, y - dy / 2 + dx);
    });
    Object.assign(pen, { lineWidth: 1, strokeStyle: "#8d97a3" }).stroke();
  }

  #drawMarks() {
    const { pen, plan, camera } = this;
    const size = Math.max((plan.isGrid ? plan.cell - 1 / camera.scale : plan.shelf) * camera.scale, 4);
    const written = [];
    Object.assign(pen, { font: `600 11px ${FONT}`, textAlign: "center", textBaseline: "middle" });
    for (const mark of plan.marks) {
      const [, fillStyle, strokeStyle = GREY] = this.colours.roles[mark.role] ?? [];
      const [x, y] = camera.toScreen(mark.x, mark.y);
      Object.assign(pen, { fillStyle, strokeStyle, lineWidth: 1 }).beginPath();
      if (fillStyle) pen.roundRect(x - size / 2, y - size / 2, size, size, 2);
      pen.fill();
      pen.stroke();
      if (!mark.side.some(Boolean)) continue;
      const [half, gap] = [pen.measureText(mark.name).width / 2, size * 0.8 + 3];
      let across = x + mark.side[0] * (gap + half);
      if (camera.shows(mark.x, mark.y)) across = Math.min(Math.max(across, half), camera.width - half);
      const down = y + mark.side[1] * camera.down * (gap + 6);
      const collides = ([otherX, otherY, otherHalf]) =>
        Math.abs(otherX - across) < half + otherHalf + 3 && Math.abs(otherY - down) < 12;
      if (written.some(collides)) continue;
      written.push([across, down, half]);
      pen.fillStyle = strokeStyle;
      pen.fillText(mark.name, across, down);
    }
  }
}

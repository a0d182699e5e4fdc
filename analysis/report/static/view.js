"use strict";
// A frame of the replay: the floor, the chosen vehicle's route, the vehicles, waiting loads.

// Shapes for a vehicle one unit long and wide that faces right.
const BODY = new Path2D("M-.5 -.5H.3L.5 -.25V.25L.3 .5H-.5Z");
const LOAD = new Path2D("M-.32 -.28H.22V.28H-.32Z");
const SMALLEST_VEHICLE = 8; // pixels

class View {
  constructor(canvas, scene) {
    this.canvas = canvas;
    this.scene = scene;
    this.pen = canvas.getContext("2d");
    this.camera = new Camera(scene.data.plan);
    this.floor = new Floor(scene, this.camera);
    const { first, where } = scene.data.waiting;
    this.stations = [...new Set([...first.keys()].filter((place) => first[place]).concat([...where]))];
  }

  resize() {
    const [width, height] = [this.canvas.clientWidth || 1, this.canvas.clientHeight || 1];
    this.canvas.width = Math.ceil(width * devicePixelRatio);
    this.canvas.height = Math.ceil(height * devicePixelRatio);
    this.camera.resize(width, height);
  }

  draw(chosen) {
    const { pen, canvas } = this;
    this.floor.update(canvas.width, canvas.height);
    pen.reset();
    pen.drawImage(this.floor.canvas, 0, 0);
    pen.scale(this.floor.density, this.floor.density);
    pen.lineCap = pen.lineJoin = "round";
    if (chosen >= 0) this.#drawErrand(chosen);
    this.scene.vehicles.forEach((pose) => this.#drawVehicle(pose));
    this.#drawWaitingLoads();
    if (chosen >= 0) this.#ring(this.scene.vehicles[chosen]);
    this.#drawScale();
  }

  /** The nearest vehicle within reach of a point on the canvas, or -1. */
  vehicleAt(x, y) {
    let [nearest, reach] = [-1, Math.max(...this.#vehicleSize(), 20) * 0.8];
    this.scene.vehicles.forEach((pose, vehicle) => {
      const [across, down] = this.camera.toScreen(pose.x, pose.y);
      const distance = Math.hypot(across - x, down - y);
      if (distance < reach) [nearest, reach] = [vehicle, distance];
    });
    return nearest;
  }

  #vehicleSize() {
    const size = this.scene.data.vehicleSize;
    const scale = Math.max(this.camera.scale, SMALLEST_VEHICLE / Math.max(...size));
    return size.map((metres) => metres * scale);
  }

  #drawVehicle({ x, y, heading, state, loaded }) {
    const { pen, camera } = this;
    const { states, load } = this.scene.data.colours;
    const [length, width] = this.#vehicleSize();
    pen.save();
    pen.translate(...camera.toScreen(x, y));
    pen.rotate(heading * camera.down);
    pen.scale(length, width);
    Object.assign(pen, { fillStyle: states[state][1], strokeStyle: "#1f293399" }).fill(BODY);
    Object.assign(pen, { lineWidth: 0.8 / length }).stroke(BODY);
    if (loaded) Object.assign(pen, { fillStyle: load }).fill(LOAD);
    pen.restore();
  }

  /** A tag on the corner of each station, with the number of loads that wait there. */
  #drawWaitingLoads() {
    const { pen, camera, scene } = this;
    const cell = scene.data.plan.cell * camera.scale;
    const numbered = cell >= 14 || this.stations.length <= 40;
    Object.assign(pen, { font: `600 10px ${FONT}`, textAlign: "center", textBaseline: "middle" });
    for (const place of this.stations) {
      const loads = scene.waiting.loads[place];
      if (loads <= 0) continue;
      const [x, middle] = camera.toScreen(...scene.point(place));
      const y = numbered ? middle - Math.max(cell * 0.45, 11) : middle;
      const [width, height] = numbered ? [8 + 6 * `${loads}`.length, 14] : [cell * 0.8, cell * 0.8];
      const left = numbered ? x + cell * 0.4 : x - width / 2;
      Object.assign(pen, { fillStyle: scene.data.colours.load }).beginPath();
      pen.roundRect(left, y - height / 2, width, height, height / 4);
      pen.fill();
      if (numbered) Object.assign(pen, { fillStyle: INK }).fillText(loads, left + width / 2, y + 0.5);
    }
  }

  #drawErrand(vehicle) {
    const { pen, camera, scene } = this;
    const { passed, ahead } = scene.route(vehicle);
    this.#drawLine(passed, "#1f293366", [1, 5]);
    this.#drawLine(ahead, INK, []);
    const { order } = scene.vehicles[vehicle];
    if (order < 0) return;
    const { origin, destination, location } = scene.data.orders;
    const size = scene.data.plan.shelf * camera.scale;
    pen.lineWidth = Math.min(size / 8, 1.5);
    for (const cell of this.floor.cellsOf[location[order]] ?? []) {
      const [x, y] = camera.toScreen(...this.floor.centre(cell));
      pen.strokeRect(x - size / 2, y - size / 2, size, size);
    }
    for (const [place, fillStyle] of [[origin[order], "#fff"], [destination[order], INK]]) {
      Object.assign(pen, { fillStyle, lineWidth: 2 }).beginPath();
      pen.arc(...camera.toScreen(...scene.point(place)), 4, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
  }

  #drawLine(points, strokeStyle, dashes) {
    const { pen } = this;
    Object.assign(pen, { strokeStyle, lineWidth: 2 }).beginPath();
    points.forEach((point) => pen.lineTo(...this.camera.toScreen(...point)));
    pen.setLineDash(dashes);
    pen.stroke();
  }

  #ring({ x, y }) {
    const { pen } = this;
    const radius = Math.hypot(...this.#vehicleSize()) / 2 + 4;
    Object.assign(pen, { strokeStyle: INK, lineWidth: 1.5 }).beginPath();
    pen.arc(...this.camera.toScreen(x, y), radius, 0, 2 * Math.PI);
    pen.stroke();
  }

  #drawScale() {
    const { pen, camera } = this;
    const power = 10 ** Math.floor(Math.log10(110 / camera.scale));
    const metres = power * ([5, 2].find((step) => step * power * camera.scale <= 110) ?? 1);
    const length = camera.plan.toScale ? metres * camera.scale : 0;
    const text = length ? `${+metres.toPrecision(1)} m` : "Not to scale";
    const [x, y] = [18.5, Math.round(camera.height) - 16.5];
    Object.assign(pen, { font: `12px ${FONT}`, textAlign: "left", fillStyle: "#ffffffd9" });
    pen.fillRect(x - 6, y - 13, length + pen.measureText(text).width + 20, 20);
    Object.assign(pen, { fillStyle: GREY, strokeStyle: GREY, lineWidth: 1 });
    if (length) pen.stroke(new Path2D(`M${x} ${y - 5}v5h${length}v-5`));
    pen.fillText(text, x + length + 7, y - 2);
  }
}

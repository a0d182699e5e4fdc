"use strict";
// The replay's clock, and what the buttons, the pointer and the keyboard do to it.

const ZOOM_STEP = 1.5;
const PAN_STEP = 80; // pixels
const DRAG = 5; // pixels that a press may wander and still be a click

class Player {
  constructor(data) {
    const ids = ["player", "floor", "play", "speed", "time", "playhead", "vehicle"];
    this.parts = Object.fromEntries(ids.map((id) => [id, document.getElementById(id)]));
    this.scene = new Scene(data);
    this.view = new View(this.parts.floor, this.scene);
    this.inspector = new Inspector(this.scene);
    this.chosen = -1;
    this.playing = false;
    this.frames = 0;
    data.firstPlace.forEach((_, index) => this.parts.vehicle.add(new Option(`Vehicle ${index + 1}`, index)));
    this.#listenToControls();
    this.#listenToPointer();
    this.parts.player.addEventListener("keydown", (event) => this.#press(event));
    new ResizeObserver(() => this.#resize()).observe(this.parts.floor);
    this.#resize();
  }

  /** Go to a time of the run, in seconds. */
  seek(seconds) {
    this.scene.seek(seconds);
    this.#keepChosenInSight();
    this.#draw();
  }

  /** Show a vehicle's order and route; vehicles count from 0 here, and -1 is none. */
  choose(vehicle) {
    this.parts.vehicle.value = this.chosen = vehicle;
    this.following = true;
    this.seek(this.scene.time);
  }

  setPlaying(playing) {
    const { start, end } = this.scene.data;
    this.playing = playing;
    this.parts.play.classList.toggle("playing", playing);
    setText(this.parts.play.querySelector("span"), playing ? "Pause" : "Play");
    cancelAnimationFrame(this.nextFrame);
    if (!playing) return;
    if (this.scene.time >= end) this.seek(start);
    this.nextFrame = requestAnimationFrame((now) => this.#advance(now, now));
  }

  #advance(before, now) {
    const elapsed = Math.min(now - before, 250); // a hidden tab does not run ahead
    this.seek(this.scene.time + (elapsed / 1000) * this.parts.speed.value);
    if (this.scene.time >= this.scene.data.end) this.setPlaying(false);
    else this.nextFrame = requestAnimationFrame((later) => this.#advance(now, later));
  }

  #draw() {
    const { time, data } = this.scene;
    this.view.draw(this.chosen);
    this.inspector.show(this.chosen);
    this.parts.time.value = time;
    this.parts.time.setAttribute("aria-valuetext", this.inspector.clock(time));
    this.parts.playhead.style.left = `${(100 * (time - data.start)) / (data.end - data.start)}%`;
    this.parts.floor.classList.toggle("zoomed", this.view.camera.zoom > 1);
    this.frames++;
  }

  #resize() {
    this.view.resize();
    this.#draw();
  }

  #keepChosenInSight() {
    const [pose, { camera }] = [this.scene.vehicles[this.chosen], this.view];
    if (pose && this.following && !camera.shows(pose.x, pose.y, 20)) camera.lookAt(pose.x, pose.y);
  }

  #zoom(factor, at) {
    const [pose, { camera }] = [this.scene.vehicles[this.chosen], this.view];
    camera.zoomBy(factor, at ?? (pose && this.following ? camera.toScreen(pose.x, pose.y) : undefined));
    this.#draw();
  }

  #pan(right, down) {
    this.following = false;
    this.view.camera.panBy(right, down);
    this.#draw();
  }

  #listenToControls() {
    const { play, time, vehicle } = this.parts;
    play.addEventListener("click", () => this.setPlaying(!this.playing));
    time.addEventListener("input", () => this.seek(+time.value));
    vehicle.addEventListener("change", () => this.choose(+vehicle.value));
    for (const [id, factor] of [["zoom-in", ZOOM_STEP], ["zoom-out", 1 / ZOOM_STEP], ["zoom-fit", 0]]) {
      document.getElementById(id).addEventListener("click", () => this.#zoom(factor));
    }
  }

  #listenToPointer() {
    const canvas = this.parts.floor;
    const at = (event) => [event.offsetX, event.offsetY];
    let press = null;
    canvas.addEventListener("pointerdown", (event) => {
      press = { at: at(event), dragged: false };
      canvas.setPointerCapture(event.pointerId);
    });
    canvas.addEventListener("pointermove", (event) => {
      if (!press) return this.#hover(...at(event));
      const [right, down] = at(event).map((value, axis) => value - press.at[axis]);
      if (!press.dragged && Math.hypot(right, down) < DRAG) return;
      press = { at: at(event), dragged: true };
      this.#pan(right, down);
    });
    canvas.addEventListener("pointerup", (event) => {
      if (press && !press.dragged) this.choose(this.view.vehicleAt(...at(event)));
      press = null;
    });
    canvas.addEventListener("pointercancel", () => (press = null));
    canvas.addEventListener("dblclick", (event) => this.#zoom(2, at(event)));
    // The wheel scrolls the page until the floor has been clicked; a pinch sets ctrlKey.
    canvas.addEventListener("wheel", (event) => {
      const atLimit = event.deltaY > 0 && this.view.camera.zoom === 1;
      if (!event.ctrlKey && (document.activeElement !== canvas || atLimit)) return;
      event.preventDefault();
      this.#zoom(Math.exp(-Math.min(Math.max(event.deltaY, -30), 30) / 120), at(event));
    }, { passive: false });
  }

  #hover(x, y) {
    const { view, scene } = this;
    const { names, slots } = scene.data.locations;
    const vehicle = view.vehicleAt(x, y);
    const location = vehicle < 0 ? view.floor.locationAt(...view.camera.toFloor(x, y)) : -1;
    const stock = `${names[location]}: ${scene.stock.loads[location]} of ${slots[location]} slots`;
    view.canvas.title = vehicle >= 0 ? `Vehicle ${vehicle + 1}` : location >= 0 ? stock : "";
    view.canvas.classList.toggle("pointing", vehicle >= 0);
  }

  #press(event) {
    const ownKey = event.target.matches("select") || (event.key === " " && event.target.matches("button"));
    if (ownKey || event.ctrlKey || event.metaKey) return;
    const act = (event.shiftKey && this.#panKeys()[event.key]) || this.#keys()[event.key.toLowerCase()];
    if (!act) return;
    event.preventDefault();
    act();
  }

  #panKeys() {
    return {
      ArrowLeft: () => this.#pan(PAN_STEP, 0),
      ArrowRight: () => this.#pan(-PAN_STEP, 0),
      ArrowUp: () => this.#pan(0, PAN_STEP),
      ArrowDown: () => this.#pan(0, -PAN_STEP),
    };
  }

  #keys() {
    const { speed } = this.parts;
    const { time, data, vehicles } = this.scene;
    const leap = (data.end - data.start) / 20;
    const changeSpeed = (step) => {
      speed.selectedIndex = Math.min(Math.max(speed.selectedIndex + step, 0), speed.length - 1);
    };
    return {
      " ": () => this.setPlaying(!this.playing),
      arrowleft: () => this.seek(time - speed.value),
      arrowright: () => this.seek(time + +speed.value),
      pageup: () => this.seek(time + leap),
      pagedown: () => this.seek(time - leap),
      home: () => this.seek(data.start),
      end: () => this.seek(data.end),
      "[": () => changeSpeed(-1),
      "]": () => changeSpeed(1),
      "+": () => this.#zoom(ZOOM_STEP),
      "=": () => this.#zoom(ZOOM_STEP),
      "-": () => this.#zoom(1 / ZOOM_STEP),
      0: () => this.#zoom(0),
      n: () => this.choose((this.chosen + 1) % vehicles.length),
      p: () => this.choose((this.chosen <= 0 ? vehicles.length : this.chosen) - 1),
      escape: () => this.choose(-1),
    };
  }
}

/** A promise of the player, for the console and for tests. */
window.neurohaul = {
  player: unpack(JSON.parse(document.getElementById("replay-data").textContent)).then(
    (data) => new Player(data),
  ),
};

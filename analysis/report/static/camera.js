"use strict";
// From metres on the floor to CSS pixels on the canvas, with zoom and panning.

class Camera {
  static MARGIN = { side: 26, top: 26, bottom: 52 }; // for docks' names, the scale and the buttons

  constructor(plan) {
    this.plan = plan;
    this.down = plan.isGrid ? 1 : -1;
    [this.width, this.height, this.zoom, this.x, this.y] = [1, 1, 1, 0, 0];
    this.version = 0;
  }

  resize(width, height) {
    [this.width, this.height] = [width, height];
    this.#settle();
  }

  toScreen(x, y) {
    return [this.left + x * this.scale, this.top + y * this.down * this.scale];
  }

  toFloor(x, y) {
    return [(x - this.left) / this.scale, ((y - this.top) / this.scale) * this.down];
  }

  /** Zoom, keeping the point of the floor under `at` where it is. */
  zoomBy(factor, at = [this.width / 2, this.height / 2]) {
    const held = this.toFloor(...at);
    const closest = Math.max((90 / this.plan.cell / this.scale) * this.zoom, 2);
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), closest);
    this.#settle();
    const [x, y] = this.toScreen(...held);
    this.panBy(at[0] - x, at[1] - y);
  }

  panBy(right, down) {
    this.lookAt(this.x - right / this.scale, this.y - (down / this.scale) * this.down);
  }

  lookAt(x, y) {
    [this.x, this.y] = [x, y];
    this.#settle();
  }

  shows(x, y, inset = 0) {
    const [across, down] = this.toScreen(x, y);
    return across > inset && across < this.width - inset && down > inset && down < this.height - inset;
  }

  #settle() {
    const [x0, y0, x1, y1] = this.plan.bounds;
    const { side, top, bottom } = Camera.MARGIN;
    const across = Math.max(this.width - 2 * side, 1);
    const down = Math.max(this.height - top - bottom, 1);
    this.scale = this.zoom * Math.min(across / (x1 - x0), down / (y1 - y0));
    const within = (centre, low, high, pixels) => {
      const reach = Math.min(pixels / this.scale, high - low) / 2;
      return Math.min(Math.max(centre, low + reach), high - reach);
    };
    [this.x, this.y] = [within(this.x, x0, x1, across), within(this.y, y0, y1, down)];
    this.left = side + across / 2 - this.x * this.scale;
    this.top = top + down / 2 - this.y * this.down * this.scale;
    this.version++;
  }
}

// Where on the screen a column and a depth lie. A tree too wide to read still fills the height, and the reverse.

import { clamp } from "./dom.js";

const LARGEST_FIT = 1.35;
const LARGEST = 2.5;

export class Camera {
  /** `size` is the room that one node takes at zoom 1. */
  constructor(size) {
    this.size = size;
    this.zoom = 1;
    // The point of the tree that is in the middle of the frame.
    this.column = this.depth = 0;
  }

  /** Take note of the pane's free room and of the tree's extent. */
  frame(room, layout) {
    const { across, down, height } = this.size;
    [this.room, this.layout] = [room, layout];
    const [columns, rows] = [layout.most - layout.least + 1.2, layout.deepest + (height + 16) / down];
    this.fitAcross = Math.min(room.width / columns, 2.2 * across);
    this.fitDown = Math.min(room.height / rows, 1.5 * (height + 42));
    this.fitZoom = Math.min(this.fitAcross / across, this.fitDown / down, LARGEST_FIT);
    this.aim(this.zoom, this.column, this.depth);
  }

  get isWhole() {
    return this.zoom <= this.fitZoom;
  }

  aim(zoom, column, depth) {
    const { layout, room, size } = this;
    this.zoom = clamp(zoom, this.fitZoom, LARGEST);
    this.across = Math.max(size.across * this.zoom, this.fitAcross);
    this.down = Math.max(size.down * this.zoom, this.fitDown);
    const margin = (size.height / 2 + 8) / size.down;
    this.column = within(column, layout.least - 0.6, layout.most + 0.6, room.width / this.across);
    this.depth = within(depth, -margin, layout.deepest + margin, room.height / this.down);
  }

  x(column) {
    return this.room.left + this.room.width / 2 + (column - this.column) * this.across;
  }

  y(depth) {
    return this.room.top + this.room.height / 2 + (depth - this.depth) * this.down;
  }

  pan(right, down) {
    this.aim(this.zoom, this.column - right / this.across, this.depth - down / this.down);
  }

  /** Zoom, and keep what is at the screen's point (x, y) there. */
  magnify(factor, x, y) {
    const [column, depth] = [(x - this.x(0)) / this.across, (y - this.y(0)) / this.down];
    this.aim(this.zoom * factor, this.column, this.depth);
    this.pan(x - this.x(column), y - this.y(depth));
  }

  /** Pan no further than it takes to bring a point well inside the frame. */
  reveal(column, depth) {
    const [sideways, upright] = [(0.3 * this.room.width) / this.across, (0.3 * this.room.height) / this.down];
    this.aim(
      this.zoom,
      clamp(this.column, column - sideways, column + sideways),
      clamp(this.depth, depth - upright, depth + upright),
    );
  }
}

/** Keep the middle of a window of some `span` such that the window stays between two ends, or else centre it. */
const within = (middle, low, high, span) =>
  span >= high - low ? (low + high) / 2 : clamp(middle, low + span / 2, high - span / 2);

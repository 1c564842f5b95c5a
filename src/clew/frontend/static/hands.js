// What the scripts that take a person's moves share.

import { isCalm, isTyping } from "../../view/static/dom.js";

export const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

export const isUndo = (event) => event.key === "z" && (event.ctrlKey || event.metaKey) && !isTyping(event);

export const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, isCalm() ? 0 : milliseconds));

/** Where a pointer is, in a board's own units. */
export function pointOn(element, { clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(element.getScreenCTM().inverse());
  return [x, y];
}

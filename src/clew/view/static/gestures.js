// Dragging, pinching, the wheel and taps, as calls to `pan(right, down)`, `zoom(factor, x, y)` and `tap(x, y)`.

const TAP_SLACK = 5;

/** `zoom` says whether it did anything. If not, the wheel scrolls the page. */
export function listenToGestures(element, { pan, zoom, tap }) {
  const pointers = new Map();
  let travelled = 0;
  const at = (event) => {
    const box = element.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  };

  element.addEventListener("pointerdown", (event) => {
    if (event.button) return;
    element.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, at(event));
    travelled = pointers.size > 1 ? Infinity : 0;
  });

  element.addEventListener("pointermove", (event) => {
    if (!pointers.has(event.pointerId)) return;
    const [[oldX, oldY], [x, y]] = [pointers.get(event.pointerId), at(event)];
    pointers.set(event.pointerId, [x, y]);
    travelled += Math.hypot(x - oldX, y - oldY);
    const [, other] = [...pointers].find(([id]) => id !== event.pointerId) ?? [];
    if (other) {
      const gap = (fromX, fromY) => Math.max(1, Math.hypot(fromX - other[0], fromY - other[1]));
      zoom(gap(x, y) / gap(oldX, oldY), ...other);
    } else if (travelled > TAP_SLACK) pan(x - oldX, y - oldY);
  });

  element.addEventListener("pointerup", (event) => {
    if (pointers.delete(event.pointerId) && travelled <= TAP_SLACK) tap(...at(event));
  });
  element.addEventListener("pointercancel", (event) => pointers.delete(event.pointerId));

  const onWheel = (event) => {
    const pixels = event.deltaY * (event.deltaMode ? 30 : 1);
    if (Math.abs(event.deltaX) > Math.abs(event.deltaY)) pan(-event.deltaX, 0);
    else if (!zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.003)), ...at(event))) return;
    event.preventDefault();
  };
  element.addEventListener("wheel", onWheel, { passive: false });
}

// Making elements. Text only ever goes in as text nodes, so a label can never become markup.

const SVG = "http://www.w3.org/2000/svg";

function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== undefined && value !== null && value !== false) element.setAttribute(name, value);
  }
  element.append(...children.flat().filter((child) => child || child === 0));
  return element;
}

export const html = (tag, attributes = {}, ...children) => filled(document.createElement(tag), attributes, children);

export const svg = (tag, attributes = {}, ...children) =>
  filled(document.createElementNS(SVG, tag), attributes, children);

const ICONS = {
  start: "M6 5v14M19 5.5v13L9.5 12z",
  back: "M15 5.5L8.5 12l6.5 6.5",
  play: "M8 5v14l11.5-7z",
  pause: "M8.5 5.5v13M15.5 5.5v13",
  forward: "M9 5.5l6.5 6.5L9 18.5",
  end: "M18 5v14M5 5.5v13l9.5-6.5z",
  solution: "M12 3.5a8.5 8.5 0 1 0 .01 0zM8.2 12.2l2.7 2.7 5-5.4",
  in: "M12 6v12M6 12h12",
  out: "M6 12h12",
  fit: "M4.5 9V4.5H9M15 4.5h4.5V9M19.5 15v4.5H15M9 19.5H4.5V15",
  theme: "M12 4a8 8 0 1 0 .01 0zM12 4v16M12 8h6.5M12 12h8M12 16h6.5",
};

export const icon = (name) =>
  svg("svg", { class: `icon ${name}`, viewBox: "0 0 24 24", "aria-hidden": "true" }, svg("path", { d: ICONS[name] }));

export function iconButton(name, label, onclick, key) {
  const title = key ? `${label} (${key})` : label;
  return html("button", { type: "button", class: "round", "aria-label": label, title, onclick }, icon(name));
}

export const clamp = (value, least, most) => Math.max(least, Math.min(most, value));

export const range = (length) => Array.from({ length }, (_, index) => index);

export const shortened = (text, most) => ([...text].length > most ? `${[...text].slice(0, most - 1).join("")}…` : text);

/** Guess the width of text, in units of its font size. */
export const ems = (text) => [...text].reduce((sum, letter) => sum + (letter.codePointAt(0) < 0x2e80 ? 0.6 : 1), 0);

export const isCalm = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

export const isTyping = ({ target }) => target.matches?.("textarea, input[type=text]");

// The form that edits a view's inputs and verb.

import { defaultsOf } from "./address.js";
import { html, range } from "../../view/static/dom.js";

const TYPING_MILLISECONDS = 450;

// For each exhibit, the inputs that an example last took the place of.
const setAside = new Map();

/**
 * The form writes into `view`, and then calls `onChange`. If something else changes the inputs, call `refresh`.
 * Its `editors` of rows go beside the view.
 */
export function inputForm(view, onChange) {
  const { exhibit } = view;
  const fields = exhibit.fields.filter((field) => view.watching || !field.watching_only);
  const presets = new Map(
    Object.entries(exhibit.presets).map(([name, inputs]) => [name, { ...defaultsOf(exhibit), ...inputs }]),
  );
  let timer;

  function change(inputs, delay = 0) {
    clearTimeout(timer);
    const isNewGame = exhibit.fields.some(({ name, watching_only }) => !watching_only && name in inputs);
    Object.assign(view.inputs, inputs);
    Object.assign(view, { step: Infinity, node: null, moves: isNewGame ? [] : view.moves });
    showPreset();
    timer = setTimeout(onChange, delay);
  }

  function set(inputs) {
    change(inputs);
    refresh();
  }

  const controls = fields.map((field) =>
    control(field, (value, typed) => change({ [field.name]: value }, typed ? TYPING_MILLISECONDS : 0)),
  );
  const presetMenu = menu([["", "Your own"], ...[...presets.keys()].map((name) => [name, name])], (chosen) => {
    if (!presetShown()) setAside.set(exhibit, { ...view.inputs });
    set(presets.get(chosen) ?? setAside.get(exhibit));
  });
  const verbMenu = menu(Object.entries(exhibit.verbs), (verb) => {
    view.verb = verb;
    change({});
  });

  function presetShown() {
    const matches = ([, inputs]) => Object.keys(inputs).every((name) => inputs[name] === view.inputs[name]);
    return [...presets].find(matches)?.[0];
  }

  function showPreset() {
    presetMenu.value = presetShown() ?? "";
    presetMenu.firstChild.disabled = presetMenu.firstChild.hidden = !setAside.has(exhibit);
  }

  function refresh() {
    fields.forEach((field, index) => controls[index].show(view.inputs[field.name]));
    verbMenu.value = view.verb;
    showPreset();
  }

  const element = html(
    "form",
    { class: "inputs", onsubmit: (event) => event.preventDefault() },
    view.watching && verbMenu.length > 1 && labelled("Search", verbMenu),
    presets.size > 0 && labelled("Example", presetMenu),
    controls.map((each) => each.element),
  );
  const editors = html(
    "div",
    { class: "editors" },
    controls.map((each) => each.editor),
  );
  refresh();
  return { element, editors, refresh, set, close: () => clearTimeout(timer) };
}

const labelled = (label, input, kind = "") => html("label", { class: `field ${kind}` }, html("span", {}, label), input);

function menu(choices, onChoose) {
  const options = choices.map(([value, text]) => html("option", { value }, text));
  return html("select", { onchange: (event) => onChoose(event.target.value) }, options);
}

function control({ kind, label, least, most, example }, onEdit) {
  const plain = { spellcheck: "false", autocapitalize: "off", autocomplete: "off", placeholder: example };
  if (kind === "flag") {
    const box = html("input", { type: "checkbox", onchange: () => onEdit(box.checked ? "1" : "") });
    return {
      element: html("label", { class: "check" }, box, label),
      show: (value) => (box.checked = !["", "0", "false"].includes(value)),
    };
  }
  if (kind === "rows") return rowsControl(label, plain, onEdit);
  const input =
    kind === "number"
      ? menu(
          range(most - least + 1).map((index) => [least + index, least + index]),
          onEdit,
        )
      : html("input", { ...plain, type: "text", oninput: () => onEdit(input.value, true) });
  return { element: labelled(label, input, kind), show: (value) => (input.value = value) };
}

/** Rows of characters, in an editor that a button shows and hides. A space at the start of a row may be a cell. */
function rowsControl(label, plain, onEdit) {
  const area = html("textarea", {
    ...plain,
    wrap: "off",
    "aria-label": label,
    oninput: () => onEdit(area.value.replace(/^\n+|\n+$/g, "").replaceAll("\n", "/"), true),
  });
  const editor = html("div", { hidden: true }, html("h2", {}, label), area);
  const onclick = () => {
    editor.hidden = !editor.hidden;
    element.ariaExpanded = String(!editor.hidden);
    area.focus();
  };
  const element = html("button", { type: "button", "aria-expanded": "false", onclick }, `Edit the ${label.toLowerCase()}`);
  function show(value) {
    const rows = value.split("/");
    const cols = Math.max(20, ...rows.map((row) => row.length + 2));
    Object.assign(area, { value: rows.join("\n"), rows: Math.max(6, rows.length + 1), cols });
  }
  return { element, editor, show };
}

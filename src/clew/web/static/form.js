// The form that edits a view's inputs and verb.

import { defaultsOf } from "./address.js";
import { html, range } from "../../view/static/dom.js";

const TYPING_MILLISECONDS = 450;

/** The form writes into `view`, and then calls `onChange`. If something else changes the inputs, call `refresh`. */
export function inputForm(view, onChange) {
  const { exhibit } = view;
  const fields = exhibit.fields.filter((field) => view.watching || !field.watching_only);
  const presets = Object.entries(exhibit.presets).map(([name, inputs]) => [
    name,
    { ...defaultsOf(exhibit), ...inputs },
  ]);
  let timer;

  function edited(field, value, delay) {
    clearTimeout(timer);
    view.inputs[field.name] = value;
    showPreset();
    timer = setTimeout(onChange, delay);
  }

  const controls = fields.map((field) =>
    control(field, (value, typed) => edited(field, value, typed ? TYPING_MILLISECONDS : 0)),
  );
  const presetMenu = menu([["", "Your own"], ...presets.map(([name]) => [name, name])], (chosen) => {
    Object.assign(view.inputs, presets.find(([name]) => name === chosen)[1]);
    refresh();
    onChange();
  });
  presetMenu.firstChild.disabled = presetMenu.firstChild.hidden = true;
  const verbMenu = menu(Object.entries(exhibit.verbs), (verb) => {
    view.verb = verb;
    onChange();
  });

  function showPreset() {
    const matches = ([, inputs]) => Object.keys(inputs).every((name) => inputs[name] === view.inputs[name]);
    presetMenu.value = presets.find(matches)?.[0] ?? "";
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
    presets.length > 0 && labelled("Example", presetMenu),
    controls.map((each) => each.element),
  );
  refresh();
  return { element, refresh, close: () => clearTimeout(timer) };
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
  if (kind === "rows") {
    const area = html("textarea", {
      ...plain,
      wrap: "off",
      "aria-label": label,
      oninput: () => onEdit(area.value.trim().replaceAll("\n", "/"), true),
    });
    const show = (value) => {
      const rows = value.split("/");
      Object.assign(area, { value: rows.join("\n"), rows: rows.length + 1, cols: Math.max(16, rows[0].length + 4) });
    };
    return { element: html("details", {}, html("summary", {}, `Edit the ${label.toLowerCase()}`), area), show };
  }
  const input =
    kind === "number"
      ? menu(
          range(most - least + 1).map((index) => [least + index, least + index]),
          onEdit,
        )
      : html("input", { ...plain, type: "text", oninput: () => onEdit(input.value, true) });
  return { element: labelled(label, input, kind), show: (value) => (input.value = value) };
}

// The playground's page: the address chooses a view, which is a search to watch or a game to play.

import { html } from "../../view/static/dom.js";
import { addressOf, remember, viewAt } from "./address.js";
import { ask } from "./api.js";
import { inputForm } from "./form.js";
import { playing } from "./game.js";
import { themeSwitch } from "./theme.js";
import { watching } from "./watch.js";

const [nav, main] = [document.querySelector("nav"), document.querySelector("main")];
nav.after(themeSwitch());
const catalog = await ask("catalog");
// Each tab's view as it was left, or as it is now.
const views = new Map(catalog.map((exhibit) => [exhibit, viewAt(exhibit.key, catalog)]));

/** Point a link at a view that may go on changing. */
function linked(link, viewNow) {
  const update = () => (link.href = addressOf(viewNow()));
  for (const event of ["pointerdown", "focus", "click"]) link.addEventListener(event, update);
  update();
  return link;
}

const tabs = catalog.map((exhibit) => linked(html("a", {}, exhibit.name), () => views.get(exhibit)));
nav.append(...tabs);
linked(document.querySelector(".brand"), () => views.get(catalog[0]));

function modes(view) {
  const mode = (name, watching) =>
    linked(html("a", { "aria-current": watching === view.watching && "page" }, name), () => ({ ...view, watching }));
  return html("div", { class: "modes" }, mode("By hand", false), mode("Watch the search", true));
}

let leave = () => {};

function enter() {
  leave();
  const view = viewAt(location.hash, catalog);
  const { exhibit } = view;
  views.set(exhibit, view);
  const complaint = html("p", { class: "complaint prune", role: "alert", hidden: true });
  const notes = html("p", { class: "complaint bound", role: "note", hidden: true });
  const offer = ({ meaning, inputs }) => html("button", { type: "button", onclick: () => form.set(inputs) }, meaning);
  const page = {
    /** Show an error, or else the server's `remarks` on the inputs. */
    complain(error, remarks = []) {
      [complaint.hidden, notes.hidden] = [!error, !remarks.length];
      complaint.replaceChildren(error?.message ?? "", ...(error?.answers ?? []).map(offer));
      notes.textContent = remarks.join("\n");
    },
    inputsChanged: () => form.refresh(),
  };
  const body = (view.watching ? watching : playing)(view, page);
  const form = inputForm(view, () => {
    remember(view);
    body.reload();
  });
  const heading = html(
    "div",
    { class: "heading" },
    html("h1", {}, exhibit.name),
    html("p", {}, exhibit.blurb),
    exhibit.playable && modes(view),
  );
  const work = html("div", { class: "work" }, form.editors, body.element);
  main.replaceChildren(heading, form.element, complaint, notes, work);
  document.title = `${exhibit.name} · Clew`;
  tabs.forEach((tab, index) => (tab.ariaCurrent = catalog[index] === exhibit ? "page" : null));
  const tab = tabs[catalog.indexOf(exhibit)];
  nav.scrollLeft = tab.offsetLeft - nav.offsetLeft - (nav.clientWidth - tab.clientWidth) / 2;
  leave = () => [form, body].forEach((part) => part.close());
  body.reload();
}

addEventListener("hashchange", enter);
enter();

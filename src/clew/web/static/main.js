// The playground's page: the address chooses a view, which is a search to watch or a game to play.

import { addressOf, remember, viewAt } from "./address.js";
import { ask } from "./api.js";
import { inputForm } from "./form.js";
import { playing } from "./game.js";
import { html } from "../../view/static/dom.js";
import { themeSwitch } from "./theme.js";
import { watching } from "./watch.js";

const [nav, main] = [document.querySelector("nav"), document.querySelector("main")];
nav.after(themeSwitch());
const catalog = await ask("catalog");
const tabs = catalog.map((exhibit) => html("a", { href: `#${exhibit.key}` }, exhibit.name));
nav.append(...tabs);

let leave = () => {};

function modes(view) {
  const mode = (name, isWatching) => {
    const href = () =>
      addressOf({
        ...view,
        watching: isWatching,
        step: Infinity,
        moves: isWatching === view.watching ? view.moves : [],
      });
    const link = html("a", { href: href(), "aria-current": isWatching === view.watching && "page" }, name);
    // The inputs may have been edited since the link was made.
    for (const event of ["pointerdown", "focus", "click"]) link.addEventListener(event, () => (link.href = href()));
    return link;
  };
  return html("div", { class: "modes" }, mode("By hand", false), mode("Watch the search", true));
}

function enter() {
  leave();
  const view = viewAt(location.hash, catalog);
  const { exhibit } = view;
  const complaint = html("p", { class: "complaint prune", role: "alert", hidden: true });
  const page = {
    complain(message) {
      complaint.hidden = !message;
      complaint.textContent = message ?? "";
    },
    inputsChanged: () => form.refresh(),
  };
  const body = (view.watching ? watching : playing)(view, page);
  const form = inputForm(view, () => {
    Object.assign(view, { step: Infinity, moves: [] });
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
  main.replaceChildren(heading, form.element, complaint, body.element);
  document.title = `${exhibit.name} · Clew`;
  tabs.forEach((tab, index) => (tab.ariaCurrent = catalog[index] === exhibit ? "page" : null));
  const tab = tabs[catalog.indexOf(exhibit)];
  nav.scrollLeft = tab.offsetLeft - nav.offsetLeft - (nav.clientWidth - tab.clientWidth) / 2;
  leave = () => [form, body].forEach((part) => part.close());
  body.reload();
}

addEventListener("hashchange", enter);
enter();

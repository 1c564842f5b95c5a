// The switch between light and dark. Until it is used, the system decides.

import { iconButton } from "../../view/static/dom.js";

export function themeSwitch() {
  const { dataset } = document.documentElement;
  if (localStorage.theme) dataset.theme = localStorage.theme;
  return iconButton("theme", "Light or dark", () => {
    const isDark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
    localStorage.theme = dataset.theme = isDark ? "light" : "dark";
  });
}

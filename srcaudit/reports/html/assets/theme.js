"use strict";
// The page follows the system's light or dark; the button turns it the other way.
{
  const button = document.getElementById("theme");
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  const other = () => ((root.theme ? root.theme === "dark" : system.matches) ? "light" : "dark");
  const label = () => (button.textContent = other() === "dark" ? "Dark theme" : "Light theme");
  button.addEventListener("click", () => {
    root.theme = other();
    label();
  });
  system.addEventListener("change", label);
  label();
  button.hidden = false;
}

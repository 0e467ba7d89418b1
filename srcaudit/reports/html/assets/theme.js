// The page follows the system's light or dark; the button turns it the other way. This runs before the first paint.
{
  const system = matchMedia("(prefers-color-scheme: dark)");
  const root = document.documentElement.dataset;
  if (["light", "dark"].includes(recall("theme"))) root.theme = recall("theme");
  addEventListener("DOMContentLoaded", () => {
    const button = document.getElementById("theme");
    const other = () => ((root.theme ? root.theme === "dark" : system.matches) ? "light" : "dark");
    const label = () => (button.textContent = other() === "dark" ? "Dark theme" : "Light theme");
    button.addEventListener("click", () => {
      root.theme = other();
      remember("theme", root.theme);
      label();
    });
    system.addEventListener("change", label);
    label();
    button.hidden = false;
  });
}

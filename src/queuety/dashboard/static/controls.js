// Loaded before the page is drawn, so that a chosen theme never flashes the other one first.
{
  const root = document.documentElement;
  root.dataset.theme = localStorage.getItem("queuety-theme") ?? "";

  addEventListener("click", (event) => {
    if (!event.target.closest("#theme")) return;
    const system = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
    const chosen = (root.dataset.theme || system) === "dark" ? "light" : "dark";
    root.dataset.theme = chosen === system ? "" : chosen;
    localStorage.setItem("queuety-theme", root.dataset.theme);
  });

  addEventListener("keydown", (event) => {
    if (event.key !== "/" || event.target.matches("input, textarea, select")) return;
    event.preventDefault();
    document.querySelector(".find input").focus();
  });

  // On a phone these scroll sideways, and the current one may start out of sight.
  addEventListener("DOMContentLoaded", () => {
    for (const link of document.querySelectorAll("nav [aria-current]")) {
      const bar = link.parentElement;
      bar.scrollLeft = link.offsetLeft - (bar.clientWidth - link.clientWidth) / 2;
    }
  });
}

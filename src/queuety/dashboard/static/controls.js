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

  // After an action, the page that it was started from opens where it was left.
  const place = `queuety-scroll ${location.pathname}${location.search}`;
  addEventListener("pagehide", () => sessionStorage.setItem(place, scrollY));
  addEventListener("DOMContentLoaded", () => {
    const notice = document.querySelector("#notice");
    if (!notice) return;
    scrollTo(0, Number(sessionStorage.getItem(place)));
    notice.addEventListener("click", () => notice.remove());
    setTimeout(() => notice.remove(), notice.matches(".good") ? 8000 : 20000);
  });
}

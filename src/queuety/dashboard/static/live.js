// Keeps a page up to date by fetching it again, and carries a search on through a large table.

const LEAST_PAUSE = 2000;
const LONGEST_PAUSE = 30000;
const PAUSE_PER_WORK = 50; // so a page that is slow to make takes at most 2% of the server's time
const PATIENCE = 10000;
const ENOUGH_ROWS = 50;

const toggle = document.querySelector("#live");
const stale = document.querySelector("#stale");
const isOn = () => toggle.ariaPressed === "true";
const sleep = (milliseconds) => new Promise((wake) => setTimeout(wake, milliseconds));
let pause = LEAST_PAUSE;
let shownAt = Date.now();
let isLeaving = false;

async function fetchPage({ pathname, search }) {
  // By its origin, since fetch refuses an address that has a user and a password.
  const response = await fetch(location.origin + pathname + search, {
    redirect: "manual",
    headers: { "Queuety-Refresh": "1" },
    signal: AbortSignal.timeout(PATIENCE),
  });
  if (response.type === "opaqueredirect") throw new Error("reload it, and sign in again if asked");
  const page = new DOMParser().parseFromString(await response.text(), "text/html");
  const work = response.headers.get("Server-Timing")?.match(/page;dur=(\d+)/)?.[1] ?? 0;
  pause = Math.min(Math.max(LEAST_PAUSE, work * PAUSE_PER_WORK), LONGEST_PAUSE);
  if (response.ok && page.querySelector("main")) return page;
  throw new Error(page.querySelector("#problem")?.textContent ?? `status ${response.status}`);
}

// Changes only what differs, so that focus, scrolling and open tracebacks stay as they are.
function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE || old.nodeName !== fresh.nodeName || old.id !== fresh.id) {
    if (!old.isEqualNode(fresh)) old.replaceWith(fresh);
    return;
  }
  if (old.hasAttribute("data-keep") && fresh.hasAttribute("data-keep")) return;
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === "open" || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  patchChildren(old, fresh);
}

// Pairs by id where there is one, so that the button in focus never turns into another row's.
function patchChildren(old, fresh) {
  const unpaired = [...old.childNodes];
  for (const node of [...fresh.childNodes]) {
    const at = unpaired.findIndex((each, place) => (node.id ? each.id === node.id : !place && !each.id));
    if (at < 0) {
      old.insertBefore(node, unpaired[0] ?? null);
    } else {
      unpaired.splice(0, at).forEach((gone) => gone.remove());
      patch(unpaired.shift(), node);
    }
  }
  unpaired.forEach((gone) => gone.remove());
}

function mayRefresh() {
  const isInUse = document.querySelector(":popover-open, :checked[form]") || getSelection().type === "Range";
  return isOn() && !document.hidden && !isInUse && !isLeaving;
}

function showTrouble(error) {
  const cause = error.name === "TimeoutError" ? "the server does not answer" : error.message;
  stale.querySelector("span").textContent = `This page is out of date: ${cause}`;
  stale.hidden = false;
}

function showAge() {
  const age = Date.now() - shownAt;
  const isLive = mayRefresh() && stale.hidden && age < pause + LEAST_PAUSE * 1.5;
  const seconds = Math.floor(age / 1000);
  const words = seconds < 120 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
  toggle.classList.toggle("is-live", isLive);
  toggle.firstChild.textContent = isLive ? `Live, ${words}` : `${words} old`;
}

async function keepFresh() {
  while (toggle.isConnected) {
    await sleep(pause);
    if (!mayRefresh()) continue;
    try {
      const askedAt = Date.now();
      const page = await fetchPage(location);
      if (document.querySelector("#problem")) return location.reload();
      stale.hidden = true;
      if (!mayRefresh()) continue;
      const status = () => document.querySelector("h1 .badge")?.textContent;
      const before = status();
      patch(document.querySelector("main"), page.querySelector("main"));
      shownAt = askedAt;
      if (status() !== before) document.querySelector("#notice")?.remove();
      if (!page.querySelector("#live")) toggle.remove();
    } catch (error) {
      if (!document.querySelector("#problem") && !isLeaving) showTrouble(error);
    }
  }
}

async function searchOn(results) {
  const rows = results.querySelector("tbody");
  let link;
  while ((link = results.querySelector("[data-searching]")) && rows.children.length < ENOUGH_ROWS) {
    link.textContent = "Searching…";
    const page = await fetchPage(link);
    rows.append(...page.querySelectorAll("#results tbody tr"));
    link.replaceWith(page.querySelector("#results footer > :last-child"));
  }
}

if (toggle) {
  toggle.addEventListener("click", () => (toggle.ariaPressed = String(!isOn())));
  // A refresh between the two clicks of a double click would make them two different forms.
  addEventListener("submit", () => (isLeaving = true));
  addEventListener("pageshow", () => (isLeaving = false));
  setInterval(showAge, 500);
  showAge();
  keepFresh();
}
if (document.querySelector("[data-searching]")) {
  searchOn(document.querySelector("#results")).catch(showTrouble);
}

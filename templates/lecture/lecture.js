// Shows the slide that the address names: #7, or #7-2 for its second candidate. Keys, clicks and swipes change the address.

const SWIPE_PIXELS = 40;
const byId = (id) => document.getElementById(id);
const sections = new Map([...document.querySelectorAll("section")].map((each) => [each.dataset.address, each]));
const total = [...sections.keys()].filter((each) => !each.includes("-")).length;
let number = 1, choice = 0, speaker = null, touched = null;

const titleOf = (section) => section?.querySelector("h1").textContent ?? "";

function show() {
  const asked = location.hash.slice(1), address = sections.has(asked) ? asked : "1";
  [number, choice = 0] = address.split("-").map(Number);
  const last = document.querySelector(".shown"), area = document.querySelector(`section:not([hidden]) a[href="#${address}"]`);
  const before = placesOf(partsOf(last, area));
  const slide = document.querySelector(`[data-role="slide"][data-key="${address}"]`);
  for (const animation of document.getAnimations()) animation.cancel();
  last?.classList.remove("shown");
  slide.classList.add("shown");
  for (const [key, section] of sections) section.hidden = key !== address;
  if (last) glide(before, slide);

  byId("count").textContent = `${number} / ${total}`;
  byId("announced").textContent = titleOf(sections.get(address));
  byId("notes").textContent = sections.get(address).querySelector(".notes").content.textContent;
  if (byId("choices").dataset.slide !== String(number)) {  // the same links stay, and one keeps the focus
    byId("choices").dataset.slide = number;
    byId("choices").replaceChildren(sections.get(String(number)).querySelector(".choices").content.cloneNode(true));
  }
  for (const link of byId("choices").querySelectorAll("a")) link.setAttribute("aria-current", link.hash === `#${address}`);
  tellSpeaker();
}

// Replacing the address keeps a lecture's many steps out of the browser's history.
function go(slide, candidate = 0) {
  const address = candidate ? `${slide}-${candidate}` : String(slide);
  if (!sections.has(address)) return;
  location.replace(`#${address}`);
  show();
}

const forward = () => go(number + 1);
const back = () => go(choice ? number : number - 1);

function toggleNotes() {
  byId("notes").hidden = !byId("notes").hidden;
  byId("show-notes").setAttribute("aria-pressed", !byId("notes").hidden);
}

function toggleFullScreen() {
  if (document.fullscreenElement) document.exitFullscreen();
  else document.documentElement.requestFullscreen?.();
}

// The notes in a window of their own, for the screen that the class does not see.
function openSpeaker() {
  speaker = window.open("", "speaker", "width=640,height=420");
  speaker?.addEventListener("keydown", onKey);
  tellSpeaker();
}

function tellSpeaker() {
  if (!speaker || speaker.closed) return;
  const next = titleOf(sections.get(String(number + 1)));
  const lines = [`${byId("count").textContent}  ${byId("announced").textContent}`, byId("notes").textContent, next && `→ ${next}`];
  speaker.document.title = document.title;
  speaker.document.body.style = "margin: 1em; font: 22px/1.5 system-ui, sans-serif; white-space: pre-wrap";
  speaker.document.body.textContent = lines.join("\n\n");
}

const KEYS = {
  ArrowRight: forward, PageDown: forward, " ": forward,
  ArrowLeft: back, PageUp: back,
  ArrowDown: () => go(number, choice + 1), ArrowUp: () => go(number, Math.max(choice - 1, 0)), Escape: () => go(number),
  Home: () => go(1), End: () => go(total),
  n: toggleNotes, s: openSpeaker, f: toggleFullScreen,
};

function onKey(event) {
  const action = KEYS[event.key] ?? KEYS[event.key.toLowerCase()];
  const pressesButton = event.key === " " && event.target.matches?.("button");
  if (!action || pressesButton || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

addEventListener("keydown", onKey);
addEventListener("hashchange", () => {
  if (document.querySelector(".shown").dataset.key !== location.hash.slice(1)) show();
});
const buttons = { back, next: forward, "show-notes": toggleNotes, speaker: openSpeaker, full: toggleFullScreen };
for (const [id, action] of Object.entries(buttons)) {
  byId(id).addEventListener("click", (event) => {
    action();
    if (event.detail) byId(id).blur();  // after a click, the space bar goes on turning the slides
  });
}

const main = document.querySelector("main");
main.addEventListener("pointerdown", (event) => (touched = event.isPrimary && !event.button ? event.clientX : null));
main.addEventListener("pointerup", (event) => {
  if (touched === null) return;
  const moved = event.clientX - touched;
  touched = null;
  if (Math.abs(moved) > SWIPE_PIXELS) (moved < 0 ? forward : back)();
  else if (!event.target.closest("a")) (choice || event.clientX < innerWidth / 4 ? back : forward)();
});
show();

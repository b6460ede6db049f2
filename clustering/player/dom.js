// Small helpers for building the page. Text always goes in as text, never as markup.

// An attribute whose value is a function is an event's listener.
/** @template {keyof HTMLElementTagNameMap} Tag @param {Tag} tag
 * @param {Attributes} attributes @param {(Node | string)[]} children */
export function element(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, (event) => value(event));
    else node.setAttribute(name, String(value));
  }
  node.append(...children);
  return node;
}

/** @type {Texts} */
const ICONS = {
  play: "M8 5v14l11-7z",
  pause: "M7 5h3v14H7zM14 5h3v14h-3z",
  next: "M9 6l6 6-6 6",
  previous: "M15 6l-6 6 6 6",
  next_chapter: "M6 6l6 6-6 6M13 6l6 6-6 6",
  previous_chapter: "M18 6l-6 6 6 6M11 6l-6 6 6 6",
  last: "M7 6l6 6-6 6M17 6v12",
  first: "M17 6l-6 6 6 6M7 6v12",
  full_screen: "M4 9V4h5M15 4h5v5M20 15v5h-5M9 20H4v-5",
  point: "M12 9a3 3 0 100 6 3 3 0 000-6z",
  spray: "M7 7h.1M13 5h.1M18 9h.1M11 11h.1M5 13h.1M16 15h.1M9 18h.1M14 20h.1M20 14h.1",
  erase: "M9 19l-5-5L14 4l7 7-8 8zM9 9l7 7M13 19h7",
  move: "M12 3v18M3 12h18M9 6l3-3 3 3M9 18l3 3 3-3M6 9l-3 3 3 3M18 9l3 3-3 3",
  undo: "M9 5L4 10l5 5M4 10h10a5 5 0 010 10h-2",
  clear: "M5 7h14M10 4h4M7 7l1 13h8l1-13",
  share: "M10 14l4-4M11 7l1-1a4 4 0 016 6l-1 1M13 17l-1 1a4 4 0 01-6-6l1-1",
  zoom_in: "M12 6v12M6 12h12",
  zoom_out: "M6 12h12",
  zoom_reset: "M4 12l8-7 8 7M7 10v9h10v-9",
};

/** @param {string} icon @param {() => void} click */
export function iconButton(icon, click) {
  const button = element("button", { type: "button", class: "icon", click });
  setIcon(button, icon);
  return button;
}

/** @param {HTMLElement} button @param {string} icon */
export function setIcon(button, icon) {
  button.dataset.icon = icon;
  button.innerHTML = `<svg viewBox="0 0 24 24" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
}

/** @param {HTMLElement} node @param {string} name */
export function setName(node, name) {
  node.title = name;
  node.setAttribute("aria-label", name);
}

// One that draws without the graphics card, which is quicker for a small canvas or one that is read back.
export function contextOf(/** @type {HTMLCanvasElement | OffscreenCanvas} */ canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/** @param {HTMLElement} node @param {string} name @param {string | number} value */
export function setStyle(node, name, value) {
  node.style.setProperty(name, String(value));
}

/** Writing the same text again would still cost a layout. @param {HTMLElement} node @param {string} text */
export function setText(node, text) {
  if (node.textContent !== text) node.textContent = text;
}

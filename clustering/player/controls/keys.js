// The keyboard's shortcuts, and which keys are left to whatever has the focus.

// Calls `press` with each key, and with whether the focus was last moved by Tab.
/** @param {(event: KeyboardEvent, isFocusByKeyboard: boolean) => void} press @param {AbortSignal} signal */
export function watchKeys(press, signal) {
  const options = { signal, capture: true };
  let isFocusByKeyboard = false;
  document.addEventListener("pointerdown", () => (isFocusByKeyboard = false), options);
  document.addEventListener("keyup", ({ key }) => (isFocusByKeyboard ||= key === "Tab"), options);
  document.addEventListener("keydown", (event) => press(event, isFocusByKeyboard), options);
}

// The name of one of the transport's actions, "undo", or nothing.
/** @param {KeyboardEvent} event @param {boolean} isFocusByKeyboard @param {HTMLElement} scrubber */
export function shortcutFor(event, isFocusByKeyboard, scrubber) {
  const { key, shiftKey } = event;
  const target = /** @type {Element} */ (event.target);
  if ((event.ctrlKey || event.metaKey) && key === "z" && !target.matches("input, textarea")) return "undo";
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (target.closest("[role=dialog], [role=listbox], [role=menu], [role=combobox][aria-expanded=true], textarea"))
    return;
  // A presenter's keys always step. The others are left to a field, a slider, or whatever was reached by Tab.
  const typing = target.matches("input:not([type=range], [type=checkbox], [role=combobox])");
  const tabbedTo = isFocusByKeyboard && target.matches("button, summary, select, input:not([type=range])");
  const inMenu = tabbedTo && target.matches("select, [role=radio], [role=combobox]");
  const wantsArrows =
    typing ||
    (isFocusByKeyboard && target.matches(".axes, .has-picks .chart-body")) ||
    inMenu ||
    (target.matches("[type=range], [role=slider]") && target !== scrubber);
  return {
    PageDown: "next",
    PageUp: "previous",
    " ": !typing && !tabbedTo && "play",
    f: !typing && !inMenu && "full_screen",
    ArrowRight: !wantsArrows && (shiftKey ? "next_chapter" : "next"),
    ArrowLeft: !wantsArrows && (shiftKey ? "previous_chapter" : "previous"),
    Home: !wantsArrows && "first",
    End: !wantsArrows && "last",
  }[key.length === 1 ? key.toLowerCase() : key];
}

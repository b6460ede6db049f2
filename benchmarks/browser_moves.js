// Run in the page by browser_speed.py. Times are in milliseconds, from an input event until its answer is painted.

const REST_MS = 200; // for Streamlit to end the run, so that the next move does not cut into it

const painted = () => new Promise((done) => setTimeout(done));

const input = (/** @type {string} */ selector) => /** @type {HTMLInputElement} */ (document.querySelector(selector));

/** @param {Element} node @param {string} attribute @param {() => boolean} isAwaited */
function changeOf(node, attribute, isAwaited) {
  return new Promise((done) => {
    const watch = new MutationObserver(() => isAwaited() && done(watch.disconnect()));
    watch.observe(node, { attributeFilter: [attribute] });
  });
}

async function timed(/** @type {() => Promise<unknown>} */ act) {
  const start = performance.now();
  await act();
  await painted();
  return performance.now() - start;
}

const benchmark = {
  // Across the slider's whole range. Between moves it reports the same value again: an empty round trip.
  /** @param {string} name @param {number} count */
  async moveSlider(name, count) {
    const slider = input(`[data-testid=player] [type=range][name=${name}]`);
    const player = /** @type {HTMLElement} */ (slider.closest("[data-testid=player]"));
    const [least, most] = [Number(slider.min), Number(slider.max)];
    /** @type {number[][]} */ const [moves, emptyTrips] = [[], []];
    for (let tried = 0; moves.length < count; tried++) {
      const [before, run] = [slider.value, player.dataset.run];
      slider.value = String(least + ((tried * 0.618034) % 1) * (most - least));
      if (slider.value === before) continue;
      const report = (/** @type {() => boolean} */ isAwaited) => {
        slider.dispatchEvent(new Event("input"));
        return changeOf(player, "data-run", isAwaited);
      };
      moves.push(await timed(() => report(() => player.dataset.run !== run)));
      emptyTrips.push(await timed(() => report(() => player.ariaBusy === "false")));
    }
    slider.dispatchEvent(new Event("change"));
    return [moves, emptyTrips];
  },

  // Up and down the overview's slider, from k = 1, by its arrow keys. DIANA's is the last tile to change.
  async stepOverview(/** @type {number} */ count) {
    const moves = [];
    const picture = () => document.querySelector("a[href*=diana]")?.closest(":has(img)")?.querySelector("img");
    for (let move = 0; move < count; move++) {
      const [before, key] = [picture()?.src, Math.floor(move / 14) % 2 ? "ArrowLeft" : "ArrowRight"];
      const slider = input(".st-key-overview [type=range]");
      moves.push(
        await timed(async () => {
          for (const type of ["keydown", "keyup"])
            slider.dispatchEvent(new KeyboardEvent(type, { key, bubbles: true }));
          while (picture()?.src === before || !picture()?.complete) await new Promise(requestAnimationFrame);
        }),
      );
      await new Promise((done) => setTimeout(done, REST_MS));
    }
    return moves;
  },

  // Frames a second, when every frame takes a step. The run starts over if it ends too soon.
  async play() {
    const press = (/** @type {string} */ name) => input(`[aria-label="${name}"]`).click();
    const scrubber = input('[aria-label="Step"]');
    const start = performance.now();
    let frames = 0;
    for (; performance.now() - start < 2000; frames++) {
      press(scrubber.value === scrubber.max ? "First step" : "Next step");
      await new Promise(requestAnimationFrame);
    }
    return (1000 * frames) / (performance.now() - start);
  },
};
Object.assign(window, { benchmark });

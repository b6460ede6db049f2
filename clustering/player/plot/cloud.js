// Every point, drawn pixel by pixel on a canvas: Plotly cannot recolour this many between two repaints.

import { element } from "../dom.js";
import { makeSprite, spriteReach } from "./sprites.js";

const OUT_OF_VIEW = -1;
const LARGEST_RADIUS = 7;
const MOST_SPRITES = 5000;

export class CloudLayer {
  canvas = element("canvas", { class: "cloud", role: "img" });
  radius = 4;
  ratio = 1;
  margin = 0;
  pixels = new Int32Array();
  /** @type {ImageData} */ image;
  /** @type {{ colors: PointColors, version: number, marks?: Py.Integers } | null} */ drawn = null;
  /** @type {Map<string, Int32Array>} */ #sprites = new Map();
  #setting = "";

  // Works out each point's pixel. Needed only when the points or the view change.
  /** @param {Py.PackedCloud} cloud @param {View} view */
  place(cloud, view) {
    const count = cloud.rows.length;
    const { xy } = cloud;
    const ratio = devicePixelRatio;
    const width = Math.round(view.width * ratio);
    const height = Math.round(view.height * ratio);
    // A margin around the image saves checking each drawn pixel against the edges.
    const margin = spriteReach(LARGEST_RADIUS * ratio);
    [this.ratio, this.margin] = [ratio, margin];
    const stride = width + 2 * margin;
    if (this.canvas.width !== width || this.canvas.height !== height || !this.image) {
      Object.assign(this.canvas, { width, height });
      this.image = new ImageData(stride, height + 2 * margin);
    }
    if (this.pixels.length !== count) this.pixels = new Int32Array(count);

    const { pixels } = this;
    const { left, top } = view;
    const scale = view.scale * ratio;
    let visible = 0;
    for (let point = 0; point < count; point++) {
      const x = (xy[2 * point] - left) * scale;
      const y = (top - xy[2 * point + 1]) * scale;
      const inView = x >= 0 && x < width && y >= 0 && y < height;
      pixels[point] = inView ? ((y | 0) + margin) * stride + (x | 0) + margin : OUT_OF_VIEW;
      if (inView) visible++;
    }
    const roomy = (Math.sqrt(view.width * view.height) / 48) * Math.max(visible, 1) ** -0.2;
    this.radius =
      visible > 200_000 ? 0.55 : visible > 30_000 ? 0.95 : Math.min(LARGEST_RADIUS, Math.round(2 * roomy) / 2);
    this.drawn = null;
  }

  /** @param {Points} points @param {PointColors} colors @param {Theme} theme @param {Py.Integers} [marks] */
  draw(points, colors, theme, marks) {
    if (this.drawn?.colors === colors && this.drawn.version === points.version && this.drawn.marks === marks) return;
    this.drawn = { colors, marks, version: points.version };

    const { looks, looksPerCluster } = points.scene;
    const sprites = this.#spritesFor(looks, looksPerCluster, colors, theme);
    const image = new Int32Array(this.image.data.buffer).fill(0);
    for (const onTop of [false, true]) {
      const wanted = Uint8Array.from(looks, (look, index) => +(look.on_top === onTop && points.lookCounts[index] > 0));
      if (wanted.includes(1))
        drawSprites(image, this.pixels, points.codes, wanted, colors.indexOf, sprites, looksPerCluster);
    }
    if (marks) this.#ring(image, marks, theme);
    this.canvas.getContext("2d")?.putImageData(this.image, -this.margin, -this.margin);
  }

  /** @param {Int32Array} image @param {Py.Integers} marks @param {Theme} theme */
  #ring(image, marks, theme) {
    /** @type {PointLook} */ const look = { shape: "halo", scale: 1.25, opacity: 1 };
    const ring = makeSprite(look, this.radius * this.ratio, theme.foreground, theme, this.image.width);
    const pixels = Int32Array.from(marks, (point) => this.pixels[point]);
    const sprites = { made: [ring], make: () => ring };
    drawSprites(image, pixels, new Uint8Array(marks.length), Uint8Array.of(1), Uint16Array.of(0), sprites, 1);
  }

  // `made` has a place for each colour and look, and `make` fills one from the sprites kept between runs.
  /** @param {Py.Look[]} looks @param {number} looksPerCluster @param {PointColors} colors @param {Theme} theme */
  #spritesFor(looks, looksPerCluster, colors, theme) {
    const setting = JSON.stringify([looks, this.radius, this.ratio, this.image.width, theme.background]);
    if (setting !== this.#setting || this.#sprites.size > MOST_SPRITES) this.#sprites.clear();
    this.#setting = setting;
    const made = new Array(colors.distinct.length * looksPerCluster).fill(null);
    const make = (/** @type {number} */ index) => {
      const [color, look] = [colors.distinct[Math.floor(index / looksPerCluster)], index % looksPerCluster];
      const key = `${color} ${look}`;
      const sprite =
        this.#sprites.get(key) ?? makeSprite(looks[look], this.radius * this.ratio, color, theme, this.image.width);
      this.#sprites.set(key, sprite);
      made[index] = sprite;
      return sprite;
    };
    return { made, make };
  }
}

/** @param {Int32Array} image @param {Int32Array} pixels @param {Py.Integers} codes @param {Uint8Array} wanted
 * @param {Uint16Array} colorOf @param {Sprites} sprites @param {number} looksPerCluster */
function drawSprites(image, pixels, codes, wanted, colorOf, { made, make }, looksPerCluster) {
  const lookBits = looksPerCluster - 1;
  const clusterShift = Math.log2(looksPerCluster) | 0;
  for (let point = 0; point < pixels.length; point++) {
    const look = codes[point] & lookBits;
    const center = pixels[point];
    if (!wanted[look] || center === OUT_OF_VIEW) continue;
    const index = (colorOf[codes[point] >>> clusterShift] << clusterShift) + look;
    const sprite = made[index] ?? make(index);
    for (let part = 0; part < sprite.length; part += 2) {
      const at = center + sprite[part];
      // The more opaque pixel wins, which keeps edges smooth without the cost of blending.
      if (sprite[part + 1] >>> 24 >= image[at] >>> 24) image[at] = sprite[part + 1];
    }
  }
}

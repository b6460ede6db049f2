// Fills the texts that Python sends, in the visitor's language.

const WHOLE = new Intl.NumberFormat("en");
const ROUNDED = new Intl.NumberFormat("en", {
  maximumSignificantDigits: 4,
  maximumFractionDigits: 0,
  roundingPriority: "morePrecision",
});

export function formatNumber(/** @type {number} */ value) {
  const size = Math.abs(value);
  if (size >= 1e12 || (size > 0 && size < 1e-5)) return value.toExponential(3);
  return (Number.isInteger(value) ? WHOLE : ROUNDED).format(value).replace("-", "−");
}

export function formatDate(/** @type {number} */ days) {
  const date = new Date(Math.round(days * 86400) * 1000);
  return Number.isNaN(date.getTime())
    ? ""
    : date
        .toISOString()
        .replace(/(T00:00)?(:00)?\.000Z/, "")
        .replace("T", " ");
}

export class Words {
  /** @param {Py.Texts} texts @param {string} topic @param {string} language */
  constructor(texts, topic, language) {
    this.texts = texts;
    this.topic = topic;
    this.language = language;
  }

  // With more topics, as a tab's answer brings.
  with(/** @type {Py.Texts} */ texts) {
    return new Words({ ...this.texts, ...texts }, this.topic, this.language);
  }

  /** @param {string} key @param {Record<string, Py.Words>} values @returns {string} */
  say(key, values = {}) {
    const [topic, name] = key.split(".");
    return this.texts[topic][name].replace(/\{(\w+)(?:\|(.*?)\|(.*?))?\}/g, (_, field, one, many) => {
      const value = values[field];
      if (one !== undefined) return value === 1 ? one : many;
      return this.of(value);
    });
  }

  // A sentence as [key, values], a number, or text to show as it is.
  /** @param {Py.Words} words @returns {string} */
  of(words) {
    if (Array.isArray(words)) return this.say(...words);
    return typeof words === "number" ? formatNumber(words) : words;
  }

  // A text that the current algorithm may have its own words for.
  own(/** @type {string} */ name) {
    return this.texts[this.topic][name] ?? this.texts.player[name];
  }
}

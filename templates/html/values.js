// Typed text to the numbers that the tree compares, and numbers back to text. Dates and times are held in days.

const DAY_MILLISECONDS = 86400000;
const MISSING = null;

// A category's index or a number; MISSING for an empty field, and NaN for text that cannot be read.
function valueIn(control, { kind, unit }) {
  if (control.validity.badInput) return NaN;
  const text = control.value.normalize("NFKC").replace("−", "-").trim();
  if (!text) return MISSING;
  if (kind === "category") return Number(text);
  if (control.type !== "text") return control.valueAsNumber / DAY_MILLISECONDS;
  const number = kind === "duration" ? durationIn(text) : numberIn(text.replace(unit.normalize("NFKC"), "").trim());
  const isMarker = (marker) => marker.toLowerCase() === text.toLowerCase() || numberIn(marker) === number;
  return data.missingMarkers.some(isMarker) ? MISSING : number;
}

// From 0 for January or Monday. Day 0 was a Thursday.
function datePart(days, part) {
  if (days === MISSING) return MISSING;
  return part === "month" ? new Date(Math.round(days * DAY_MILLISECONDS)).getUTCMonth() : (((Math.floor(days) + 3) % 7) + 7) % 7;
}

// With the training table's decimal mark if the text allows it, and otherwise with the other one.
function numberIn(text) {
  const bare = text.replace(/^([-+]?) ?[$€£¥₹₩] ?| ?[$€£¥₹₩元]$/, "$1").replace(/^(\d.*)-$/, "-$1");
  for (const [decimal, group] of data.decimalComma ? [",.", ".,"] : [".,", ",."]) {
    const form = new RegExp(`^[-+]?([1-9]\\d{0,2}([${group} ']\\d{3})+|\\d*)([${decimal}]\\d*)?(e[-+]?\\d+)?$`, "i");
    const number = Number(bare.replace(new RegExp(`[${group} ']`, "g"), "").replace(decimal, "."));
    if (bare && form.test(bare) && Number.isFinite(number)) return number;
  }
  return NaN;
}

function durationIn(text) {
  const parts = /^(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?$/.exec(text);
  if (!parts) return NaN;
  const [, sign, hours, minutes, seconds = 0] = parts;
  const milliseconds = Math.round((hours * 3600 + minutes * 60 + Number(seconds)) * 1000);
  return (sign ? -milliseconds : milliseconds) / DAY_MILLISECONDS;
}

// Never 0% for a few, or 100% for nearly all.
function percentText(share) {
  if (share < 0.0005) return "<0.1%";
  if (share >= 0.9995 && share < 1 - data.tolerance) return ">99.9%";
  return share.toLocaleString("en", { style: "percent", maximumFractionDigits: 1 });
}

// A predicted number, written as the picture writes them.
function targetText(number) {
  const { kind, decimals, form } = data.target;
  const seconds = Math.round(number * 86400);
  if (kind === "date" || kind === "datetime") {
    return new Date(seconds * 1000).toISOString().slice(0, kind === "date" ? 10 : 19).replace("T", " ");
  }
  if (kind === "time" || kind === "duration") {
    const hours = String(Math.floor(Math.abs(seconds) / 3600)).padStart(kind === "time" ? 2 : 1, "0");
    const rest = new Date(Math.abs(seconds) * 1000).toISOString().slice(13, 19).replace(/:00$/, "");
    return `${seconds < 0 ? "-" : ""}${hours}${rest}`;
  }
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals, signDisplay: "negative" };
  const [, sign, size] = /^(-?)(.*)/.exec(number.toLocaleString("en", digits));
  return sign + filled(form, { number: size }) + (kind === "percent" ? "%" : "");
}

// Numbers and lists as the pages write them.

export const sum = (numbers) => numbers.reduce((total, number) => total + number, 0);
export const capitalised = (text) => text.charAt(0).toUpperCase() + text.slice(1);
export const joined = (parts, separator = " · ") => parts.filter(Boolean).join(separator);
export const whole = (count) => count.toLocaleString("en");
export const plural = (count, noun) => `${whole(count)} ${noun}${count === 1 ? "" : "s"}`;
export const dateAndTime = (iso) => new Date(iso).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });

export function decimal(number, digits = 2) {
  const text = number?.toFixed(digits) ?? "–";
  return text.replace("-", Number(text) ? "−" : "");
}

export const signed = (number) => (number >= 0.005 ? "+" : "") + decimal(number);

/** Only the whole is 100%. */
export const percent = (share) => `${share > 0.99 && share < 1 ? 99 : Math.round(100 * share)}%`;

/** A model's probability, which is never certain either way. */
export const chance = (probability) => (probability < 0.005 ? "under 1%" : percent(Math.min(0.99, probability)));

/** `digits` are shown under 10 seconds. */
export function duration(seconds, digits = 0) {
  if (seconds === null) return "–";
  if (seconds < 90) return `${seconds.toFixed(seconds < 10 ? digits : 0)} s`;
  return seconds < 5400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3600).toFixed(1)} h`;
}

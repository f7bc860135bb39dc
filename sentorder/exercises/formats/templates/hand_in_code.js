// Writes the codes that `exercises/codes.py` reads.

const DIGITS = "0123456789ABCDEFGHJKMNPQRSTVWXYZ";
const MODULUS = 1021;

const factorial = (size) => (size > 1 ? BigInt(size) * factorial(size - 1) : 1n);
const spelt = (number, length) =>
  [...number.toString(32).padStart(length, "0")].map((one) => DIGITS[parseInt(one, 32)]);

/** Its place among all orders of that size, from 0. */
function rank(order) {
  const smallerAfter = (place) => order.slice(place).filter((item) => item < order[place]).length;
  return order.reduce((sum, _, place) => sum * BigInt(order.length - place) + BigInt(smallerAfter(place)), 0n);
}

/** `orders` has the rows as they were shown, by number, in the pupil's order; or null for an exercise left alone. */
export function handInCode({ head, length }, orders, sizes) {
  const add = (sum, order, index) => sum * (factorial(sizes[index]) + 1n) + (order ? rank(order) + 1n : 0n);
  const body = [...head, ...spelt(orders.reduceRight(add, 0n), length - head.length - 2)];
  const rest = [...body, "0", "0"].reduce((sum, digit) => (sum * 32 + DIGITS.indexOf(digit)) % MODULUS, 1);
  const code = [...body, ...spelt((MODULUS - rest) % MODULUS, 2)].join("");
  return code.match(/.{4}/g).join("-");
}

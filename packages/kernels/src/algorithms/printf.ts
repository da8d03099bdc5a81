// Numbers as C's printf writes them. JavaScript's own methods round ties up and switch to exponents at 1e21.

export interface Format {
  /** As in `%f`, `%e` and `%g`. */
  readonly notation: 'f' | 'e' | 'g';
  readonly precision: number;
  /** One of printf's flags, or ''. */
  readonly flag: string;
  readonly width: number;
}

const view = new DataView(new ArrayBuffer(8));

/** The digits of `magnitude * 10^power`, rounded to a whole number exactly, with ties to even. */
function scaledDigits(magnitude: number, power: number): string {
  view.setFloat64(0, magnitude);
  const biased = view.getUint16(0) >> 4;
  const significand = BigInt.asUintN(52, view.getBigUint64(0)) + (biased > 0 ? 1n << 52n : 0n);
  const exponent = Math.max(biased, 1) - 1075;
  const factor = (twos: number, tens: number): bigint =>
    (10n ** BigInt(Math.max(tens, 0))) << BigInt(Math.max(twos, 0));
  const [numerator, denominator] = [significand * factor(exponent, power), factor(-exponent, -power)];
  const [quotient, twiceLeft] = [numerator / denominator, 2n * (numerator % denominator)];
  const roundsUp = twiceLeft > denominator || (twiceLeft === denominator && quotient % 2n === 1n);
  return String(roundsUp ? quotient + 1n : quotient);
}

/** `count` significant digits, and the power of ten of the first. */
function significantDigits(magnitude: number, count: number): [digits: string, exponent: number] {
  // With this many digits, no number is rounded up to the next power.
  const exponent = Number(magnitude.toExponential(30).split('e')[1]);
  const digits = scaledDigits(magnitude, count - 1 - exponent).padStart(count, '0');
  return [digits.slice(0, count), exponent + digits.length - count];
}

function formatMagnitude(magnitude: number, { notation, precision, flag }: Format): string {
  const withPoint = (digits: string, decimals: number): string => {
    const padded = digits.padStart(decimals + 1, '0');
    const point = padded.length - decimals;
    let end = padded.length;
    if (notation === 'g' && flag !== '#') while (end > point && padded[end - 1] === '0') end--;
    return padded.slice(0, point) + (end > point || flag === '#' ? '.' : '') + padded.slice(point, end);
  };
  if (notation === 'f') return withPoint(scaledDigits(magnitude, precision), precision);
  const count = notation === 'e' ? precision + 1 : Math.max(precision, 1);
  const [digits, exponent] = significantDigits(magnitude, count);
  if (notation === 'g' && exponent >= -4 && exponent < count) return withPoint(digits, count - 1 - exponent);
  return `${withPoint(digits, count - 1)}e${exponent < 0 ? '-' : '+'}${String(Math.abs(exponent)).padStart(2, '0')}`;
}

export function padText(text: string, { flag, width }: Format): string {
  return flag === '-' ? text.padEnd(width) : text.padStart(width);
}

function withSign(sign: string, digits: string, format: Format): string {
  return format.flag === '0'
    ? sign + digits.padStart(format.width - sign.length, '0')
    : padText(sign + digits, format);
}

const signOf = (isNegative: boolean, { flag }: Format): string =>
  isNegative ? '-' : flag === '+' || flag === ' ' ? flag : '';

export function formatInteger(value: number | bigint, isSigned: boolean, format: Format): string {
  return withSign(isSigned ? signOf(value < 0, format) : '', String(value < 0 ? -value : value), format);
}

/** A NaN has no sign here, as JavaScript does not keep one. */
export function formatFloat(value: number, format: Format): string {
  const sign = signOf(value < 0 || Object.is(value, -0), format);
  if (!Number.isFinite(value)) return padText(sign + (Number.isNaN(value) ? 'nan' : 'inf'), format);
  return withSign(sign, formatMagnitude(Math.abs(value), format), format);
}

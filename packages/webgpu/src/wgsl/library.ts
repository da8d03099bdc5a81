// The WGSL functions that generated code calls. WGSL lets a compiler assume that there is no NaN and no infinity, so they
// are told by their bits. It also allows its own log, sin and cos an absolute error, and has no erf, so these are
// written out, each to a relative error of a few parts in 10^7.

const factorial = (n: number): number => (n > 1 ? n * factorial(n - 1) : 1);

/** Horner's rule, for coefficients from the constant term up. */
const polynomial = (x: string, coefficients: readonly number[]): string =>
  coefficients.map((c) => `${c.toPrecision(9)}f`).reduceRight((rest, c) => `fma(${rest}, ${x}, ${c})`);

const series = (x: string, count: number, coefficient: (n: number) => number): string =>
  polynomial(
    x,
    Array.from({ length: count }, (_, n) => coefficient(n)),
  );

/** ln 2 in two parts. The first has few bits, so its product with an exponent is exact. */
const LN2_HIGH = 0.693359375;

/** A minimax fit of erfc(a) exp(a^2) / t, in powers of t - 1, where t = 2 / (2 + a). */
const SCALED_ERFC = [
  1, 1.2567528, 0.48627034, -0.21454799, -0.11764068, 0.02620976, -0.14496377, -0.18505956, -0.05822123,
];

// A constant expression may not be NaN or infinite, which is why `fromBits` is a function.
const source = (): string => `
fn fromBits(bits: u32) -> f32 { return bitcast<f32>(bits); }
fn notANumber() -> f32 { return fromBits(0x7fc00000u); }
fn infinity() -> f32 { return fromBits(0x7f800000u); }
fn magnitudeBits(x: f32) -> u32 { return bitcast<u32>(x) & 0x7fffffffu; }
fn isNan(x: f32) -> bool { return magnitudeBits(x) > 0x7f800000u; }
fn isFinite(x: f32) -> bool { return magnitudeBits(x) < 0x7f800000u; }
fn flipSign(x: f32, source: f32) -> f32 { return fromBits(bitcast<u32>(x) ^ (bitcast<u32>(source) & 0x80000000u)); }
fn areOrdered(a: f32, b: f32) -> bool { return max(magnitudeBits(a), magnitudeBits(b)) <= 0x7f800000u; }
fn equal(a: f32, b: f32) -> bool { return (a == b) & areOrdered(a, b); }
fn less(a: f32, b: f32) -> bool { return (a < b) & areOrdered(a, b); }
fn lessEqual(a: f32, b: f32) -> bool { return (a <= b) & areOrdered(a, b); }
fn atLeast(a: f32, b: f32) -> f32 { return select(a, b, less(a, b)); }
fn atMost(a: f32, b: f32) -> f32 { return select(a, b, less(b, a)); }
fn greatest(a: f32, b: f32) -> f32 { return select(atLeast(a, b), b, isNan(b)); }
fn least(a: f32, b: f32) -> f32 { return select(atMost(a, b), b, isNan(b)); }

// Adding 0 turns -0 into 0, but a compiler drops the addition.
fn plusZero(x: f32) -> f32 { return fromBits(select(bitcast<u32>(x), 0u, magnitudeBits(x) == 0u)); }
// Division may be off in its last bits, which must not take a whole quotient down by one.
fn floorOfQuotient(a: f32, b: f32) -> f32 {
  let quotient = a / b;
  let whole = round(quotient);
  let isExact = equal(b, round(b)) & less(abs(a), 0x1p24f) & equal(whole * b, a);
  return select(floor(quotient), whole, isExact);
}

// x 2^n for a whole n, in two halves so that each is a normal number.
fn scaled(x: f32, n: f32) -> f32 {
  let whole = i32(clamp(n, -252.0, 254.0));
  let half = whole >> 1u;
  return x * fromBits(u32(half + 127) << 23u) * fromBits(u32(whole - half + 127) << 23u);
}
// For |r| up to ln 2 / 2.
fn smallExpm1(r: f32) -> f32 { return fma(r * r, ${series('r', 6, (n) => 1 / factorial(n + 2))}, r); }
// n and r, where x = n ln 2 + r.
fn reduceByLn2(x: f32) -> vec2f {
  let n = round(x * ${Math.LOG2E}f);
  return vec2f(n, fma(n, ${LN2_HIGH - Math.LN2}f, fma(n, -${LN2_HIGH}f, x)));
}
fn accurateExp(x: f32) -> f32 {
  let parts = reduceByLn2(clamp(x, -104.0, 89.0));
  return select(scaled(1.0 + smallExpm1(parts.y), parts.x), x, isNan(x));
}
fn expm1(x: f32) -> f32 {
  let parts = reduceByLn2(clamp(x, -20.0, 89.0));
  let small = smallExpm1(parts.y);
  let half = scaled(0.5, parts.x);
  return select(select(2.0 * fma(small, half, half - 0.5), small, parts.x == 0.0), x, isNan(x));
}
fn accurateTanh(x: f32) -> f32 {
  let grown = expm1(2.0 * min(abs(x), 10.0));
  return select(flipSign(select(grown / (grown + 2.0), 1.0, abs(x) > 9.0), x), x, isNan(x));
}

// log((1 + s) / (1 - s)), for |s| up to 0.18.
fn twiceAtanh(s: f32) -> f32 { let z = s * s; return s * ${series('z', 5, (n) => 2 / (2 * n + 1))}; }
// n and log m, where |x| = 2^n m with m between sqrt(1/2) and sqrt(2). A subnormal number is its bits times 2^-149.
fn logParts(x: f32) -> vec2f {
  let isSubnormal = magnitudeBits(x) < 0x800000u;
  let bits = i32(select(magnitudeBits(x), bitcast<u32>(f32(magnitudeBits(x))), isSubnormal));
  let n = (bits - 0x3f3504f3) >> 23u;
  let m = bitcast<f32>(bits - (n << 23u));
  return vec2f(f32(n - select(0, 149, isSubnormal)), twiceAtanh((m - 1.0) / (m + 1.0)));
}
fn accurateLog(x: f32) -> f32 {
  let parts = logParts(x);
  let positive = select(x, fma(parts.x, ${Math.LN2}f, parts.y), isFinite(x));
  return select(select(positive, notANumber(), bitcast<i32>(x) < 0), fromBits(0xff800000u), magnitudeBits(x) == 0u);
}
fn log1p(x: f32) -> f32 {
  if (less(abs(x), 0.29)) { return twiceAtanh(x / (x + 2.0)); }
  return accurateLog(x + 1.0);
}

// With the special cases of C's pow. A small whole power is multiplied out, so that 10^2 is exactly 100.
fn accuratePow(x: f32, y: f32) -> f32 {
  let isWhole = equal(round(y), y);
  if (isWhole & (abs(y) <= 16.0)) {
    var product = 1.0;
    var factor = x;
    for (var left = u32(abs(y)); left > 0u; left >>= 1u) {
      product = select(product, product * factor, (left & 1u) == 1u);
      factor *= factor;
    }
    return select(product, 1.0 / product, y < 0.0);
  }
  if (equal(x, 1.0)) { return 1.0; }
  if (!areOrdered(x, y) | (!isWhole & isFinite(x) & (x < 0.0))) { return notANumber(); }
  let parts = logParts(x);
  let fraction = y * parts.y * ${Math.LOG2E}f;
  let n = round(fma(y, parts.x, fraction));
  var magnitude = select(0.0, infinity(), (abs(x) > 1.0) == (y > 0.0));
  if (abs(x) == 1.0) {
    magnitude = 1.0;
  } else if (isFinite(x) & (magnitudeBits(x) != 0u) & less(abs(n), 160.0)) {
    // The high half of y times the exponent is exact.
    let high = fromBits(bitcast<u32>(y) & 0xfffff000u);
    let rest = fma(high, parts.x, -n) + fma(y - high, parts.x, fraction);
    magnitude = scaled(1.0 + smallExpm1(rest * ${Math.LN2}f), n);
  }
  let isOdd = isWhole & (abs(y) < 0x1p24f) & ((i32(y) & 1) == 1);
  return select(magnitude, flipSign(magnitude, x), isOdd);
}

fn erfc(x: f32) -> f32 {
  let a = min(abs(x), 10.1);
  let t = 2.0 / (a + 2.0);
  let u = t - 1.0;
  // exp would magnify the rounding error of a^2, so the square is split into an exact part and a small one.
  let high = fromBits(bitcast<u32>(a) & 0xfffff000u);
  let gaussian = accurateExp(-high * high) * (1.0 + smallExpm1((high - a) * (high + a)));
  let tail = gaussian * t * ${polynomial('u', SCALED_ERFC)};
  return select(select(tail, 2.0 - tail, x < 0.0), x, isNan(x));
}
fn erf(x: f32) -> f32 {
  if (!less(abs(x), 1.0)) { return flipSign(1.0 - erfc(abs(x)), x); }
  let z = x * x;
  return x * ${series('z', 11, (n) => ((2 / Math.sqrt(Math.PI)) * (-1) ** n) / (factorial(n) * (2 * n + 1)))};
}

fn highProduct(a: u32, b: u32) -> u32 {
  let middle = (a >> 16u) * (b & 0xffffu) + (((a & 0xffffu) * (b & 0xffffu)) >> 16u);
  return (a >> 16u) * (b >> 16u) + (middle >> 16u) + (((a & 0xffffu) * (b >> 16u) + (middle & 0xffffu)) >> 16u);
}
// 32 bits of 1 / 2π, from a position that counts from 32 before the point.
fn turnsPerRadian(position: u32) -> u32 {
  const words = array(0u, 0x28be60dbu, 0x9391054au, 0x7f09d5f4u, 0x7d4d3770u, 0x36d8a566u, 0x4f10e410u, 0x7f9458eau);
  let shift = position & 31u;
  return (words[position >> 5u] << shift) | ((words[(position >> 5u) + 1u] >> 1u) >> (31u - shift));
}
// sin(|x| + quarters π/2), for an x of any size: Payne-Hanek reduction, to a 64-bit fraction of a turn.
fn wave(x: f32, quarters: u32) -> f32 {
  if (!isFinite(x)) { return notANumber(); }
  var r = abs(x);
  var quadrant = 0u;
  if (r > 0.785) {
    let mantissa = (bitcast<u32>(r) & 0x7fffffu) | 0x800000u;
    let position = (bitcast<u32>(r) >> 23u) - 118u;
    let middle = turnsPerRadian(position + 32u);
    let carried = highProduct(mantissa, turnsPerRadian(position + 64u));
    let low = mantissa * middle + carried;
    let high = mantissa * turnsPerRadian(position) + highProduct(mantissa, middle) + u32(low < carried);
    quadrant = (high + 0x20000000u) >> 30u;
    r = fma(f32(low), 0x1p-32f, f32(bitcast<i32>(high - (quadrant << 30u)))) * ${(2 * Math.PI) / 2 ** 32}f;
  }
  quadrant += quarters;
  let z = r * r;
  let sine = r * ${series('z', 5, (n) => (-1) ** n / factorial(2 * n + 1))};
  let cosine = ${series('z', 6, (n) => (-1) ** n / factorial(2 * n))};
  let value = select(sine, cosine, (quadrant & 1u) == 1u);
  return select(value, -value, (quadrant & 2u) == 2u);
}
`;

let functions: Map<string, string> | undefined;

/** The functions that some code calls, directly or not. */
export function libraryFor(code: string): string {
  functions ??= new Map(
    source()
      .replace(/^ *\/\/.*\n/gm, '')
      .split(/^fn /m)
      .slice(1)
      .map((text) => [text.slice(0, text.indexOf('(')), `fn ${text}`]),
  );
  const texts = new Set([code]);
  for (const text of texts)
    for (const [name] of text.matchAll(/\w+(?=\()/g)) texts.add(functions.get(name) ?? code);
  return [...texts].slice(1).join('');
}

// The regular expressions of a browser bundle agree with re2js, which serves everywhere else.
import fc from 'fast-check';
import { RE2JS } from 're2js';
import { expect, test } from 'vitest';
import { RE2JS as browser } from '../src/browser/regex.js';

const utf8 = (text: string) => new TextEncoder().encode(text);
const TEXTS = [
  ...['', 'a', 'ab', 'aab AB', 'a\nb\n', 'a-]{2}^\\', 'αβ É é 😀 7', '\t\v\r\u00a0_'].map(utf8),
  Uint8Array.of(97, 0xff, 0xe2, 0x82, 98),
];

/** Everything that the kernels can see of a pattern. */
function behaviour(library: typeof browser, pattern: string): unknown {
  let regex: ReturnType<typeof browser.compile>;
  try {
    regex = library.compile(pattern);
  } catch {
    return 'refused';
  }
  return TEXTS.map((text) => {
    const matcher = regex.matcher(text);
    const spans: number[][] = [];
    for (let from = 0; from <= text.length; from++) {
      if ((text[from] & 0xc0) === 0x80 || !matcher.find(from)) continue;
      for (let group = 0; group <= regex.groupCount(); group++)
        spans.push([from, matcher.start(group), matcher.end(group)]);
    }
    return [regex.testExact(text), spans.join(' ')];
  });
}

function expectSame(pattern: string): void {
  expect(behaviour(browser, pattern), pattern).toEqual(behaviour(RE2JS, pattern));
}

const ATOMS =
  String.raw`a b . é 😀 - ] } { \. \\ \n \v \x61 \x{3b1} \141 \0 \d \D \s \S \w \W \pL \PL \p{Lu} \p{Greek}
  \p{^Greek} \P{^Ll} \p{Any} [ab] [^a] []a] [^]a] [a-] [a-c\d] [^\W_] [\x00-\x{ff}] [[:punct:]] [[:^alpha:]b] [[:space:]]
  [&&^~~] \Qa-]\E`.split(/\s+/);
const ASSERTIONS = String.raw`^ $ \A \z \b \B`.split(' ');

test.each([
  ...ATOMS,
  ...ASSERTIONS,
  ...String.raw`(?i)aé (?i)[a-b]+ (?s).+ (?m)^.$ (?U)a+ (?U)a+? (?s:.)(.) (?s)(?-s).+ (a(?s)).+ (?P<x>a)(?<y>b)? a{2}
    (a*)* (a*)+b (a|ab)(b?) ((a)|b)+ (|a)+ (?:a?){2,}? a(?i)ab?|b (a{0,2}?)b a{0} a{1,} a{,2} a{01} ^* a|| (a)|b \Qa`.split(
    /\s+/,
  ),
])('%s matches as in RE2', (pattern) => {
  expect(behaviour(browser, pattern)).not.toBe('refused');
  expectSame(pattern);
});

test.each(
  String.raw`( ) [ [a [b-a] a** a*?? * (*) (?=a) (?!a) (?<=a) (a)\1 \q \ \x{110000} a{1001} a{2,1} (a{1000}){1000} \p{Nope} [[:nope:]] (?z)`.split(
    ' ',
  ),
)('%s is refused, as in RE2', (pattern) => {
  expect([behaviour(browser, pattern), behaviour(RE2JS, pattern)]).toEqual(['refused', 'refused']);
});

test('patterns made of such parts match as in RE2', () => {
  const repeated = fc.tuple(fc.constantFrom(...ATOMS), fc.constantFrom('', '', '*', '+', '?', '+?', '{1,2}'));
  const part = fc.oneof(
    { arbitrary: repeated.map((parts) => parts.join('')), weight: 4 },
    { arbitrary: fc.constantFrom(...ASSERTIONS), weight: 1 },
  );
  const sequence = fc.array(part, { maxLength: 3 }).map((parts) => parts.join(''));
  const pattern = fc
    .tuple(fc.constantFrom('', '(?s)', '(?m)', '(?U)'), sequence, sequence, sequence)
    .map(([flags, left, right, tail]) => `${flags}(${left}|${right})${tail}`);
  fc.assert(fc.property(pattern, expectSame), { seed: 1, numRuns: 300 });
});

test('a pattern that makes a backtracking engine take exponential time is answered', () => {
  expect(browser.compile('(a+)+b').testExact(utf8('a'.repeat(5000)))).toBe(false);
});

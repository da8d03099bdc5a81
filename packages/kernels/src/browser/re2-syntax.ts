// Reads a pattern in RE2's syntax into an automaton. What RE2 refuses is refused here too.
// A RegExp stands only for the set of characters that one state takes.
import type { State } from './automaton.js';

const PERL_CLASSES: Readonly<Record<string, string>> = { d: '0-9', s: '\\t\\n\\f\\r ', w: '0-9A-Za-z_' };
const POSIX_CLASSES = new Map(
  Object.entries({
    alnum: '0-9A-Za-z',
    alpha: 'A-Za-z',
    ascii: '\\x00-\\x7f',
    blank: '\\t ',
    cntrl: '\\x00-\\x1f\\x7f',
    digit: '0-9',
    graph: '\\x21-\\x7e',
    lower: 'a-z',
    print: '\\x20-\\x7e',
    punct: '\\x21-\\x2f\\x3a-\\x40\\x5b-\\x60\\x7b-\\x7e',
    space: '\\t-\\r ',
    upper: 'A-Z',
    word: '0-9A-Za-z_',
    xdigit: '0-9A-Fa-f',
  }),
);
const CONTROL_CODES: Readonly<Record<string, number>> = { a: 7, t: 9, n: 10, v: 11, f: 12, r: 13 };
const isWord = (byte = 0): boolean => /\w/.test(String.fromCharCode(byte));
const NEWLINE = 10;
/** By the letter after the backslash; `^` and `$` are those of multi-line mode. */
const ASSERTIONS: Readonly<Record<string, State['holds']>> = {
  A: (before) => before === undefined,
  z: (_, after) => after === undefined,
  b: (before, after) => isWord(before) !== isWord(after),
  B: (before, after) => isWord(before) === isWord(after),
  '^': (before = NEWLINE) => before === NEWLINE,
  $: (_, after = NEWLINE) => after === NEWLINE,
};
const MAX_REPEAT = 1000;
const MAX_NESTING = 1000;
const MAX_PIECES = 100_000;

const literal = (code: number): string => `\\u{${code.toString(16)}}`;
const codeOf = (character: string): number => character.codePointAt(0) as number;
const set = (members: string, isNegated: unknown): string => `[${isNegated ? '^' : ''}${members}]`;

/** Builds the states of a part of the pattern, given the state that follows it. A repeat builds it many times. */
type Piece = (next: State) => State;

const step =
  (action: Omit<State, 'next'>): Piece =>
  (next) => ({ ...action, next: [next] });
const captured =
  (piece: Piece, group: number): Piece =>
  (next) => ({ slot: 2 * group, next: [piece({ slot: 2 * group + 1, next: [next] })] });

export function parse(pattern: string): { start: State; groupCount: number } {
  let at = 0;
  let groupCount = 0;
  let built = 0;
  /** The letters of RE2's flags in force. */
  let flags = '';

  function take(sticky: RegExp): RegExpExecArray | null {
    sticky.lastIndex = at;
    const match = sticky.exec(pattern);
    if (match) at = sticky.lastIndex;
    return match;
  }

  function fail(problem: string): never {
    throw new SyntaxError(`${problem} at character ${at + 1}`);
  }

  function character(): number {
    const octal = take(/\\(0[0-7]{0,2}|[1-7][0-7]{1,2})/y);
    if (octal) return Number.parseInt(octal[1], 8);
    const hex = take(/\\x(?:(\p{AHex}{2})|\{(\p{AHex}+)\})/uy);
    if (hex) return Number.parseInt(hex[1] ?? hex[2], 16);
    const control = take(/\\([atnvfr])/y);
    if (control) return CONTROL_CODES[control[1]];
    const plain = take(/\\(?![\dA-Za-z])(\p{ASCII})|([^\\])/uy);
    return plain ? codeOf(plain[1] ?? plain[2]) : fail(at < pattern.length ? 'invalid escape' : 'missing ]');
  }

  /** `\d` or `\p{Greek}`, and their opposites. */
  function namedClass(): string | undefined {
    const perl = take(/\\([dsw])/iy)?.[1];
    if (perl) return set(PERL_CLASSES[perl.toLowerCase()], perl < 'a');
    const unicode = take(/\\(p)(?:\{(\^?)(\w+)\}|(\w))/iy);
    if (!unicode) return undefined;
    const [, letter, caret, long, name = long] = unicode;
    const isScript = !/^(Any|[CLMNPSZ][a-z]?)$/.test(name);
    return set(`\\p{${isScript ? 'sc=' : ''}${name}}`, (letter === 'P') !== (caret === '^'));
  }

  function classMember(): string {
    const posix = take(/\[:(\^?)(\w*):\]/y);
    if (posix) return set(POSIX_CLASSES.get(posix[2]) ?? fail('unknown class'), posix[1]);
    return namedClass() ?? literal(character()) + (take(/-(?=[^\]])/y) ? `-${literal(character())}` : '');
  }

  function bracketClass(): string {
    const isNegated = take(/\^/y);
    // A bracket that comes first is a member.
    let members = classMember();
    while (!take(/\]/y)) members += classMember();
    return set(members, isNegated);
  }

  const build = (piece: Piece, next: State): State =>
    ++built > MAX_PIECES ? fail('the pattern is too large') : piece(next);
  const oneOf = (members: string): Piece =>
    step({ takes: new RegExp(members, flags.includes('i') ? 'iv' : 'v') });

  /** What follows an opening parenthesis: a group, or nothing for `(?i)`, whose flags last to the end of the outer group. */
  function group(depth: number): Piece[] {
    const outerFlags = flags;
    const change = take(/\?([imsU]*)(?:-([imsU]+))?([:)])/y);
    if (change) flags = [...new Set(flags + change[1])].filter((flag) => !change[2]?.includes(flag)).join('');
    if (change?.[3] === ')') return [];
    if (!change && !take(/\?P?<\w+>|(?!\?)/y)) fail('unsupported group');
    const index = change ? 0 : ++groupCount;
    const inside = depth < MAX_NESTING ? alternatives(depth + 1) : fail('groups nest too deeply');
    if (!take(/\)/y)) fail('missing )');
    flags = outerFlags;
    return [index ? captured(inside, index) : inside];
  }

  function atoms(depth: number): Piece[] {
    const [token, assertion, quoted] = take(/[([.^$]|\\([AzbB])|\\Q(.*?)(?:\\E|$)/sy) ?? [];
    if (token === '(') return group(depth);
    if (token === '[') return [oneOf(bracketClass())];
    if (token === '.') return [oneOf(flags.includes('s') ? '[\\s\\S]' : '[^\\n]')];
    if (quoted !== undefined) return [...quoted].map((each) => oneOf(literal(codeOf(each))));
    if (!token) return [oneOf(namedClass() ?? literal(character()))];
    return [
      step({ holds: ASSERTIONS[assertion ?? (flags.includes('m') ? token : token === '^' ? 'A' : 'z')] }),
    ];
  }

  function repeated(piece: Piece, [, sign, from, comma, to, lazy]: RegExpExecArray): Piece {
    const least = Number(from ?? sign === '+');
    const most = sign === '?' ? 1 : sign || (comma && !to) ? undefined : Number(to ?? from);
    if (least > (most ?? MAX_REPEAT) || (most ?? 0) > MAX_REPEAT) fail('invalid repeat count');
    const isGreedy = flags.includes('U') === (lazy === '?');
    const choice = (more: State, done: State): State[] => (isGreedy ? [more, done] : [done, more]);
    return (next) => {
      let state = next;
      if (most === undefined) {
        // As in RE2, `x*` is `(x+)?`, and `x{3,}` is `xxx+`.
        const again: State = { next: [] };
        state = build(piece, again);
        again.next.push(...choice(state, next));
        if (least === 0) state = { next: choice(state, next) };
      }
      for (let count = most ?? least - 1; count > 0; count--) {
        state = count > least ? { next: choice(build(piece, state), next) } : build(piece, state);
      }
      return state;
    };
  }

  function alternatives(depth: number): Piece {
    const branches: Piece[][] = [[]];
    for (let wasRepeat = false; at < pattern.length && pattern[at] !== ')'; ) {
      const pieces = branches[branches.length - 1];
      const repeat = take(/(?:([*+?])|\{(0|[1-9]\d*)(,(0|[1-9]\d*)?)?\})(\??)/y);
      if (repeat) pieces.push(repeated((!wasRepeat && pieces.pop()) || fail('nothing to repeat'), repeat));
      else if (take(/\|/y)) branches.push([]);
      else for (const atom of atoms(depth)) pieces.push(atom);
      wasRepeat = repeat !== null;
    }
    return (next) => ({
      next: branches.map((pieces) => pieces.reduceRight((state, piece) => build(piece, state), next)),
    });
  }

  const whole = alternatives(0);
  if (at < pattern.length) fail('unexpected )');
  return { start: captured(whole, 0)({ next: [] }), groupCount };
}

// Rewrites a pattern from RE2's syntax to JavaScript's, for the `v` flag. What RE2 refuses is refused here too.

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
const ASSERTIONS: Readonly<Record<string, string>> = { A: '^', z: '$', b: '\\b', B: '\\B' };
const ANY = '[\\s\\S]';
const MAX_REPEAT = 1000;

const literal = (code: number): string => `\\u{${code.toString(16)}}`;
const codeOf = (character: string): number => character.codePointAt(0) as number;
const set = (members: string, isNegated: unknown): string => `[${isNegated ? '^' : ''}${members}]`;

export interface Translation {
  readonly source: string;
  readonly ignoresCase: boolean;
  readonly groupCount: number;
}

export function translate(pattern: string): Translation {
  let at = 0;
  let groupCount = 0;
  /** The letters of RE2's flags in force, and of those around each open group. */
  let flags = '';
  const outerFlags: string[] = [];
  /** `folds` is given for the pieces that match a character: whether they ignore its case. */
  const pieces: { text: string; folds?: boolean }[] = [];
  const add = (text: string): unknown => pieces.push({ text });
  const addAtom = (text: string): unknown => pieces.push({ text, folds: flags.includes('i') });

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

  function openGroup(): void {
    const change = take(/\?([imsU]*)(?:-([imsU]+))?([:)])/y);
    if (change?.[3] !== ')') {
      if (!change && !take(/\?P?<\w+>|(?!\?)/y)) fail('unsupported group');
      if (!change) groupCount++;
      outerFlags.push(flags);
      add(change ? '(?:' : '(');
    }
    if (change) flags = [...(flags + change[1])].filter((flag) => !change[2]?.includes(flag)).join('');
  }

  function repetition(): boolean {
    const match = take(/([*+?]|\{(0|[1-9]\d*)(?:,(0|[1-9]\d*)?)?\})(\??)/y);
    if (!match) return false;
    const [, operator, least, most = least, lazy] = match;
    if (Number(most) > MAX_REPEAT) fail(`more than ${MAX_REPEAT} repeats`);
    // Here `a*` and then `?` would pass for one operator; the engine finds the other misplaced ones.
    if (/^[*+?{]|^\($/.test(pieces.at(-1)?.text ?? '')) fail('nothing to repeat');
    add(operator + (flags.includes('U') === (lazy === '') ? '?' : ''));
    return true;
  }

  while (at < pattern.length) {
    if (repetition()) continue;
    const [token, assertion, quoted] = take(/[()[|.^$]|\\([AzbB])|\\Q(.*?)(?:\\E|$)/sy) ?? [];
    const isMultiline = flags.includes('m');
    if (token === '(') openGroup();
    else if (token === ')') {
      flags = outerFlags.pop() ?? fail('unexpected )');
      add(')');
    } else if (token === '|') add('|');
    else if (token === '[') addAtom(bracketClass());
    else if (token === '.') add(flags.includes('s') ? ANY : '[^\\n]');
    else if (token === '^') add(isMultiline ? '(?:^|(?<=\\n))' : '(?:^)');
    else if (token === '$') add(isMultiline ? '(?:$|(?=\\n))' : '(?:$)');
    else if (assertion) add(`(?:${ASSERTIONS[assertion]})`);
    else if (quoted !== undefined) for (const each of quoted) addAtom(literal(codeOf(each)));
    else addAtom(namedClass() ?? literal(character()));
  }
  if (outerFlags.length > 0) fail('missing )');

  // Only newer engines can ignore case in a part of a pattern, so they are asked to only if it is needed.
  const ignoresCase = pieces.some(({ folds }) => folds) && pieces.every(({ folds }) => folds !== false);
  const source = pieces.map(({ text, folds }) => (folds && !ignoresCase ? `(?i:${text})` : text)).join('');
  return { source, ignoresCase, groupCount };
}

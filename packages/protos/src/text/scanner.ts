// Splits the text format into punctuation, words and quoted strings.

const SPACE = /\s*/y;
const COMMENT = /#[^\r\n]*/y;
const WORD = /[\w.+-]+/y;
const ESCAPE =
  /([0-7]{1,3})|[xX]([\da-fA-F]{1,2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|[abfnrtv\\'"?]/y;
const CONTROL_ESCAPES: Readonly<Record<string, number>> = { a: 7, b: 8, t: 9, n: 10, v: 11, f: 12, r: 13 };

export class Scanner {
  readonly #text: string;
  readonly #encoder = new TextEncoder();
  #position = 0;
  #tokenStart = 0;
  #buffer = new Uint8Array(256);
  #length = 0;

  constructor(text: string) {
    this.#text = text;
  }

  /** The first character of the next token; empty at the end. */
  peek(): string {
    do this.#match(SPACE);
    while (this.#match(COMMENT));
    this.#tokenStart = this.#position;
    return this.#text.charAt(this.#position);
  }

  accept(punctuation: string): boolean {
    if (this.peek() !== punctuation) return false;
    this.#position++;
    return true;
  }

  expect(punctuation: string): void {
    if (!this.accept(punctuation)) this.unexpected(`"${punctuation}"`);
  }

  /** A name or a number. */
  word(wanted: string): string {
    const sign = this.accept('-') ? '-' : '';
    this.peek();
    if (!this.#match(WORD)) this.unexpected(wanted);
    return sign + this.#text.slice(this.#tokenStart, this.#position);
  }

  atString(): boolean {
    const next = this.peek();
    return next === '"' || next === "'";
  }

  /** One or more adjacent quoted strings, as bytes that are valid until the next call. */
  string(): Uint8Array {
    if (!this.atString()) this.unexpected('a quoted string');
    this.#length = 0;
    while (this.atString()) this.#quoted();
    return this.#buffer.subarray(0, this.#length);
  }

  unexpected(wanted: string): never {
    const rest = this.#text.slice(this.#tokenStart, this.#tokenStart + 24).split(/[\r\n]/)[0];
    this.fail(`expected ${wanted}, got ${rest ? JSON.stringify(rest) : 'the end of the text'}`);
  }

  fail(reason: string): never {
    const lines = this.#text.slice(0, this.#tokenStart).split(/\r\n?|\n/);
    throw new SyntaxError(`line ${lines.length}, column ${lines[lines.length - 1].length + 1}: ${reason}`);
  }

  #match(pattern: RegExp): boolean {
    pattern.lastIndex = this.#position;
    if (!pattern.test(this.#text)) return false;
    this.#position = pattern.lastIndex;
    return true;
  }

  #quoted(): void {
    const quote = this.#text[this.#position++];
    for (;;) {
      const code = this.#text.codePointAt(this.#position++);
      if (code === undefined || code === 10) this.fail('the string has no closing quote');
      if (code === quote.charCodeAt(0)) return;
      if (code === 92) this.#escape();
      else if (code < 128) this.#push(code);
      else {
        if (code > 0xffff) this.#position++;
        this.#pushCharacter(code);
      }
    }
  }

  #escape(): void {
    ESCAPE.lastIndex = this.#position;
    const match = ESCAPE.exec(this.#text);
    if (!match) this.fail(`\\${this.#text.charAt(this.#position)} does not start a valid escape`);
    const [whole, octal, hex, short, long] = match;
    this.#position += whole.length;
    if (octal) this.#push(Number.parseInt(octal, 8));
    else if (hex) this.#push(Number.parseInt(hex, 16));
    else if (short || long) this.#pushCharacter(this.#withLowSurrogate(Number.parseInt(short ?? long, 16)));
    else this.#push(CONTROL_ESCAPES[whole] ?? whole.charCodeAt(0));
  }

  #withLowSurrogate(code: number): number {
    if (code >> 10 !== 0xd800 >> 10 || !this.#match(/\\u[dD][c-fC-F][\da-fA-F]{2}/y)) return code;
    const low = Number.parseInt(this.#text.slice(this.#position - 4, this.#position), 16);
    return 0x10000 + ((code & 0x3ff) << 10) + (low & 0x3ff);
  }

  #pushCharacter(code: number): void {
    for (const byte of this.#encoder.encode(String.fromCodePoint(code))) this.#push(byte);
  }

  #push(byte: number): void {
    if (this.#length === this.#buffer.length) {
      const larger = new Uint8Array(this.#length * 2);
      larger.set(this.#buffer);
      this.#buffer = larger;
    }
    this.#buffer[this.#length++] = byte;
  }
}

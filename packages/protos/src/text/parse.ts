// Reads the text format by writing the same fields in binary.
import protobuf from 'protobufjs/minimal.js';
import { finish, nestingLimit } from '../binary.js';
import { DELIMITED } from '../codec/layout.js';
import type { MessageName } from '../generated/text-schema.js';
import { toInt64 } from '../int64.js';
import { Scanner } from './scanner.js';
import { type Field, fieldsOf, type Index, schema, wireTypeOf } from './schema.js';

const INTEGER = /^(-?)(?:(0[xX][\da-fA-F]+|[1-9]\d*|0)|0([0-7]+))$/;
const FLOAT = /^(-?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?)f?$/i;

/**
 * Converts a message from the text format (`.pbtxt`) to binary. Fields that the schema lacks are skipped,
 * unless the text has no other. Throws a `SyntaxError` that gives the line and column.
 */
export function textToBinary(message: MessageName, text: string): Uint8Array {
  const parser = new Parser(text);
  const { known, firstUnknown } = parser.fields(message, '', 0);
  if (!known && firstUnknown) throw new SyntaxError(`a ${message} has no field "${firstUnknown}"`);
  return finish(parser.writer);
}

class Parser {
  readonly writer = protobuf.Writer.create();
  readonly #scanner: Scanner;

  constructor(text: string) {
    this.#scanner = new Scanner(text);
  }

  /** Reads fields up to `closer`. With no message type, they are all skipped. */
  fields(
    message: string | undefined,
    closer: string,
    depth: number,
  ): { known: number; firstUnknown?: string } {
    const scanner = this.#scanner;
    if (depth > nestingLimit()) scanner.fail(`messages are nested more than ${nestingLimit()} deep`);
    const fields = message === undefined ? undefined : fieldsOf(message);
    const seen = new Set<Field>();
    let firstUnknown: string | undefined;
    while (!scanner.accept(closer)) {
      const name = this.#fieldName(closer);
      if (message === 'Any' && fields && name.includes('/')) {
        this.#expandedAny(name.slice(1, -1), fields, seen, depth);
        continue;
      }
      const field = fields?.get(name);
      if (!field) firstUnknown ??= name;
      else if (seen.has(field) && !field.repeated && !schema().messages.has(field.type)) {
        scanner.fail(`"${name}" is given twice in one ${message}`);
      } else seen.add(field);
      this.#values(field, depth);
      if (!scanner.accept(',')) scanner.accept(';');
    }
    return { known: seen.size, firstUnknown };
  }

  #fieldName(closer: string): string {
    const scanner = this.#scanner;
    if (!scanner.accept('[')) return scanner.word(closer ? `a field name or "${closer}"` : 'a field name');
    // An extension or an expanded Any, such as [type.googleapis.com/some.Type].
    const parts: string[] = [];
    do parts.push(scanner.word('a type name'));
    while (scanner.accept('/'));
    scanner.expect(']');
    return `[${parts.join('/')}]`;
  }

  /** `[prefix/package.Type] { ... }` stands for both fields of an Any. A type that the schema lacks keeps only its URL. */
  #expandedAny(typeUrl: string, fields: Index<Field>, seen: Set<Field>, depth: number): void {
    const scanner = this.#scanner;
    const [url, value] = [fields.get('type_url'), fields.get('value')] as Field[];
    if (seen.size > 0) scanner.fail('an Any holds one message');
    seen.add(url).add(value);
    this.writer.uint32((url.id << 3) | DELIMITED).string(typeUrl);
    const type = /\/(?:tensorflow\.|google\.protobuf\.(?=Any$))([\w.]+)$/.exec(typeUrl)?.[1] ?? '';
    scanner.accept(':');
    if (schema().messages.has(type)) this.#value({ ...value, type }, depth);
    else this.#message(undefined, depth);
    if (!scanner.accept(',')) scanner.accept(';');
  }

  #values(field: Field | undefined, depth: number): void {
    const scanner = this.#scanner;
    const hasColon = scanner.accept(':');
    if (!hasColon && !['{', '<', '['].includes(scanner.peek())) scanner.unexpected('":" or "{"');
    if (!scanner.accept('[')) {
      this.#value(field, depth);
      return;
    }
    if (field && !field.repeated) scanner.fail(`"${field.name}" takes one value, got a list`);
    if (scanner.accept(']')) return;
    do this.#value(field, depth);
    while (scanner.accept(','));
    scanner.expect(']');
  }

  #value(field: Field | undefined, depth: number): void {
    const scanner = this.#scanner;
    if (!field) {
      if (scanner.atString()) scanner.string();
      else if (['{', '<'].includes(scanner.peek())) this.#message(undefined, depth);
      else scanner.word('a value');
      return;
    }
    this.writer.uint32((field.id << 3) | wireTypeOf(field.type));
    if (schema().messages.has(field.type)) {
      this.writer.fork();
      this.#message(field.type, depth);
      this.writer.ldelim();
    } else this.#scalar(field);
  }

  #message(type: string | undefined, depth: number): void {
    const angled = this.#scanner.accept('<');
    if (!angled) this.#scanner.expect('{');
    this.fields(type, angled ? '>' : '}', depth + 1);
  }

  #scalar({ name, type }: Field): void {
    const scanner = this.#scanner;
    const wanted = `a value of type ${type} for "${name}"`;
    if (type === 'string' || type === 'bytes') this.writer.bytes(scanner.string().slice());
    else if (!writeWord(this.writer, type, scanner.word(wanted))) scanner.unexpected(wanted);
  }
}

/** Writes a number, bool or enum value that is given as text. False if the word is not one of the type. */
export function writeWord(writer: protobuf.Writer, type: string, word: string): boolean {
  const write = <T>(value: T | undefined, put: (value: T) => unknown): boolean => {
    if (value !== undefined) put(value);
    return value !== undefined;
  };
  switch (type) {
    case 'bool':
      return write(parseBool(word), (value) => writer.bool(value));
    case 'float':
    case 'double':
      return write(parseReal(word), (value) => writer[type](value));
    case 'int32':
    case 'uint32':
    case 'fixed32':
      return write(parseInteger(word, 32, type === 'int32'), (value) => writer[type](Number(value)));
    case 'int64':
    case 'sint64':
    case 'uint64':
    case 'fixed64':
      return write(parseInteger(word, 64, type === 'int64' || type === 'sint64'), (value) =>
        writer[type](toInt64(value)),
      );
    default:
      return write(schema().enums.get(type)?.get(word)?.id ?? parseInteger(word, 32, true), (value) =>
        writer.int32(Number(value)),
      );
  }
}

function parseBool(word: string): boolean | undefined {
  if (/^([tT]rue|t|1)$/.test(word)) return true;
  return /^([fF]alse|f|0)$/.test(word) ? false : undefined;
}

function parseReal(word: string): number | undefined {
  const digits = FLOAT.exec(word)?.[1];
  if (digits) return Number(digits);
  if (/^-?inf(inity)?f?$/i.test(word)) return word[0] === '-' ? -Infinity : Infinity;
  return /^-?nanf?$/i.test(word) ? Number.NaN : undefined;
}

function parseInteger(word: string, bits: number, signed: boolean): bigint | undefined {
  const match = INTEGER.exec(word);
  if (!match) return undefined;
  const [, sign, digits, octal] = match;
  const value = BigInt(digits ?? `0o${octal}`) * (sign ? -1n : 1n);
  return (signed ? BigInt.asIntN(bits, value) : BigInt.asUintN(bits, value)) === value ? value : undefined;
}

// Reads the text format by writing the same fields in binary.
import protobuf from 'protobufjs/minimal.js';
import { finish } from '../binary.js';
import type { MessageName } from '../generated/text-schema.js';
import { toInt64 } from '../int64.js';
import { Scanner } from './scanner.js';
import { type Field, fieldsOf, schema, wireTypeOf } from './schema.js';

const MAX_DEPTH = 100;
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
    if (depth > MAX_DEPTH) scanner.fail(`messages are nested more than ${MAX_DEPTH} deep`);
    const fields = message === undefined ? undefined : fieldsOf(message);
    const seen = new Set<Field>();
    let firstUnknown: string | undefined;
    while (!scanner.accept(closer)) {
      const name = this.#fieldName(closer);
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

  #scalar({ name, type }: Field): protobuf.Writer {
    const scanner = this.#scanner;
    if (type === 'string' || type === 'bytes') return this.writer.bytes(scanner.string().slice());
    const wanted = `a value of type ${type} for "${name}"`;
    const word = scanner.word(wanted);
    const valid = <T>(value: T | undefined): T => value ?? scanner.unexpected(wanted);
    switch (type) {
      case 'bool':
        return this.writer.bool(valid(parseBool(word)));
      case 'float':
      case 'double':
        return this.writer[type](valid(parseReal(word)));
      case 'int32':
      case 'uint32':
      case 'fixed32':
        return this.writer[type](Number(valid(parseInteger(word, 32, type === 'int32'))));
      case 'int64':
      case 'sint64':
      case 'uint64':
      case 'fixed64':
        return this.writer[type](
          toInt64(valid(parseInteger(word, 64, type === 'int64' || type === 'sint64'))),
        );
      default:
        return this.writer.int32(
          schema().enums.get(type)?.get(word)?.id ?? Number(valid(parseInteger(word, 32, true))),
        );
    }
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

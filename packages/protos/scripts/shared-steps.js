// The steps that pbjs repeats in every message. generate.js calls these in their place, to keep bundles small.
import protobuf from 'protobufjs/minimal.js';

/** Fields 1 and 2 of a map's entry, both with a length. */
const [KEY_TAG, VALUE_TAG] = [10, 18];

export function copyFields(message, properties) {
  for (const key of Object.keys(properties)) {
    if (properties[key] != null && key !== '__proto__') message[key] = properties[key];
  }
}

export function startEncoding(writer, depth) {
  if (depth > protobuf.util.recursionLimit) throw new Error('max depth exceeded');
  return writer ?? protobuf.Writer.create();
}

export function finishEncoding(writer, message) {
  if (message.$unknowns != null) for (const field of message.$unknowns) writer.raw(field);
  return writer;
}

export function readerOf(source) {
  return source instanceof protobuf.Reader ? source : protobuf.Reader.create(source);
}

/** Confines the reader to a message of `length` bytes, or of all that is left, and gives where it ended before. */
export function startDecoding(reader, length, depth) {
  if (depth > protobuf.Reader.recursionLimit) throw new Error('max depth exceeded');
  const outerEnd = reader.len;
  if (length !== undefined) reader.len = reader.pos + length;
  if (reader.len > outerEnd) throw new RangeError('index out of range');
  return outerEnd;
}

export function readUnknown(reader, message, start, wireType, depth, field) {
  reader.skipType(wireType, depth, field);
  if (reader.discardUnknown) return;
  protobuf.util.makeProp(message, '$unknowns', false);
  message.$unknowns ??= [];
  message.$unknowns.push(reader.raw(start, reader.pos));
}

export function finishDecoding(reader, message, outerEnd) {
  if (reader.pos !== reader.len) throw new RangeError('index out of range');
  reader.len = outerEnd;
  return message;
}

/** Pushing to an empty array reserves room for 17 items, and most lists in a graph have one. */
export function append(list, item) {
  if (!list?.length) return [item];
  list.push(item);
  return list;
}

/** Reads one entry of a map from strings to messages of `type`, and gives the map. */
export function readEntry(reader, entries, type, depth) {
  const outerEnd = startDecoding(reader, reader.size(), depth);
  let key = '';
  let value;
  while (reader.pos < reader.len) {
    const tag = reader.tag();
    if (tag === KEY_TAG) key = reader.stringVerify();
    else if (tag === VALUE_TAG) value = type.decode(reader, reader.size(), undefined, depth + 1, value);
    else reader.skipType(tag & 7, depth, tag >>> 3);
  }
  const map = entries === protobuf.util.emptyObject ? {} : entries;
  if (key === '__proto__') protobuf.util.makeProp(map, key);
  map[key] = value ?? new type();
  return finishDecoding(reader, map, outerEnd);
}

/** Numbers by name, with the names by number behind them. */
export function enumOf(numbers) {
  const names = Object.create(null);
  for (const name in numbers) names[numbers[name]] = name;
  return Object.assign(Object.create(names), numbers);
}

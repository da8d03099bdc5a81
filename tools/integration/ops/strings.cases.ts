import { tensorFromBytes } from '@tensorweave/tensor';
import { any, constant, f32, fed, op } from '../../oracle/cases.js';

const text = (value) => fed(value, 'string');
/** Strings whose bytes are the codes of these characters, so need not be UTF-8. */
const bytes = (...items) =>
  tensorFromBytes(
    items.map((item) => Buffer.from(item, 'latin1')),
    { dtype: 'string', shape: [items.length] },
  );

const WORDS = text(['The fox', '', ' é,,日😀 ', 'foo']);
const GRID = text([
  ['a', 'b', ''],
  ['d', 'é', 'f'],
]);
const BROKEN = bytes('a\xff\xe2\x82b\xed\xa0\x80\xc0\x80\x01\xef\xbf\xbd\xf0\x9f');
const NOT_UTF8 = bytes(
  'caf\xe9 1',
  '\xff',
  'a\xe2\x82b2\n\xc3\xa9\x80',
  'a\xed\xa0\x80\xe0\x80\x80\xf4\x90\x80\x801',
  '\xef\xbf\xbd',
);
const FLOATS = [2.5, 0.125, -0, Number.NaN, Number.NEGATIVE_INFINITY, 1e23, 2.5e-7, 999999.5, 5e-324];
/** One for each branch of the hashes. */
const LENGTHS = text(
  [0, 1, 3, 4, 7, 8, 16, 17, 32, 33, 64, 65, 128, 200].map((length) =>
    'Sphinx of black quartz, judge my vow. '.repeat(6).slice(0, length),
  ),
);
const utf8 = { input_encoding: 'UTF-8' };
const grams = {
  separator: '|',
  ngram_widths: [2, 3],
  left_pad: 'L',
  right_pad: 'R',
  pad_width: 0,
  preserve_short_sequences: false,
};
const TOKENS = [text(['a', 'b', 'c', 'd']), [0, 3, 3, 4]];

export default [
  op('StringStrip', [WORDS]),
  ...['', 'utf-8', 'latin1'].flatMap((encoding) =>
    ['StringLower', 'StringUpper'].map((type) =>
      op(type, [text(['Az@[ É', 'ΑΣ ß İ', 'aB\0cD'])], { encoding }),
    ),
  ),
  ...['BYTE', 'UTF8_CHAR'].flatMap((unit) => [
    op('StringLength', [WORDS], { unit }),
    op('Substr', [text('aé日b'), [0, 1, -2, 4, 1], [2, 9, 1, 1, -1]], { unit }),
    op('Substr', [text('abc'), -1, -1], { unit }),
    op('Substr', [text('aé'), -3, 1], { unit }),
  ]),
  op('Substr', [text([['abc'], ['def']]), [0, 2], [2, 1]]),
  op('Substr', [text('abc'), [0, 2], 1]),
  op('StringJoin', [GRID, text('-'), GRID], { separator: ', ' }),
  op('StringJoin', [GRID, WORDS]),
  ...[[], [0], -1, [0, 1], [1, 0], [0, 0], [2]].map((axes) =>
    op('ReduceJoin', [GRID, axes], { separator: '-' }),
  ),
  op('ReduceJoin', [fed([], 'string', [2, 0]), 1], { keep_dims: true }),
  ...['', ', '].flatMap((delimiter) =>
    [true, false].map((skip_empty) => op('StringSplit', [WORDS, delimiter], { skip_empty })),
  ),
  ...['', ',', 'oo'].flatMap((sep) =>
    [-1, 0, 1].map((maxsplit) => op('StringSplitV2', [WORDS, sep], { maxsplit })),
  ),
  op('StringSplitV2', [GRID, ',']),
  ...[0, 1, -1].map((pad_width) => op('StringNGrams', TOKENS, { ...grams, pad_width })),
  op('StringNGrams', TOKENS, { ...grams, ngram_widths: [5], pad_width: 1, preserve_short_sequences: true }),
  op('StringNGrams', [TOKENS[0], [0, 3]], grams),

  ...['(?i)the.*|fo+', '\\PL*', '['].map((pattern) => op('StaticRegexFullMatch', [WORDS], { pattern })),
  op('RegexFullMatch', [WORDS, '.{7}']),
  op('RegexFullMatch', [WORDS, ['a', 'b']]),
  ...[
    ['o*', '-'],
    ['', '.'],
    ['(\\w+) (\\w+)|(,)', '\\2\\\\\\1\\3'],
    ['^ +| +$', ''],
    ['\\b', '|'],
    ['[[:punct:]]', '<\\0>'],
    ['o', '\\1'],
    ['o', 'x\\q'],
    ['(?=o)', ''],
  ].flatMap(([pattern, rewrite]) => [
    op('StaticRegexReplace', [WORDS], { pattern, rewrite }),
    op('RegexReplace', [WORDS, pattern, rewrite], { replace_global: false }),
  ]),

  ...[
    {},
    { precision: 0 },
    { precision: 2, scientific: true },
    { precision: 20, scientific: true },
    { shortest: true },
    { precision: 0, fill: '#' },
    { width: 9, precision: 2, fill: '0' },
    { width: 9, precision: 1, fill: '-' },
    { fill: '+' },
  ].map((attrs) => op('AsString', [fed(FLOATS, 'float64')], attrs)),
  ...['float16', 'complex64', 'int8', 'uint64', 'bool'].map((dtype) =>
    op('AsString', [any(dtype, [3])], { width: 4, fill: '0' }),
  ),
  op('AsString', [fed([0, 1.5, 1e21])], { shortest: true, fill: '#' }),
  op('AsString', [WORDS], { width: 4 }),
  op('AsString', [[1]], { precision: 2 }),
  op('AsString', [f32([1])], { fill: 'x' }),
  op('AsString', [f32([1])], { scientific: true, shortest: true }),
  op('StringToNumber', [text([' 1.5\n', '+.5', '5.', '-1E3', '-0x1.8p1', 'Infinity', 'nan', '1e999'])]),
  op('StringToNumber', [text(['9223372036854775807', ' -007 '])], { out_type: 'int64' }),
  ...['', '1e', '+-1', '0x'].map((number) => op('StringToNumber', [text(number)])),
  ...['2147483648', '1.0'].map((number) => op('StringToNumber', [text(number)], { out_type: 'int32' })),
  op('StringToNumber', [text('-0')], { out_type: 'uint32' }),
  ...[true, false].map((pad) => op('EncodeBase64', [bytes('', 'a', 'ab', '\xfb\xff\xbf')], { pad })),
  op('DecodeBase64', [text(['', 'YQ', 'YQ==', 'YWI=', '-_-_', 'YR'])]),
  ...['Y', 'YQ=', '+/+/', 'Y==='].map((digits) => op('DecodeBase64', [text(digits)])),
  ...['int16', 'float16', 'int64', 'complex64'].flatMap((out_type) =>
    [true, false].map((little_endian) =>
      op('DecodeRaw', [text(['12345678', 'ABCDEFGH'])], { out_type, little_endian }),
    ),
  ),
  op('DecodeRaw', [text(['ab', 'c'])], { out_type: 'uint8' }),
  op('DecodeRaw', [text('abc')], { out_type: 'int16' }),
  op('DecodePaddedRaw', [text(['a', 'abcdef']), 4], { out_type: 'int16' }),
  op('StringToHashBucket', [LENGTHS], { num_buckets: 1_000_000_007 }),
  op('StringToHashBucketFast', [LENGTHS], { num_buckets: 1_000_000_007 }),
  op('StringToHashBucketFast', [WORDS], { num_buckets: 2n ** 63n - 1n }),
  op('StringToHashBucketStrong', [LENGTHS], { num_buckets: 1_000_000_007, key: [-5, 2n ** 62n + 1n] }),

  op('UnicodeDecode', [GRID], { ...utf8, Tsplits: 'int32' }),
  ...['replace', 'ignore', 'strict'].flatMap((errors) => [
    op('UnicodeDecodeWithOffsets', [BROKEN], {
      ...utf8,
      errors,
      replacement_char: 63,
      replace_control_characters: true,
    }),
    op(
      'UnicodeEncode',
      [
        [97, 0xd800, 0xfffe, 0x110000, -1, 0x1f600],
        [0, 0, 6],
      ],
      { errors, output_encoding: 'UTF-8' },
    ),
  ]),
  ...['UTF-16', 'UTF-16-LE', 'UTF-32-BE', 'latin1', 'US-ASCII', 'unknown'].map((input_encoding) =>
    op('UnicodeDecodeWithOffsets', [bytes('\xfe\xff\0a\xd8\x3d\xde\0\xd8\0\0b\x80', '\0\0\0a')], {
      input_encoding,
    }),
  ),
  op(
    'UnicodeEncode',
    [
      [97, 98],
      [0, 1],
    ],
    { output_encoding: 'UTF-8' },
  ),
  ...['UTF-8', 'UTF-16-BE', 'UTF-32-BE'].map((output_encoding) =>
    op('UnicodeTranscode', [WORDS], { ...utf8, output_encoding }),
  ),
  ...[-1, 1, 3].map((summarize) =>
    op(
      'StringFormat',
      [any('int64', [2, 3, 7]), f32([3]), text(['"é\n\x01']), constant(1 / 3, 'float64'), [true]],
      { template: 'x=%s %s%s, %s %s.', summarize },
    ),
  ),
  op('StringFormat', [1], { template: '%s %s' }),

  op('StringJoin', [WORDS, WORDS], { separator: Uint8Array.of(0xff, 0xef, 0xbf, 0xbd, 0xe2, 0x82) }),
  op('ReduceJoin', [GRID, 1], { separator: 'é\udce9' }),
  op('StringNGrams', TOKENS, {
    ...grams,
    separator: '\udc80',
    left_pad: '\udcfe',
    right_pad: '\udcff',
    pad_width: 1,
  }),
  op('StringFormat', [BROKEN], { template: '\udcff%s\udcfe' }),
  op('StaticRegexReplace', [WORDS], { pattern: 'o', rewrite: '\udce9' }),
  ...[
    '[^a-z]',
    '.',
    '(?s).+',
    '',
    '\\W*',
    '^.|.$',
    '(?m)\\w$',
    '\\b',
    '(\\w)(\\d)?',
    '\ufffd',
    '\\Qcaf',
    '[\\C]',
  ].map((pattern) =>
    op('RegexReplace', [NOT_UTF8, pattern, pattern.startsWith('(\\w)') ? '\\2\\1' : '<\\0>']),
  ),
  ...['\\C', 'a\\C+1', '\\\\C'].map((pattern) => op('RegexReplace', [NOT_UTF8, pattern, '-'])),
  op('RegexReplace', [text(['ab\n', '']), '.\\C', '-']),
  ...['(?s).*', '\\C*'].map((pattern) => op('RegexFullMatch', [NOT_UTF8, pattern])),
  op('UnicodeScript', [
    fed(
      [97, 32, 0x301, 0x416, 0x5d0, 0x4e00, 0x3042, 0x1f600, 0x1e900, 0x378, 0xd800, -1, 0x110000],
      'int32',
    ),
  ]),
  ...[
    fed(['a', ''], 'string'),
    fed([['a', 'b']], 'string'),
    fed(
      [
        [1, 2],
        [3, 4],
      ],
      'float16',
    ),
    fed([], 'int32'),
    fed(1),
  ].map((x) => op('Fingerprint', [x, 'farmhash64'])),
  op('Fingerprint', [[1], 'md5']),
  op(
    'UnsortedSegmentJoin',
    [
      fed(
        [
          ['', 'a'],
          ['b', ''],
          ['c', 'd'],
        ],
        'string',
      ),
      [2, 2, 0],
      4,
    ],
    { separator: ', ' },
  ),
  op('UnsortedSegmentJoin', [
    fed(
      [
        ['a', 'b'],
        ['c', 'd'],
      ],
      'string',
    ),
    [
      [1, 0],
      [0, 1],
    ],
    2,
  ]),
  op('UnsortedSegmentJoin', [['a'], [-1], 2]),
  op('UnsortedSegmentJoin', [['a'], [0, 0], 2]),
];

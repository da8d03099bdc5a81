import { any, f32, fed } from '../../oracle/cases.js';
import { twin } from '../../oracle/twins.js';

const text = fed([' Ab', 'c dé ', ''], 'string');

// biome-ignore format: one case a line
export default [
  twin('string.asString', 'tf.strings.as_string', [[any('int32', [2])], [fed([1.5, 1e10, NaN])], [any('bool', [2])]]),
  twin('string.toNumber', 'tf.strings.to_number', [[['1.5', '-inf']], [['12'], 'int64'], [['1.5'], 'int32'], [['one']]]),
  twin('string.join', 'tf.strings.join', [[[text, '!']], [[text, text], '-'], [[text, ['a', 'b']]], [[text, 1]], ['abc']]),
  twin('string.length', 'lambda x, unit="BYTE": tf.strings.length(x, unit)', [[text], [text, 'UTF8_CHAR'], [text, 'CHAR']]),
  ...['lower', 'upper', 'strip'].map((name) => twin(`string.${name}`, `tf.strings.${name}`, [[text], [f32([1])]])),
  twin('string.substr', 'tf.strings.substr', [[text, 0, 2], ['hello', [1, -2], [2, 5]], [text, 2, 1]]),
  twin('string.staticRegexReplace', 'tf.strings.regex_replace', [[text, '([a-d])', '<\\1>'], [text, '[a-d]', '_', false], [text, '(', '']]),
  twin('string.stringSplit', 'lambda x, by, skip=True: (lambda s: (s.indices, s.values, s.dense_shape))(v1.string_split(x, by, skip))', [
    [text, ' '], [text, ' b', false], [['ab'], ''], [fed([], 'string'), ' '], ['a b', ' '],
  ]),
  twin('string.stringToHashBucketFast', 'tf.strings.to_hash_bucket_fast', [[text, 100], [text, 0]]),
];

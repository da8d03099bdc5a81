// The layers that number tokens by a vocabulary.
import type { Tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { Forward, LayerBuilder, LayerClass, LayerTable } from '../../layer.js';
import { castTo } from '../../state.js';
import { customFunction } from '../activation-functions.js';
import { getItem } from '../operations/get-item.js';
import { flatten } from '../operations/numpy.js';
import { toDType } from '../operations/promotion.js';
import { dimOf, op, rankOf, upTo } from '../support.js';
import { encode } from './categories.js';
import { Vocabulary } from './vocabulary.js';

function lookup(layer: LayerBuilder, dtype: 'string' | 'int64'): Forward {
  const { config } = layer;
  const token = (key: string) => config.get(key) as string | number | undefined;
  const special = {
    mask: token('mask_token'),
    unknown: token('oov_token'),
    unknownCount: config.integer('num_oov_indices', 1),
  };
  const isInverted = config.boolean('invert');
  const vocabulary = new Vocabulary(layer, dtype, special, isInverted);
  return {
    autocast: false,
    call: ({ input }) =>
      isInverted
        ? vocabulary.tokensAt(input)
        : vocabulary.weighted(encode(vocabulary.indicesOf(input), vocabulary.encoding)),
  };
}

/** Rows of different lengths: row `i` is `values` from `splits[i]` up to `splits[i + 1]`. */
interface Rows {
  readonly values: Tensor;
  readonly splits: Tensor;
}

const boundaries = (rows: Tensor): Tensor => tf.range(0, tf.add(toDType(dimOf(rows, 0), 'int64'), 1), 1);

function words(texts: Tensor): Rows {
  const [positions, values] = tf.executeOp('StringSplitV2', [texts, '']);
  return { values, splits: castTo(tf.searchSorted(tf.gather(positions, 0, 1), boundaries(texts)), 'int64') };
}

function characters(texts: Tensor): Rows {
  const [splits, codePoints] = tf.executeOp('UnicodeDecode', [texts], { input_encoding: 'UTF-8' });
  return {
    values: op('UnicodeEncode', [codePoints, boundaries(codePoints)], { output_encoding: 'UTF-8' }),
    splits,
  };
}

/** For text that is in tokens already. */
const matrixRows = (tokens: Tensor): Rows => ({
  values: flatten(tokens),
  splits: tf.mul(boundaries(tokens), toDType(dimOf(tokens, 1), 'int64')),
});

function ngrams({ values, splits }: Rows, widths: readonly number[]): Rows {
  const attrs = {
    separator: ' ',
    ngram_widths: widths,
    left_pad: '',
    right_pad: '',
    pad_width: 0,
    preserve_short_sequences: false,
  };
  const [grams, gramSplits] = tf.executeOp('StringNGrams', [values, splits], attrs);
  return { values: grams, splits: gramSplits };
}

/** ASCII's. */
const PUNCTUATION = '[[:punct:]]';

function standardizationOf(layer: LayerBuilder): (texts: Tensor) => Tensor {
  const given = layer.config.get('standardize');
  const stripped = (texts: Tensor): Tensor => tf.string.staticRegexReplace(texts, PUNCTUATION, '');
  if (given === undefined) return (texts) => texts;
  if (given === 'lower') return tf.string.lower;
  if (given === 'strip_punctuation') return stripped;
  if (given === 'lower_and_strip_punctuation') return (texts) => stripped(tf.string.lower(texts));
  return customFunction(layer, 'standardize');
}

function widthsOf({ config }: LayerBuilder): number[] | undefined {
  if (!config.has('ngrams')) return undefined;
  return Array.isArray(config.get('ngrams'))
    ? config.integers('ngrams')
    : upTo(config.integer('ngrams')).map((i) => i + 1);
}

const textVectorization: LayerClass = (layer) => {
  const { config } = layer;
  if (config.boolean('ragged')) return layer.unsupported('TextVectorization with ragged=True');
  const kind = config.get('split');
  const split = kind === 'whitespace' ? words : kind === 'character' ? characters : undefined;
  if (kind !== undefined && !split) return layer.unsupported('TextVectorization with a split function');
  const vocabulary = new Vocabulary(layer, 'string', { mask: '', unknown: '[UNK]', unknownCount: 1 });
  const standardize = standardizationOf(layer);
  const widths = widthsOf(layer);
  const length = config.has('output_sequence_length') ? config.integer('output_sequence_length') : null;

  function encodeRows({ values, splits }: Rows): Tensor {
    const { mode, depth, dtype } = vocabulary.encoding;
    const indices = vocabulary.indicesOf(values);
    if (mode === 'int' || mode === 'one_hot') {
      const inputs = [
        toDType([-1, length ?? -1], 'int64'),
        indices,
        toDType(mode === 'int' ? 0 : -1, 'int64'),
        splits,
      ];
      const padded = op('RaggedTensorToTensor', inputs, { row_partition_types: ['ROW_SPLITS'] });
      return mode === 'int' ? tf.ensureShape(padded, [null, length]) : tf.oneHot(padded, depth, 1, 0, dtype);
    }
    const inputs = [splits, indices, toDType(depth, 'int64'), toDType([], dtype)];
    return tf.ensureShape(op('RaggedBincount', inputs, { binary_output: mode === 'multi_hot' }), [
      null,
      depth,
    ]);
  }

  function encodeTokens(tokens: Tensor): Tensor {
    const encoded = encode(vocabulary.indicesOf(tokens), vocabulary.encoding);
    if (length === null) return encoded;
    const padded = tf.pad(
      encoded,
      upTo(rankOf(encoded))
        .map(() => [0, 0])
        .with(-1, [0, length]),
    );
    return getItem(padded, [{ class_name: '__ellipsis__' }, { stop: length }]);
  }

  return {
    call({ input }) {
      const texts = standardize(input);
      if (!split && !widths) return vocabulary.weighted(encodeTokens(texts));
      const rows = split ? split(rankOf(texts) > 1 ? tf.squeeze(texts, -1) : texts) : matrixRows(texts);
      return vocabulary.weighted(encodeRows(widths ? ngrams(rows, widths) : rows));
    },
  };
};

export const LOOKUP_LAYERS: LayerTable = {
  IntegerLookup: (layer) => lookup(layer, 'int64'),
  StringLookup: (layer) => lookup(layer, 'string'),
  TextVectorization: textVectorization,
};

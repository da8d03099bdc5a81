// The vocabulary of a lookup layer. Its indices are the mask's, then those for unknown tokens, then the tokens'.
import { decodeUtf8, invalidArgument, type Tensor, tensor } from '@tensorweave/tensor';
import * as tf from '@tensorweave/unified-api';
import type { LayerBuilder, Weight } from '../../layer.js';
import { castTo } from '../../state.js';
import { toDType } from '../operations/promotion.js';
import { op, upTo } from '../support.js';
import { type Encoding, hashed, type OutputMode, outputModeOf } from './categories.js';

type Token = string | number;

export interface SpecialTokens {
  readonly mask: Token | undefined;
  readonly unknown: Token | undefined;
  readonly unknownCount: number;
}

function allFound(indices: Tensor): Tensor {
  const check = tf.assert(
    tf.greaterEqual(indices, 0),
    'a token is not in the vocabulary, and num_oov_indices is 0',
  );
  if (!check) return indices;
  // A session runs only what its fetches depend on.
  const { graph } = check;
  return graph.controlDependencies([check], () => tf.identity(indices));
}

export class Vocabulary {
  readonly mode: OutputMode;
  readonly #firstUnknown: number;
  readonly #firstToken: number;
  readonly #table: () => Tensor;
  readonly #idf: Weight | undefined;
  #tokens: Tensor | undefined;

  constructor(
    private readonly layer: LayerBuilder,
    private readonly dtype: 'string' | 'int64',
    private readonly special: SpecialTokens,
    isInverted = false,
  ) {
    const { config } = layer;
    this.mode = outputModeOf(layer);
    this.#firstUnknown = special.mask !== undefined && this.mode === 'int' ? 1 : 0;
    this.#firstToken = this.#firstUnknown + special.unknownCount;
    if (this.mode === 'tf_idf' && !config.has('idf_weights'))
      this.#idf = layer.weight('idf_weights', [null], { trainable: false, key: 'idf_weights' });
    this.#table = layer.table('table', () => {
      const { tokens } = this;
      const indices = tensor(
        upTo(tokens.dims[0]).map((i) => i + this.#firstToken),
        { dtype: 'int64' },
      );
      return isInverted ? { keys: indices, values: tokens } : { keys: tokens, values: indices };
    });
  }

  /** Without the special ones. */
  get tokens(): Tensor {
    this.#tokens ??= this.#readTokens();
    return this.#tokens;
  }

  get encoding(): Encoding {
    const { config, dialect } = this.layer;
    const { mode } = this;
    const depth = config.boolean('pad_to_max_tokens')
      ? config.integer('max_tokens')
      : this.#firstToken + this.tokens.dims[0];
    const isWhole = mode === 'int' || (dialect === 'keras3' && mode !== 'tf_idf');
    return { mode, depth, dtype: isWhole ? 'int64' : 'float32' };
  }

  indicesOf(given: Tensor): Tensor {
    const { mask, unknownCount } = this.special;
    const keys = this.dtype === 'string' ? given : castTo(given, 'int64');
    const found = op('LookupTableFindV2', [
      this.#table(),
      keys,
      toDType(unknownCount === 1 ? this.#firstUnknown : -1, 'int64'),
    ]);
    const known = unknownCount > 1 ? tf.where(tf.equal(found, -1), this.#bucketsOf(keys), found) : found;
    // Outside the mode `int`, the mask is in no category.
    const indices =
      mask === undefined
        ? known
        : tf.where(tf.equal(keys, mask), this.mode === 'int' ? 0 : this.encoding.depth, known);
    return unknownCount === 0 ? allFound(indices) : indices;
  }

  tokensAt(given: Tensor): Tensor {
    const { mask, unknown = '' } = this.special;
    const indices = castTo(given, 'int64');
    const tokens = op('LookupTableFindV2', [this.#table(), indices, toDType(unknown, this.dtype)]);
    return mask === undefined ? tokens : tf.where(tf.equal(indices, 0), mask, tokens);
  }

  /** Turns counts into tf-idf, if that is the mode. */
  weighted(counts: Tensor): Tensor {
    if (this.mode !== 'tf_idf') return counts;
    if (this.#idf) return tf.mul(counts, this.#idf.read());
    const given = this.layer.config.list('idf_weights').map(Number);
    // Unknown tokens get the mean, unless the list has weights for them.
    const mean = given.reduce((sum, weight) => sum + weight, 0) / given.length;
    const weights =
      given.length === this.tokens.dims[0] ? [...upTo(this.#firstToken).map(() => mean), ...given] : given;
    return tf.mul(counts, tf.pad(weights, [[0, this.encoding.depth - weights.length]]));
  }

  #bucketsOf(keys: Tensor): Tensor {
    const { config } = this.layer;
    const { unknownCount } = this.special;
    const isHashed = this.dtype === 'string' || config.get('oov_method') === 'farmhash';
    const buckets = isHashed ? hashed(keys, unknownCount, config.get('salt')) : tf.mod(keys, unknownCount);
    return tf.add(buckets, this.#firstUnknown);
  }

  /** A config has a vocabulary that was given as a list. Any other is an asset, which only a `.keras` file has. */
  #readTokens(): Tensor {
    const { layer, dtype } = this;
    const { mask, unknown } = this.special;
    const of = (tokens: readonly unknown[]): Tensor =>
      tensor(dtype === 'string' ? tokens.map(String) : tokens.map((token) => BigInt(token as Token)), {
        dtype,
      });
    const given = layer.config.get('vocabulary');
    if (Array.isArray(given)) {
      const hasSpecial = upTo(this.#firstToken).every(
        (i) => given[i] === (i < this.#firstUnknown ? mask : unknown),
      );
      return of(given.slice(hasSpecial ? this.#firstToken : 0));
    }
    const file = layer.asset('vocabulary.txt');
    if (file) {
      const lines = decodeUtf8(file).split(/\r?\n/);
      return of(lines.slice(this.#firstToken, lines.at(-1) === '' ? -1 : undefined));
    }
    throw invalidArgument(
      'the file does not hold its vocabulary. In Python, give the layer its vocabulary as a list, or adapt it and save the model as .keras',
    );
  }
}

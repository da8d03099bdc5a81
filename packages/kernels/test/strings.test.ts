import { setLimits, tensor } from '@tensorweave/tensor';
import { expect, onTestFinished, test } from 'vitest';
import { node } from './run-node.js';

test('a pattern that would make a backtracking matcher hang is matched in linear time', () => {
  const matches = node('StaticRegexFullMatch', { pattern: '(a+)+' });
  expect(matches(tensor(['a'.repeat(5000), `${'a'.repeat(5000)}!`])).array()).toEqual([true, false]);
});

test.each([
  ['\udce9', 'INVALID_ARGUMENT'],
  ['.\\C', 'UNIMPLEMENTED'],
])('the pattern %j is refused for text beyond ASCII', (pattern, code) => {
  expect(() => node('StaticRegexFullMatch', { pattern })(tensor('é'))).toThrow(
    expect.objectContaining({ code }),
  );
});

const long = tensor('x'.repeat(1000));
const longer = tensor('x'.repeat(20_000));
const many = tensor(new Array(200).fill('a'));
const pads = {
  separator: ' ',
  left_pad: 'L',
  right_pad: 'R',
  pad_width: -1,
  preserve_short_sequences: false,
};

test.each([
  ['StringJoin', {}, [many, long]],
  ['StaticRegexReplace', { pattern: '', rewrite: 'y'.repeat(1000) }, [long]],
  ['StringNGrams', { ...pads, ngram_widths: [2 ** 30] }, [many, tensor([0, 200], { dtype: 'int32' })]],
  ['AsString', {}, [tensor(new Int32Array(500))]],
  ['EncodeBase64', {}, [longer]],
  ['StringUpper', { encoding: 'utf-8' }, [longer]],
  ['StringFormat', { template: '%s', placeholder: '%s', summarize: 3 }, [longer]],
  ['UnicodeDecode', { input_encoding: 'UTF-8', replacement_char: 63, Tsplits: 'int64' }, [longer]],
  ['AsString', { width: 2 ** 30 }, [tensor(1)]],
  ['DecodePaddedRaw', { out_type: 'uint8' }, [many, tensor(2 ** 30, { dtype: 'int32' })]],
])('%s cannot make more bytes than the size limit', (op, attrs, inputs) => {
  const previous = setLimits({ maxTensorBytes: 100_000 });
  onTestFinished(() => void setLimits(previous));
  expect(() => node(op, attrs)(...inputs)).toThrow(expect.objectContaining({ code: 'RESOURCE_EXHAUSTED' }));
});

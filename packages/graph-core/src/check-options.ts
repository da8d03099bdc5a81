import { invalidArgument } from '@tensorweave/tensor';

export function checkOptions<Options>(options: Options): Options {
  if (typeof options === 'object' && options !== null) return options;
  throw invalidArgument(`the options must be an object, got ${String(options)}`);
}

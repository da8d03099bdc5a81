// The template of StringFormat.
import { invalidArgument } from '@tensorweave/tensor';

/** The text before, between and after the placeholders, of which there must be `count`. */
export function formatLiterals(template: string, placeholder: string, count: number): string[] {
  const literals = template.split(placeholder);
  if (literals.length === count + 1) return literals;
  throw invalidArgument(`the template has ${literals.length - 1} placeholders, for ${count} inputs`);
}

// Mel-frequency cepstral coefficients: a spectrum summed into overlapping bands, its logarithm, and a cosine transform.
import { allocate, invalidArgument } from '@tensorweave/tensor';

export interface CepstrumOptions {
  /** The length of a spectrum, which runs from 0 to half the sample rate. */
  readonly bins: number;
  readonly sampleRate: number;
  readonly lowestFrequency: number;
  readonly highestFrequency: number;
  readonly bands: number;
  readonly coefficients: number;
}

/** Keeps the logarithm of a silent band finite. */
const MIN_BAND_LEVEL = 1e-12;

const toMel = (frequency: number): number => 1127 * Math.log1p(frequency / 700);

function check({
  bins,
  sampleRate,
  lowestFrequency,
  highestFrequency,
  bands,
  coefficients,
}: CepstrumOptions): void {
  if (bins < 2) throw invalidArgument(`the spectrogram must have 2 bins or more, got ${bins}`);
  if (sampleRate < 1) throw invalidArgument(`the sample rate must be positive, got ${sampleRate}`);
  if (!(lowestFrequency >= 0 && lowestFrequency < highestFrequency))
    throw invalidArgument(
      `the frequency limits must rise from 0 or more, got ${lowestFrequency} and ${highestFrequency}`,
    );
  if (coefficients < 1 || coefficients > bands)
    throw invalidArgument(
      `dct_coefficient_count must be from 1 to the ${bands} filterbank channels, got ${coefficients}`,
    );
}

/** Gives a function that writes the coefficients of one power spectrum. */
export function planCepstrum(options: CepstrumOptions): (power: Float32Array, out: Float32Array) => void {
  check(options);
  const { bins, sampleRate, lowestFrequency, highestFrequency, bands, coefficients } = options;
  const binWidth = sampleRate / 2 / (bins - 1);
  const firstBin = Math.floor(1.5 + lowestFrequency / binWidth);
  const lastBin = Math.floor(highestFrequency / binWidth);
  // TensorFlow answers with zeros when the bands reach past the end of the spectrum.
  if (lastBin >= bins) return (_, out) => out.fill(0, 0, coefficients);
  const bandWidth = (toMel(highestFrequency) - toMel(lowestFrequency)) / (bands + 1);
  // Each bin is shared between the two peaks around it. Peaks 0 and `bands + 1` are the limits, and are dropped.
  const positions = allocate('float64', bins).map(
    (_, bin) => (toMel(bin * binWidth) - toMel(lowestFrequency)) / bandWidth,
  );
  const levels = allocate('float64', bands + 2);
  const cosines = allocate('float64', coefficients * bands).map(
    (_, i) =>
      Math.sqrt(2 / bands) * Math.cos((Math.PI / bands) * Math.floor(i / bands) * ((i % bands) + 0.5)),
  );
  return (power, out) => {
    levels.fill(0);
    for (let bin = firstBin; bin <= lastBin; bin++) {
      const below = Math.min(Math.floor(positions[bin]), bands);
      const magnitude = Math.sqrt(power[bin]);
      levels[below] += magnitude * (below + 1 - positions[bin]);
      levels[below + 1] += magnitude * (positions[bin] - below);
    }
    for (let band = 1; band <= bands; band++) levels[band] = Math.log(Math.max(levels[band], MIN_BAND_LEVEL));
    for (let k = 0; k < coefficients; k++) {
      let sum = 0;
      for (let band = 0; band < bands; band++) sum += cosines[k * bands + band] * levels[band + 1];
      out[k] = sum;
    }
  };
}

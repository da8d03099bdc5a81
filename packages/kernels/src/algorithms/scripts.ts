// The script of a character, by the engine's own Unicode tables.

/** ISO 15924 codes, in the order of ICU's UScriptCode. */
const SCRIPTS = `
  Zyyy Zinh Arab Armn Beng Bopo Cher Copt Cyrl Dsrt Deva Ethi Geor Goth Grek Gujr Guru Hani Hang Hebr Hira
  Knda Kana Khmr Laoo Latn Mlym Mong Mymr Ogam Ital Orya Runr Sinh Syrc Taml Telu Thaa Thai Tibt Cans Yiii
  Tglg Hano Buhd Tagb Brai Cprt Limb Linb Osma Shaw Tale Ugar Hrkt Bugi Glag Khar Sylo Talu Tfng Xpeo Bali
  Batk Blis Brah Cham Cirt Cyrs Egyd Egyh Egyp Geok Hans Hant Hmng Hung Inds Java Kali Latf Latg Lepc Lina
  Mand Maya Mero Nkoo Orkh Perm Phag Phnx Plrd Roro Sara Syre Syrj Syrn Teng Vaii Visp Xsux Zxxx Zzzz Cari
  Jpan Lana Lyci Lydi Olck Rjng Saur Sgnw Sund Moon Mtei Armi Avst Cakm Kore Kthi Mani Phli Phlp Phlv Prti
  Samr Tavt Zmth Zsym Bamu Lisu Nkgb Sarb Bass Dupl Elba Gran Kpel Loma Mend Merc Narb Nbat Palm Sind Wara
  Afak Jurc Mroo Nshu Shrd Sora Takr Tang Wole Hluw Khoj Tirh Aghb Mahj Ahom Hatr Modi Mult Pauc Sidd Adlm
  Bhks Marc Newa Osge Hanb Jamo Zsye Gonm Soyo Zanb Dogr Gong Maka Medf Rohg Sogd Sogo Elym Hmnp Nand Wcho
  Chrs Diak Kits Yezi Cpmn Ougr Tnsa Toto Vith Kawi Nagm Aran Gara Gukh Krai Onao Sunu Todr Tutg Berf Sidt
  Tayo Tols Hntl`;

const UNKNOWN = 103;

function patternOf(script: string): RegExp | undefined {
  try {
    return new RegExp(`\\p{Script=${script}}`, 'u');
  } catch {
    // Unicode gives some codes no characters, and others are newer than the engine.
    return undefined;
  }
}

let patterns: (RegExp | undefined)[] | undefined;

/** The UScriptCode of a code point, or -1 for a number that is none. */
export function scriptOf(codePoint: number): number {
  if (codePoint < 0 || codePoint > 0x10ffff) return -1;
  patterns ??= SCRIPTS.trim().split(/\s+/).map(patternOf);
  const character = String.fromCodePoint(codePoint);
  const script = patterns.findIndex((pattern) => pattern?.test(character));
  return script < 0 ? UNKNOWN : script;
}

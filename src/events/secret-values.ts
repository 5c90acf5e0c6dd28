// Whether a value that stands where a secret could is one, and not code, a placeholder or the start of a sentence.

/** Random strings have digits or many capitals. `sk-learn-pipeline-example` has neither. */
export const looksRandom = (value: string): boolean =>
  value
    .split(/[-_]/)
    .some((part) => part.length >= 16 || (part.length >= 6 && /\d/.test(part) && /[a-z]/i.test(part))) ||
  /[A-Z].{0,9}[A-Z].{0,9}[A-Z]/.test(value);

/** Where a name says little, as `key` does, only a long run of mixed letters and digits is enough. */
export const looksGenerated = (value: string): boolean =>
  value.split(/[^A-Za-z0-9]/).some((part) => part.length >= 16 && /\d[a-z]|[a-z]\d[A-Z]|[A-Z]\d[A-Z]/.test(part));

export const isPlaceholder = (value: string): boolean =>
  /^(?:\$[{(]|\$[A-Z_][A-Z\d_]*(?![a-z\d_A-Z])|\$[a-z_]+(?:$|[:/])|%[A-Z_]+%|%s\b|\{|<|\[|[*x.…•]+$|(?:your|my)[-_ ][a-z_ -]+$)/.test(
    value,
  ) || /^[a-z-]{1,12}(?:\.\.\.|…)$/.test(value);

/** No identifier is longer, and the patterns below need look no further. */
const CODE_MAX_CHARS = 120;

const CODE = [
  // A call, an index, or a member.
  /^[!&*]?[A-Za-z_$][\w$]*(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)*(?:[([<]|\.\()/,
  /^(?:[A-Za-z_$]+|[a-z]+\d*(?=\.[A-Z][a-z]))(?:(?:\??\.|::|->)[A-Za-z_$][\w$]*)+!?$/,
  // An operator or a path.
  /^(?!\/[\w+/]{30,}=*$)(?:[(=>|~/]|\.\.?\/)/,
  /^&?(?:str|string|bytes|int|number|bool(?:ean)?|text|any|unknown|true|false|null|nil|none|undefined|async|await|new|required|optional|varchar|[bfr])$/i,
  // A variable that is named after what it holds.
  /^[A-Za-z_]*(?:[Pp]ass(?:word|wd|phrase)?|pwd|[Cc]redentials?|[Ss]ecret|[Tt]oken|[Kk]ey|PASSWORD|SECRET|TOKEN|KEY)(?:_?[A-Z][a-z]+|_[a-z]+)?$/,
];

export const isCode = (value: string): boolean => CODE.some((shape) => shape.test(value.slice(0, CODE_MAX_CHARS)));

const isTypeName = (value: string): boolean => /^[A-Z]{1,5}[a-z]{2,20}(?:[A-Z][a-z]{1,20}){1,8}$/.test(value);

/** For `name = value`. `after` is what follows the value in an argument list, a type or a sentence. */
export function isAssignedSecret(
  value: string,
  { name = "", sign = "", quote, after }: Record<string, string | undefined>,
): boolean {
  if (isPlaceholder(value)) return false;
  const isPassword = /pass|pwd|secret/i.test(name);
  if (quote)
    return isPassword || (value.length >= 8 && !value.includes(" ") && (/\d/.test(value) || value.length >= 16));
  if (isCode(value)) return false;
  if (sign === "=") return isPassword || value.length >= 8;
  if (isTypeName(value) && (after !== undefined || !isPassword)) return false;
  if (/^[A-Za-z_]+[.:]?$/.test(value))
    return (after === undefined || after === ";") && (isPassword || value.length >= 20);
  return value.length >= (isPassword ? 4 : 8);
}

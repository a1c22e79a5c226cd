// Tells a value that is a secret from one that only stands where a secret would.

const PLACEHOLDER =
  /your|example|placeholder|redacted|replace|change[\W_]?me|insert|dummy|sample|(?:^|[\W_])(?:here|enter|paste|todo|fake|my)(?:$|[\W_])|x{4}|\*{3}|\.{3}|…|•|[<>]|\{\{|\$\{|^[{[(].*[}\])]$|^\$[A-Za-z_(]|^%\w+%$|abcdef|123456|(.)\1{5}/i;

/** Whether a value of the right form is plainly an example. A long random key can hold a short word by chance. */
export function isMadeUp(value: string): boolean {
  const match = PLACEHOLDER.exec(value);
  if (!match) return false;
  const word = match[0];
  const isMixed = /[A-Z]/.test(word.slice(1)) && /[a-z]/.test(word);
  return (
    !(isMixed && word.length <= 5) &&
    !(value.length >= 32 && /^[\W_]?my[\W_]?$/i.test(word) && isRandom(value))
  );
}

/** Words and numbers joined by separators or capitals, such as `OPENAI_API_KEY_2` or `myAccessToken`. */
const WORD = /^(?:[A-Z]{0,4}[a-z]{2,}|[A-Z]+|[a-z]|\d{1,4})$/;

function isRandom(value: string): boolean {
  const parts = value.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+/g) ?? [];
  const inWords = parts
    .filter((part) => part.length >= 3 && WORD.test(part) && isPronounceable(part))
    .join('');
  return inWords.length < 0.7 * parts.join('').length;
}

function isPronounceable(part: string): boolean {
  return /^\d+$/.test(part)
    ? false
    : part.length === 3
      ? !/^[a-f]+$/.test(part)
      : /[aeiouy]/i.test(part) && !/[^aeiouy]{5}/i.test(part);
}

/** An opaque key: long, of a token's characters, and not made of words. */
export function isToken(value: string): boolean {
  if (
    !/^[\w.~+/|:=%!@#$*-]{16,}$/.test(value) ||
    /^https?:|^\/[a-z]+\/|^0x[\da-f]{40}$|^\d+$|@[\w-]+\.[a-z]+$/i.test(value)
  )
    return false;
  return !isMadeUp(value) && isRandom(value);
}

const STOCK_PASSWORD =
  /^(?:my|the|db|user|test|new|secure|strong|some|app|super)?[\W_]?(?:pass(?:word|wd)?|pwd|secret)[\W_]?\d{0,3}!?$/i;

/** A password may be made of words, so it need only have more than letters and not be a stock example. */
export function isPassword(value: string): boolean {
  if (value.length < 6 || isMadeUp(value) || STOCK_PASSWORD.test(value) || /^https?:|[^!-~]/.test(value))
    return false;
  if (/^[A-Z][A-Z\d]*(?:_[A-Z\d]+)+$/.test(value)) return false;
  return (/[A-Za-z]/.test(value) && /[\d!@#$%^&*+?]/.test(value)) || isToken(value);
}

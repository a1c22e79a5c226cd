// What the name of a file or folder says about whose it is.

export type Platform = 'Moodle' | 'Canvas';

export interface Owner {
  readonly name: string;
  /** Moodle's or Canvas's number for the student. */
  readonly id?: string;
  readonly platform?: Platform;
  readonly late?: boolean;
}

const PLATFORMS = [
  /^(?<name>.+?)_(?<id>\d+)_assignsubmission_/s,
  /^(?<late>LATE_)?(?<name>anon)_(?<id>[^_]+)_./is,
  /^(?<name>.+?)(?<late>_LATE)?_(?<id>\d+)_(?:\d+_.|(?:text|link)\.html$)/is,
];

/** The student in a name that Moodle or Canvas gave. */
export function platformOwner(fileName: string): Owner | undefined {
  const platform = fileName.includes('_assignsubmission_') ? 'Moodle' : 'Canvas';
  for (const pattern of PLATFORMS) {
    const { name, id, late } = pattern.exec(fileName)?.groups ?? {};
    // A phone's `Screenshot_20260301_101500_Chrome.jpg` has Canvas's form.
    if (name && (platform === 'Moodle' || !isImpersonal(name)))
      return { name, id, platform, late: late ? true : undefined };
  }
  return undefined;
}

/** Canvas's number for an uploaded file, which grows with time, and the name that the student gave it. */
export function attachmentOf(fileName: string): { id: number; name: string } | undefined {
  const [, id, name] = /^.+?_\d+_(\d+)_(.+)$/s.exec(fileName) ?? [];
  return name && platformOwner(fileName)?.platform === 'Canvas' ? { id: Number(id), name } : undefined;
}

/** `Kim.json`, `Kim.json.txt` and `Kim - trace.json` are all Kim's. */
export function ownerOfFile(fileName: string): string {
  const stem = stemOf(fileName);
  const owner = stem.replace(/[ ._-]{1,3}(?:workflow|execution|trace|screenshot)(?:[ _-]?\d{1,6})?$/i, '');
  return owner && !isImpersonal(owner) ? owner : stem;
}

export function stemOf(fileName: string): string {
  return fileName.replace(/(?<=.)(?:\.json)?\.[a-z\d]{1,5}$/i, '');
}

const IMPERSONAL = new Set(
  `at check copy execution exit export final image img my n8n photo run screen screenshot shot structured submission
  synthetic test trace triage workflow`.split(/\s+/),
);

export function wordsOf(name: string): string[] {
  return name.toLowerCase().match(/n8n|\p{L}+/gu) ?? [];
}

/** A name that says what a file is, and not whose. */
export function isImpersonal(name: string): boolean {
  const words = wordsOf(name);
  return words.length > 0 && words.every((word) => IMPERSONAL.has(word));
}

const SYSTEM = /^(?:\._.*|\.[\w.-]+(?<!\.json|\.txt|\.zip)|__MACOSX|node_modules|Thumbs\.db|desktop\.ini)$/is;

/** What an operating system or a tool leaves behind. */
export function isSystemFile(name: string): boolean {
  return SYSTEM.test(name) && (name.startsWith('._') || !platformOwner(name));
}

/** What an instructor keeps beside the uploads. */
export function isClassPaperwork(name: string): boolean {
  return /^(?:readme|index|roster)\.\w+$|\.(?:csv|xlsx?|ods)$/i.test(name);
}

export function mayHoldWorkflow(name: string): boolean {
  return /\.(?:json|txt|zip)$/i.test(name);
}

export function isPicture(name: string): boolean {
  return /\.(?:png|jpe?g|gif|webp|heic|bmp|tiff?|pdf|mp4|mov|webm|mkv)$/i.test(name);
}

/** Node's own is not there in the page. */
export const basename = (path: string): string => path.split(/[/\\]/).at(-1)!;

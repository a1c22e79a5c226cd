// What Python's libraries can do, from their reference manuals. Whatever is not listed as harmless can act.

import { words } from '../../common/words.ts';

/** Modules that only compute, apart from the members in `ACTING_MEMBERS`. */
const COMPUTING =
  words(`__future__ abc array ast base64 binascii bisect bs4 calendar cmath collections colorsys copy csv
  dataclasses datetime dateutil decimal difflib email enum fnmatch fractions functools hashlib heapq hmac html ipaddress
  itertools json keyword math mimetypes numbers numpy operator pprint pytz quopri random re scipy secrets shlex sklearn
  statistics string struct textwrap time traceback typing unicodedata uuid warnings yaml zlib zoneinfo`);

/** Members that open files or run code, and the modules that others import and so hand on, as in `uuid.os`. */
const ACTING_MEMBERS =
  words(`attrgetter bltns builtins codecs ctypeslib DataSource datasets distutils f2py fromfile
  fromregex genfromtxt get_type_hints io lib load_npz loadtxt Loader memmap methodcaller os save save_npz savetxt savez
  savez_compressed subprocess sys testing unsafe_load unsafe_load_all UnsafeLoader`);

const ACTING_PATHS = words('numpy.load');

/** Modules that can act, with their members that cannot. */
const HARMLESS_MEMBERS = Object.entries({
  asyncio: 'gather run sleep wait_for',
  codecs: 'BOM_UTF8 decode encode escape_decode getdecoder getencoder lookup',
  contextlib: 'contextmanager nullcontext suppress',
  gzip: 'compress decompress',
  io: 'BytesIO StringIO TextIOWrapper',
  logging: `basicConfig critical CRITICAL debug DEBUG error ERROR exception Formatter getLogger info INFO NullHandler
    StreamHandler warn warning WARNING`,
  os: `environ getenv linesep sep urandom path.abspath path.basename path.dirname path.exists path.getsize path.isdir
    path.isfile path.join path.normpath path.relpath path.split path.splitext`,
  pandas: `api Categorical concat crosstab cut DataFrame date_range DateOffset DatetimeIndex get_dummies Grouper Index
    isna isnull json_normalize melt merge merge_asof MultiIndex NA NaT notna notnull offsets options Period pivot
    pivot_table qcut Series set_option Timedelta Timestamp to_datetime to_numeric to_timedelta unique`,
  pathlib: 'Path PurePath PurePosixPath PureWindowsPath',
  sys: 'exc_info exit float_info getsizeof maxsize platform stderr stdout version version_info',
  urllib: 'error parse',
  xml: 'dom.minidom.parseString sax.saxutils.escape sax.saxutils.unescape',
  'xml.etree.ElementTree': `Element ElementTree fromstring indent ParseError register_namespace SubElement tostring XML`,
}).flatMap(([module, members]) => [...words(members)].map((member) => `${module}.${member}`));

/** Whether a dotted name, and everything under it, only computes. */
export function isHarmless(path: string): boolean {
  const [module, ...members] = path.split('.');
  if (ACTING_PATHS.has(path) || members.some((name) => ACTING_MEMBERS.has(name) || /^_[^_]/.test(name)))
    return false;
  return COMPUTING.has(module!) || HARMLESS_MEMBERS.some((member) => `${path}.`.startsWith(`${member}.`));
}

/** Whether importing it does nothing, so that only its uses count. */
export const isSafeToImport = (path: string): boolean =>
  isHarmless(path) || READERS.has(path) || HARMLESS_MEMBERS.some((member) => member.startsWith(`${path}.`));

/** Whether a module hands over something that acts, if it is passed around whole. */
export const hasActingMembers = (path: string): boolean => path === 'numpy' || path === 'scipy';

/** Functions that are harmless when they read from memory, and otherwise open a file or an address. */
export const READERS =
  words(`pandas.read_csv pandas.read_excel pandas.read_html pandas.read_json pandas.read_table
  pandas.read_xml numpy.genfromtxt numpy.loadtxt xml.dom.minidom.parse xml.etree.ElementTree.parse zipfile.ZipFile`);

/** Methods that write where their first argument says, and give text without one. */
export const WRITERS = words('to_csv to_html to_json to_latex to_markdown to_parquet to_string to_xml');
export const WRITER_TARGETS = words('* ** buf path path_or_buf path_or_buffer');

/** Methods that act, on the objects that each module makes. */
export const ACTING_METHODS: ReadonlyMap<string, ReadonlySet<string>> = new Map(
  Object.entries({
    asyncio: 'create_connection subprocess_exec subprocess_shell',
    numpy: 'dump tofile',
    pandas: `dump eval savefig to_clipboard to_excel to_feather to_gbq to_hdf to_orc to_pickle to_sql to_stata tofile`,
    pathlib: `chmod copy_into glob hardlink_to iterdir lchmod link_to mkdir move move_into open read_bytes read_text rename
      replace rglob rmdir symlink_to touch unlink walk write_bytes write_text copy`,
    xml: 'write',
    zipfile: 'extract extractall',
  }).map(([module, methods]) => [module, words(methods)]),
);

/** Built-in names and attributes through which code can get at anything. */
export const RUNS_ANYTHING = words(
  '__builtins__ __import__ __loader__ __spec__ breakpoint eval exec globals locals',
);
export const INTERNALS =
  words(`__base__ __bases__ __builtins__ __code__ __getattribute__ __globals__ __import__
  __loader__ __mro__ __self__ __spec__ __subclasses__ f_builtins f_globals`);

export const RUNS_IN_SHELL = words('os.system os.popen subprocess.getoutput subprocess.getstatusoutput');

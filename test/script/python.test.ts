import { expect, test } from 'vitest';
import { readPython } from '../../src/script/python/python.ts';
import { codeScript } from '../../src/script/script.ts';

const read = (source) => readPython(codeScript(source, 'python'));

test.each([
  'import os.path\nos.remove(a)',
  'import os as o\nrun = o.system',
  'import os\ngetattr(os, name)(a)',
  'from os import *',
  'import shutil',
  'import tempfile\ntempfile.mkstemp()',
  'from pathlib import Path\n(Path(a) / b).write_text(c)',
  'from pathlib import Path\nPath(a).replace(b)',
  'frame.to_csv(name, index=False)',
  'frame.to_json(path_or_buf=name)',
  'import pandas\nframe.to_sql(a, b)',
  'import numpy as np\nnp.save(a, b)',
  'from numpy import *\nsavetxt(a, b)',
  'import logging\nlogging.basicConfig(filename=a)',
  'from logging.handlers import HTTPHandler',
  'import codecs\ncodecs.open(a, "w")',
  'import xml.etree.ElementTree as ET\nET.ElementTree(a).write(b)',
  'import uuid\nuuid.os.remove(a)',
  'write = open\nwrite(a, "w")',
  'ｏｐｅｎ(a)',
  '().__class__.__base__.__subclasses__()',
])('%j can act', (source) => expect(read(source).reaches).not.toEqual([]));

test.each([
  'import os\nos.path.join(os.environ["A"], os.getenv("B"))',
  'from pathlib import Path\nPath(a).suffix.replace(".", "")',
  'import pandas as pd, io\nout = io.StringIO()\npd.read_csv(io.StringIO(a)).to_csv(out)',
  'import numpy as np\nnp.mean(a)',
  'import xml.etree.ElementTree as ET\nET.fromstring(a)',
  'from datetime import datetime\ndatetime.now()',
  'candle(open=1)\nopen = 2\nreturn open',
  'a = "open(b)" # os.remove(a)',
])('%j cannot act', (source) => expect(read(source).reaches).toEqual([]));

test.each([
  ['post(url)', 1, false],
  ['for a in range(3):\n  for b in [1, 2]:\n    post(url)', 6, false],
  ['most = 3\nfor a in range(1, most + 1):\n  post(url)', 3, false],
  ['for a in post(url):\n  pass', 1, false],
  ['while a:\n  post(url)', Infinity, false],
  ['for a in rows:\n  post(url)', Infinity, false],
  ['def ask():\n  post(url)\n  ask()\nask()', Infinity, false],
  ['def ask():\n  post(url)\nfor item in _input.all():\n  ask()\n  ask()', 2, true],
  ['[post(url) for at, item in enumerate(_items)]', 1, true],
])('counts the calls of %j', (source, times, isPerItem) => {
  const { reaches } = read(`from requests import post\nurl = "https://example.com"\n${source}`);
  expect(reaches).toMatchObject([
    { name: 'requests.post', texts: ['https://example.com'], times, isPerItem },
  ]);
});

test('follows a client to its calls', () => {
  const { reaches } = read('from openai import OpenAI\nai = OpenAI()\nwhile a:\n  ai.responses.create()');
  expect(reaches.at(-1)).toMatchObject({ name: 'openai.OpenAI.responses.create', times: Infinity });
});

test.each([
  'def a():\n  yield\n',
  'with a as (b, c):\n  pass',
  'a = lambda b, /: b',
  'match a, b:\n  case _: pass',
])('the valid %j, which the parser rejects, is no error', (source) =>
  expect(read(source).error).toBeUndefined(),
);

test('gives references and fields', () => {
  const { references, fieldsRead } = read('try:\n  _("A").item["b"]\nexcept E:\n  _node["C"].get("d")');
  expect(references).toMatchObject([
    { name: 'A', isGuarded: true, span: { start: 10, end: 11 } },
    { name: 'C', isGuarded: false },
  ]);
  expect([...fieldsRead]).toEqual(expect.arrayContaining(['item', 'b', 'd']));
});

test.each([
  ['found = re.search(r"\\{.*\\}", a)\njson.loads(found.group(0))', true],
  ['a = a.replace("```json", "")\njson.loads(a)', true],
  ['b = a.find("{")\njson.loads(a)', false],
  ['# a.find("{")\njson.loads(a)', false],
])('whether %j cuts JSON', (source, cuts) => expect(!!read(source).cutsJson).toBe(cuts));

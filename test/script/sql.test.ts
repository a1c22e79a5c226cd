import { expect, test } from 'vitest';
import { readSql } from '../../src/script/sql.ts';

test.each([
  ["SELECT count(*) FROM a WHERE b = 'drop' -- delete", 'read'],
  ['WITH a(b) AS (SELECT 1) SELECT * FROM a', 'read'],
  ['INSERT INTO app.a (b) VALUES (1) ON CONFLICT (b) DO NOTHING', 'add'],
  ['SELECT * INTO b FROM a', 'add'],
  ['CREATE TABLE IF NOT EXISTS a (b int REFERENCES c(d) ON DELETE CASCADE)', 'add'],
  ['INSERT INTO a (b) VALUES (1) ON CONFLICT (b) DO UPDATE SET b = 2', 'overwrite'],
  ['SELECT * FROM a FOR UPDATE', 'overwrite'],
  ['SELECT a.nextval FROM dual', 'overwrite'],
  ['WITH a AS (DELETE FROM b RETURNING *) SELECT 1', 'delete'],
  ['SELECT 1 DROP TABLE a', 'delete'],
  ["SELECT 'a\\''; DROP TABLE b; -- '", 'delete'],
  ["SELECT $$'$$; DROP TABLE b; -- '", 'delete'],
  ["SELECT /* /* */ ' */ 1; DROP TABLE b; -- '", 'delete'],
  ['SELECT 1 /*! ; DROP TABLE b */', 'delete'],
  ["SELECT nextval('a')", 'unknown'],
  ['SELECT app.count(1)', 'unknown'],
  ['SELECT "send"(1)', 'unknown'],
  ['={{ $json.query }}', 'unknown'],
  ['', 'unknown'],
])('%j: %s', (query, effect) => {
  expect(readSql(query).effect).toBe(effect);
});

test('a known dialect is read alone', () => {
  expect(readSql('SELECT 1 --drop', 'postgres').effect).toBe('read');
  expect(readSql('SELECT 1 # drop', 'mysql').effect).toBe('read');
});

test('says where each hole stands', () => {
  const { holes } = readSql("=SELECT '{{ $('A').item }}', {{ b }} -- {{ c }}");
  expect(holes.map(({ within }) => within)).toEqual(['string', 'code', 'comment']);
  expect(holes[1]).toMatchObject({ start: 29, end: 36 });
});

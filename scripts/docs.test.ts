import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { marked } from 'marked';
import { expect, test } from 'vitest';

const ROOT = join(import.meta.dirname, '..');

const PAGES = [
  ...readdirSync(ROOT),
  ...readdirSync(join(ROOT, 'docs'), { recursive: true }).map((name) => join('docs', name)),
].filter((name) => name.endsWith('.md'));

function tokensOf(file, type) {
  const found = [];
  marked.walkTokens(marked.lexer(readFileSync(file, 'utf8')), (token) => token.type === type && found.push(token));
  return found;
}

const anchorOf = ({ text }) =>
  text
    .toLowerCase()
    .replace(/[^\w\- ]/g, '')
    .replaceAll(' ', '-');

test.each(PAGES)('every link in %s leads somewhere', (page) => {
  const file = join(ROOT, page);
  const isBroken = (href) => {
    const [path, anchor] = href.split('#');
    const target = path ? join(dirname(file), path) : file;
    return !existsSync(target) || (anchor !== undefined && !tokensOf(target, 'heading').map(anchorOf).includes(anchor));
  };
  const links = [...tokensOf(file, 'link'), ...tokensOf(file, 'image')].map(({ href }) => href);
  expect(links.filter((href) => !/^\w+:/.test(href) && isBroken(href))).toEqual([]);
});

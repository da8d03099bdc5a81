// Puts the page together: its markup, style and script, and the model as inert data.
import { createHash } from 'node:crypto';
import { MARKUP, SCRIPT, STYLE } from '../generated/page.js';
import { inert } from '../terminal.js';
import type { PageData } from './page-data.js';

const hashOf = (source: string): string => `'sha256-${createHash('sha256').update(source).digest('base64')}'`;

export function renderPage(data: PageData): string {
  // With no `<`, no name can end the element that holds the data. The script shows names only as text nodes.
  const json = inert(JSON.stringify(data)).replaceAll('<', '\\u003c');
  const policy = `default-src 'none'; img-src data:; style-src ${hashOf(STYLE)}; script-src ${hashOf(SCRIPT)}`;
  return `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>Tensorweave</title>
<style>${STYLE}</style>
</head>
<body>
${MARKUP}
<script type="application/json" id="data">${json}</script>
<script>${SCRIPT}</script>
</body>
</html>
`;
}

/** A report as one HTML file that needs nothing else. The report lies in it in base 64, so none of it can be markup. */
import { pack, unpack } from '../../platform/zlib';
import type { Report } from '../data/report';
import { share } from '../data/sharing';
import { SCRIPT, STYLE } from './assets.evaluated';

const POLICY = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'";

export function renderPage(report: Report): string {
  const [script, style] = [SCRIPT, STYLE].map((packed) => new TextDecoder().decode(unpack(packed)));
  return `<!doctype html>
<html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="${POLICY}">
<title>anygl inspector</title><style>${style}</style></head>
<body><noscript>This page needs JavaScript.</noscript>
<script id="report" type="application/octet-stream">${pack(JSON.stringify(share(report)))}</script>
<script>${script}</script></body></html>
`;
}

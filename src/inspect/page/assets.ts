import { Html } from './html';

const HUES = [212, 28, 145, 330, 268, 52, 182, 0];

export const STYLE = new Html(`
:root { color-scheme: light dark; --dim: light-dark(#59636e, #9aa4af); --line: light-dark(#d1d9e0, #3d444d);
  --panel: light-dark(#f6f8fa, #1c2128); --alert: light-dark(#b4400a, #ffa657); }
* { box-sizing: border-box; }
body { margin: 0; font: 14px/1.45 system-ui, sans-serif; display: grid; grid-template-columns: 250px minmax(0, 1fr); }
nav { height: 100vh; overflow: auto; position: sticky; top: 0; padding: 12px; background: var(--panel); }
nav a { display: block; padding: 3px 8px; border-radius: 5px; color: inherit; text-decoration: none;
  overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
nav a[aria-current] { background: var(--line); }
nav a.flagged::after { content: " ⚠"; color: var(--alert); }
main { padding: 0 24px 24px; } section { scroll-margin-top: 100vh; }
h1 { font-size: 16px; margin: 0 8px; overflow-wrap: anywhere; } h2 { font-size: 19px; margin: 16px 0 4px; } h3 { font-size: 14px; margin: 16px 0 6px; }
p { margin: 4px 0; overflow-wrap: anywhere; } nav p { margin: 8px; }
.detail { color: var(--dim); fill: var(--dim); font-size: 12px; }
pre, code { font: 12px/1.6 ui-monospace, monospace; } pre { margin: 0; overflow: auto; } .scroll { overflow: auto; }
table { border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { text-align: left; vertical-align: top; padding: 2px 20px 2px 0; border-bottom: 1px solid var(--line); }
.finding { border-left: 4px solid var(--alert); background: var(--panel); padding: 6px 12px; margin: 8px 0; }
.pair { display: flex; flex-wrap: wrap; gap: 20px; align-items: flex-start; margin-top: 12px; }
img { width: 210px; max-height: 320px; object-fit: contain; image-rendering: pixelated; outline: 1px solid var(--line);
  background: repeating-conic-gradient(#8884 0 25%, #8881 0 50%) 0 0 / 16px 16px; }
svg { width: 742px; max-width: 100%; fill: CanvasText; font-size: 13px; }
rect { fill: var(--tint, var(--panel)); stroke: var(--ink, var(--dim)); } .off rect { fill: none; stroke-dasharray: 4 3; }
.link { fill: none; stroke: var(--ink, var(--dim)); stroke-width: 1.5; }
.chart path { fill: #4184e444; stroke: #4184e4; }
mark { background: var(--tint); color: inherit; border-radius: 3px; padding: 1px 2px; }
${HUES.map((hue, i) => `.a${i} { --ink: hsl(${hue} 70% 50%); --tint: hsl(${hue} 80% 55% / 24%); }`).join('\n')}
@media (max-width: 700px) { body { display: block; } nav { position: static; height: auto; max-height: 35vh; } }
`);

/** Shows the section that the address names. */
export const SCRIPT = new Html(`
const links = [...document.querySelectorAll('nav a')];
let current;
function show() {
  if (current) document.querySelector(current.hash).hidden = true;
  current?.removeAttribute('aria-current');
  current = links.find((link) => link.hash === location.hash) ?? links[0];
  current.setAttribute('aria-current', 'page');
  current.scrollIntoView({ block: 'nearest' });
  document.querySelector(current.hash).hidden = false;
}
addEventListener('hashchange', show);
addEventListener('keydown', (event) => {
  const step = { ArrowLeft: -1, k: -1, ArrowRight: 1, j: 1 }[event.key];
  if (!step || event.altKey || event.ctrlKey || event.metaKey) return;
  const next = links[links.indexOf(current) + step];
  if (!next) return;
  location.hash = next.hash;
  show();
});
show();
`);

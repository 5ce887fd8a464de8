// What `anygl view` adds to a frame of 1280×720: npm run bundle && npx tsx bench/viewer.ts
// A script times its own frames under plain Node, and under the viewer. Its frames are taken by a bare socket, which
// gives the viewer's own cost, and then by a tab of Chromium, whose work competes for the same cores.
import { execFileSync } from 'node:child_process';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { launchChromium } from '../test/support/chromium';
import { makeProject, startViewer } from '../test/support/viewer';

const [WARM_UP, FRAMES, ROUNDS] = [60, 300, 3];
const TARGET_MILLISECONDS = 10;

/** Every pixel changes in every frame. The work is enough to keep the viewer's highest rate from setting the pace. */
const drawing = (version: string): string => `
  const program = gl.createProgram();
  for (const [stage, body] of [
    [gl.VERTEX_SHADER, 'void main() { gl_Position = vec4((gl_VertexID & 1) * 4 - 1, (gl_VertexID & 2) * 2 - 1, 0, 1); }'],
    [gl.FRAGMENT_SHADER, 'uniform float t; out vec4 c; void main() { vec3 p = gl_FragCoord.xyx / 99.0 + t;' +
      'for (int i = 0; i < 6; i++) p += sin(p.yzx); c = vec4(fract(p), 1); }'],
  ]) {
    const shader = gl.createShader(stage);
    gl.shaderSource(shader, '#version ${version}\\nprecision highp float;' + body);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  }
  gl.linkProgram(program);
  gl.useProgram(program);
  let [frame, start] = [0, 0];
  function draw() {
    if (frame === ${WARM_UP}) start = performance.now();
    if (frame++ === ${WARM_UP + FRAMES}) (console.log((performance.now() - start) / ${FRAMES}), process.exit());
    gl.uniform1f(gl.getUniformLocation(program, 't'), frame / 10);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  }`;

const SCRIPTS = {
  'opengl.mjs': `import { createContext } from 'anygl';
    const gl = createContext({ width: 1280, height: 720 });
    gl.bindVertexArray(gl.genVertexArrays(1)[0]); ${drawing('460')}
    for (;;) { draw(); await gl.swapBuffers(); }`,
  'webgl.mjs': `import { configure } from 'anygl/register';
    configure({ frameRate: Infinity });
    const canvas = document.body.appendChild(Object.assign(document.createElement('canvas'), { width: 1280, height: 720 }));
    const gl = canvas.getContext('webgl2', { antialias: false }); ${drawing('300 es')}
    requestAnimationFrame(function loop() { draw(); gl.finish(); requestAnimationFrame(loop); });`,
};

const project = makeProject(SCRIPTS);
// With no GPU, Chromium composes a page more cheaply without SwiftShader.
const browser = await launchChromium(['--disable-gpu']);

/** Starts to take frames. The result stops that, and gives their number. */
type Audience = (address: string) => Promise<() => Promise<number>>;

const bareSocket: Audience = async (address) => {
  const socket = new WebSocket(address.replace('http', 'ws'), { origin: new URL(address).origin });
  let [taken, awaited] = [0, 0];
  socket.on('message', (data, isPicture) => {
    if (isPicture) [taken, awaited] = [taken + 1, awaited - 1];
    else awaited = JSON.parse(String(data)).panels.filter(({ isNew }) => isNew).length;
    if (awaited === 0) socket.send(JSON.stringify({ kind: 'ready' }));
  });
  return async () => (socket.close(), taken);
};

const tab: Audience = async (address) => {
  const page = await browser.newPage({ viewport: { width: 1300, height: 800 } });
  await page.addInitScript(`
    window.taken = 0;
    const { putImageData } = CanvasRenderingContext2D.prototype;
    CanvasRenderingContext2D.prototype.putImageData = function (...operands) { taken++; putImageData.apply(this, operands); };`);
  await page.goto(address);
  return () => page.evaluate<number>('taken').finally(() => page.close());
};

async function inViewer(script: string, audience: Audience): Promise<{ milliseconds: number; shown: number }> {
  const viewer = await startViewer(project.folder, [script, '--fps', '240']);
  try {
    const leave = await audience(viewer.address);
    while (!viewer.output.stderr.includes('anygl: the script')) await sleep(200);
    if (viewer.output.stdout === '') throw new Error(viewer.output.stderr);
    return { milliseconds: Number(viewer.output.stdout), shown: (await leave()) / (WARM_UP + FRAMES) };
  } finally {
    await viewer.stop();
  }
}

const median = (values: number[]): number => Number(values.sort((a, b) => a - b)[values.length >> 1].toFixed(1));

const rows = [];
for (const script of Object.keys(SCRIPTS)) {
  for (const [name, audience] of Object.entries({ socket: bareSocket, Chromium: tab })) {
    const rounds = [];
    for (let round = 0; round < ROUNDS; round++) {
      const plain = Number(execFileSync(process.execPath, [script], { cwd: project.folder }));
      rounds.push({ plain, ...(await inViewer(script, audience)) });
    }
    const added = median(rounds.map(({ plain, milliseconds }) => milliseconds - plain));
    rows.push({
      script,
      'taken by': name,
      'plain Node, ms': median(rounds.map(({ plain }) => plain)),
      'added, ms': added,
      'frames shown, %': median(rounds.map(({ shown }) => 100 * shown)),
      target: added < TARGET_MILLISECONDS ? 'met' : 'missed',
    });
  }
}
await browser.close();
project.remove();
console.table(rows);

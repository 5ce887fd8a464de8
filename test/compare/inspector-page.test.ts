import { statSync } from 'node:fs';
import { pathToFileURL } from 'node:url';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { launchChromium } from '../support/chromium';
import { inspectStatements } from '../support/inspector';

const browser = await launchChromium();
afterAll(() => browser.close());

/** `faults` gathers script errors, and any request for something that is not in the file. */
async function open(file: string) {
  const context = await browser.newContext({ offline: true });
  onTestFinished(() => context.close());
  const page = await context.newPage();
  const faults: string[] = [];
  const address = pathToFileURL(file).href;
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => faults.push(message.text()));
  page.on(
    'request',
    (request) => request.url() !== address && !request.url().startsWith('data:') && faults.push(request.url()),
  );
  await page.goto(address);
  const shown = page.locator('section:visible');
  return { page, faults, shown, heading: () => shown.locator('h2').textContent() };
}

test('the page works offline from the keyboard, and shows labels and shaders as text', async () => {
  const MARKUP = `</pre></title><b id="made">"bold" & 'not'</b>`;
  const { file } = inspectStatements(
    `const label = ${JSON.stringify(MARKUP)};
    for (const [kind, name] of [[gl.BUFFER, 1], [gl.VERTEX_ARRAY, 1], [gl.PROGRAM, program]]) gl.objectLabel(kind, name, label);
    gl.pushDebugGroup(gl.DEBUG_SOURCE_APPLICATION, 0, label);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
    gl.drawArrays(gl.TRIANGLES, 0, 6); // <b id="made">`,
    'report.html',
    MARKUP,
  );
  const { page, faults, shown, heading } = await open(file);
  expect(await heading()).toBe('Findings (2)');

  for (let tabs = 0; tabs < 4; tabs++) await page.keyboard.press('Tab');
  await page.keyboard.press('Enter');
  await expect.poll(heading).toBe('Draw 1: drawArrays');
  await expect.poll(() => shown.locator('img').evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(64);
  expect(await shown.locator('svg .box').count()).toBe(4);
  expect(await shown.locator('tbody tr').first().locator('td').allTextContents()).toEqual([
    '0',
    '-1, -1',
    '1, 0, 0, 1',
  ]);
  const colours = await shown
    .locator('.bytes mark')
    .evaluateAll((marks) => marks.map((mark) => getComputedStyle(mark).backgroundColor));
  expect([colours.length, new Set(colours).size]).toEqual([6, 2]);
  expect(await shown.textContent()).toContain(`in ${MARKUP}`);

  await page.keyboard.press('ArrowRight');
  expect(await shown.textContent()).toMatch(
    /gl.drawArrays\(gl.TRIANGLES, 0, 6\); \/\/ <b id="made">.*outside the buffer/s,
  );
  await page.keyboard.press('ArrowRight');
  expect(await shown.locator('pre').last().textContent()).toContain(MARKUP);
  for (let presses = 0; presses < 3; presses++) await page.keyboard.press('ArrowLeft');
  expect(await heading()).toBe('Memory');
  expect(await shown.locator('td').allTextContents()).toContain(MARKUP);

  expect([await page.locator('#made').count(), faults]).toEqual([0, []]);
});

test('a run of 100,000 draws gives a small page, which keeps a late fault and says what it left out', async () => {
  const { file } = inspectStatements(
    `for (let i = 1; i <= 100000; i++) {
      gl.bufferSubData(gl.ARRAY_BUFFER, 4, Uint8Array.of(i));
      gl.drawArrays(gl.POINTS, 2, i === 77777 ? 2 : 1);
    }`,
    'report.html',
  );
  expect(statSync(file).size).toBeLessThan(2 ** 20);
  const { page, faults, shown, heading } = await open(file);
  expect(await shown.textContent()).toMatch(/100,000 draws in 1 context.*99,799 draws left out/s);
  await shown.getByText('See draw 77777').first().click();
  await expect.poll(heading).toBe('Draw 77777: drawArrays');
  expect([await page.locator('nav a').count(), faults]).toEqual([3 + 201 + 1, []]);
});

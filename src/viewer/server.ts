/** Serves the viewer's page and its socket, to this machine's user alone. */
import { randomBytes, timingSafeEqual } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type WebSocket, WebSocketServer } from 'ws';
import { PAGE, POLICY } from './page/page.evaluated';

const ADDRESS = '127.0.0.1';
/** Any port, since a tunnel may have changed it. Any other name may be a stranger's that was pointed at this machine. */
const OWN_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/;
const LONGEST_REQUEST_BYTES = 4096;

const HEADERS = {
  'Content-Type': 'text/html; charset=utf-8',
  'Content-Security-Policy': POLICY,
  'Referrer-Policy': 'no-referrer',
  'Cache-Control': 'no-store',
};

/** Gives the page's address. Port 0 is any that is free. */
export async function serve(port: number, onTab: (socket: WebSocket) => void): Promise<string> {
  const target = `/?token=${randomBytes(24).toString('base64url')}`;

  /** Browsers name no origin when they load a page, and always do for a socket. */
  function refusalOf({ url = '', headers: { host = '', origin } }: IncomingMessage, isSocket: boolean): string | null {
    if (!OWN_HOST.test(host)) return 'The viewer answers only as localhost.';
    if ((isSocket || origin !== undefined) && origin !== `http://${host}`)
      return 'The viewer serves only its own page.';
    const [given, wanted] = [Buffer.from(url), Buffer.from(target)];
    const hasToken = given.length === wanted.length && timingSafeEqual(given, wanted);
    return hasToken ? null : 'Open the whole address that anygl view printed, with its token.';
  }

  const server = createServer((request, response) => {
    const refusal = refusalOf(request, false);
    if (refusal) response.writeHead(403, { 'Content-Type': 'text/plain' }).end(`${refusal}\n`);
    else response.writeHead(200, HEADERS).end(PAGE);
  });
  await once(server.listen(port, ADDRESS), 'listening');
  const sockets = new WebSocketServer({
    server,
    maxPayload: LONGEST_REQUEST_BYTES,
    verifyClient: ({ req }, answer) => answer(refusalOf(req, true) === null, 403),
  });
  sockets.on('connection', onTab);
  return `http://${ADDRESS}:${(server.address() as AddressInfo).port}${target}`;
}

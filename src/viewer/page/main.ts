/** The program of the viewer's page, which runs in the browser. */
import type { Request, State } from '../messages';
import { forwardInput } from './input';
import { Pictures } from './pictures';
import { byId, showState, showStatus } from './readouts';

const stage = byId('stage');
const pictures = new Pictures(stage);
const socket = new WebSocket(`ws://${location.host}/${location.search}`);
let state: State;
let news: ArrayBuffer[] = [];

function send(request: Request): void {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(request));
}

function onPress(id: string, request: () => Request): void {
  byId(id).addEventListener('click', ({ detail: clicks }) => {
    send(request());
    // Keys go back to the script, unless the button was reached by them.
    if (clicks > 0) stage.focus();
  });
}

socket.binaryType = 'arraybuffer';
socket.addEventListener('message', ({ data }) => {
  if (typeof data === 'string') [state, news] = [JSON.parse(data) as State, []];
  else news.push(data as ArrayBuffer);
  if (news.length < state.panels.filter(({ isNew }) => isNew).length) return;
  pictures.show(state.panels, news);
  showState(state);
  requestAnimationFrame(() => send({ kind: 'ready' }));
});
socket.addEventListener('close', () => showStatus('closed'));
socket.addEventListener('open', () => {
  const sendVisibility = (): void => send({ kind: 'visibility', isVisible: !document.hidden });
  document.addEventListener('visibilitychange', sendVisibility);
  sendVisibility();
  forwardInput(stage, pictures, send);
  stage.focus();
});
onPress('pause', () => ({ kind: 'pause', isPaused: !state.isPaused }));
onPress('step', () => ({ kind: 'step' }));
onPress('restart', () => ({ kind: 'restart' }));

/** One open tab. It has at most one update on its way, and then gets the newest, so a slow one only skips frames. */
import type { WebSocket } from 'ws';
import type { Request, State } from './messages';

export interface Scene {
  readonly state: State;
  /** By panel. */
  readonly pictures: ReadonlyMap<number, Buffer>;
}

export class Tab {
  isVisible = true;
  private isReady = true;
  private sent: Scene | null = null;

  /** `onChange` hears each request, and null when the tab has closed. */
  constructor(
    private readonly socket: WebSocket,
    private newest: Scene,
    onChange: (request: Request | null) => void,
  ) {
    socket.on('close', () => onChange(null));
    // The socket closes itself.
    socket.on('error', () => {});
    socket.on('message', (text) => {
      try {
        const request = JSON.parse(String(text)) as Request;
        if (request.kind === 'ready') this.isReady = true;
        else if (request.kind === 'visibility') this.isVisible = request.isVisible;
        onChange(request);
        this.show(this.newest);
      } catch {
        socket.terminate();
      }
    });
    this.show(newest);
  }

  show(scene: Scene): void {
    this.newest = scene;
    if (!this.isReady || scene === this.sent) return;
    const { state, pictures } = scene;
    const panels = state.panels.map((each) => ({
      ...each,
      isNew: pictures.get(each.id) !== this.sent?.pictures.get(each.id),
    }));
    this.socket.send(JSON.stringify({ ...state, panels }));
    for (const { id, isNew } of panels) if (isNew) this.socket.send(pictures.get(id)!);
    this.isReady = false;
    this.sent = scene;
  }
}

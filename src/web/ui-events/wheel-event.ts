import { define, type Global, tagged } from '../webidl/members';

/** UI Events, 4.4: a wheel event is a mouse event, and tells where the pointer is. happy-dom's is not. */
export function deriveWheelEvent(dom: Global): void {
  if (dom.WheelEvent.prototype instanceof dom.MouseEvent) return;
  const Plain = dom.WheelEvent;
  class WheelEvent extends dom.MouseEvent {
    constructor(type: string, init?: WheelEventInit) {
      super(type, init);
      const { deltaX, deltaY, deltaZ, deltaMode } = new Plain(type, init);
      Object.assign(this, { deltaX, deltaY, deltaZ, deltaMode });
    }
  }
  define(dom, 'WheelEvent', Object.assign(tagged('WheelEvent', WheelEvent), Plain));
}

/** Gives a DOM's elements sizes, contexts and pixels. `dom` has the classes; in bare Node it is not the window. */
import { completeComputedStyle } from './cssom-view/computed-style';
import { completeGeometry } from './cssom-view/geometry';
import { fontsOf } from './html/graphics';
import { adoptCanvases } from './html/canvas/adopt-canvases';
import { CanvasElement } from './html/canvas/canvas';
import { adoptImages } from './html/images/adopt-images';
import { ImageElement } from './html/images/image';
import { completeMouseEvents } from './ui-events/mouse-events';
import { defineMissing, type Global, widenInstances } from './webidl/members';
import { isHappyDOM } from './dom/libraries';
import { completeOwnMembers } from './dom/own-members';

export { intersectionObserverClass } from './intersection-observer/intersection-observer';
export { resizeObserverClass } from './resize-observer/resize-observer';

export function completeElements(window: Global, dom: Global, hasWebGL: boolean): void {
  if (isHappyDOM(dom)) completeOwnMembers(dom);
  completeMouseEvents(dom);
  adoptCanvases(dom, hasWebGL);
  adoptImages(dom);
  completeGeometry(dom);
  completeComputedStyle(window, dom, dom === window);
  defineMissing(dom.document, { fonts: () => fontsOf(window).fonts });
  // Libraries know a texture's source by its class, and these come from `anygl/webgl`.
  widenInstances(dom.HTMLCanvasElement, (value) => value instanceof CanvasElement);
  for (const Image of [dom.HTMLImageElement, dom.Image])
    widenInstances(Image, (value) => value instanceof ImageElement);
}

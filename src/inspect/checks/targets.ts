/** Finds depth buffers and viewports that do not suit their target, and pictures that show none of the draws. */
import * as GL from '../../constants.generated';
import { currentTask } from '../../gl/sync/tasks';
import { type Call, type Check, type Draw, type Scope, writesColour, writesDepth } from '../run/observed';
import type { Site } from '../run/site';
import { isWebGL, spellingIn } from '../run/spelling';

interface DepthUse {
  readonly frame: number;
  /** Where the colours have been cleared since, and whether `depthMask` was off then. */
  clear: { readonly site: Site; readonly isMasked: boolean } | null;
}

export function depthBuffers({ gl, journal, timeline }: Scope): Check {
  /** The last write to each depth buffer that has not been cleared since. */
  const written = new WeakMap<object, DepthUse>();

  function checkPresence({ state, call, origin, number, isOnScreen }: Draw): void {
    // One triangle, or two that fill the target, have nothing to hide.
    if (state.target.depth || call.count <= 6 || origin.site.isInLibrary) return;
    const text = `Draw ${number} has the depth test on, but ${gl.framebuffers.draw.describe()} has no depth buffer, so every fragment passes.`;
    const fix =
      isOnScreen && isWebGL(gl)
        ? 'Ask getContext for { depth: true }.'
        : 'Attach a renderbuffer of gl.DEPTH_COMPONENT16 at gl.DEPTH_ATTACHMENT.';
    journal.find({ kind: 'depth', site: origin.site, draw: number, cause: 'absent', text, fix });
  }

  return {
    beforeClear(call, { depth }, clear) {
      const use = depth && written.get(depth.texture);
      if (!use) return;
      if (clear.depth !== null) written.delete(depth.texture);
      else if (clear.colours.some(Boolean))
        use.clear = { site: call.site, isMasked: !gl.state.depthStencil.depthWrite };
    },

    beforeBlit: ({ destination }) => void written.delete(destination.texture),

    beforeDraw(draw) {
      const { target, depthStencil } = draw.state;
      if (!depthStencil.depthTest || depthStencil.depthFunc === GL.ALWAYS) return;
      checkPresence(draw);
      if (!writesDepth(draw.state)) return;
      const use = written.get(target.depth!.texture);
      if (use?.clear && use.frame < timeline.frame) {
        journal.find({
          kind: 'depth',
          site: use.clear.site,
          draw: draw.number,
          cause: 'stale',
          text: `The colours are cleared here, but not the depth buffer, so draw ${draw.number} is tested against the depths of the frame before.`,
          fix: draw.subject
            ? 'Leave renderer.autoClearDepth on, or call renderer.clearDepth() for each frame.'
            : `${use.clear.isMasked ? 'A clear obeys the masks, so call gl.depthMask(true) first. Then call' : 'Call'} gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT).`,
        });
      }
      if (use?.frame !== timeline.frame) written.set(target.depth!.texture, { frame: timeline.frame, clear: null });
    },
  };
}

/** Finds a viewport that was set for one target, or one size of the canvas, and then used for another. */
export function viewports({ gl, journal }: Scope): Check {
  /** The last viewport that covered its target exactly. A context starts with one. */
  let fitting = gl.state.view.viewport;

  return {
    beforeDraw({ state: { view, target }, origin, number }) {
      const { viewport, scissor } = view;
      if (viewport.width === target.width && viewport.height === target.height) return void (fitting = viewport);
      if (viewport !== fitting || scissor || origin.site.isInLibrary) return;
      journal.find({
        kind: 'viewport',
        site: origin.site,
        draw: number,
        text: `Draw ${number} goes into ${gl.framebuffers.draw.describe()}, of ${target.width}×${target.height}, but the viewport is still ${viewport.width}×${viewport.height}.`,
        fix: `Call gl.viewport(0, 0, ${target.width}, ${target.height}) after you bind a framebuffer or resize the canvas.`,
      });
    },
  };
}

/** Finds a picture that is taken of a screen that no draw shows on, although there were draws. */
export function emptyPictures({ gl, journal }: Scope): Check {
  let last: { readonly number: number; readonly framebuffer: string; readonly isThree: boolean } | null = null;
  let hasDrawnOnScreen = false;
  /** The clear that has wiped the screen since its last draw, before anything could see that. */
  let wipe: Site | null = null;
  let hasUnseenDraws = false;
  let task = currentTask();

  function noteScreenWork(): void {
    hasDrawnOnScreen = hasUnseenDraws = true;
    wipe = null;
    task = currentTask();
  }

  function check(call: Call): void {
    if (wipe) {
      const fix = 'Clear before the draws, not after them.';
      journal.find({
        kind: 'no-pixel',
        site: wipe,
        cause: 'wiped',
        text: 'This clear wipes the screen after the last draw, so the picture is empty.',
        fix,
      });
    } else if (last && !hasDrawnOnScreen) {
      journal.find({
        kind: 'no-pixel',
        site: call.site,
        draw: last.number,
        cause: 'elsewhere',
        text: `This takes the picture of the screen, but every draw went elsewhere: the last into ${last.framebuffer}.`,
        fix: `Call ${last.isThree ? 'renderer.setRenderTarget(null)' : spellingIn(gl).bindScreen} before the draws that are meant to be seen.`,
      });
    }
    wipe = null;
    hasUnseenDraws = false;
  }

  return {
    beforeDraw({ isOnScreen, number, state, subject }) {
      if (isOnScreen) noteScreenWork();
      else if (!hasDrawnOnScreen && writesColour(state))
        last = { number, framebuffer: gl.framebuffers.draw.describe(), isThree: subject !== null };
    },

    beforeBlit({ destination }) {
      if (destination.texture === gl.framebuffers.drawingBuffer.attachments[0]!.surface().texture) noteScreenWork();
    },

    beforeClear(call, _target, { colours, scissor }) {
      if (
        hasUnseenDraws &&
        task === currentTask() &&
        gl.framebuffers.draw.name === 0 &&
        colours.some(Boolean) &&
        !scissor
      )
        wipe = call.site;
    },

    afterCall(call) {
      const { does, rejection } = call;
      const readsScreen = does === 'read-pixels' && gl.framebuffers.read.name === 0;
      if (
        rejection === null &&
        (readsScreen || does === 'take-picture' || does === 'take-picture-later' || does === 'present')
      )
        check(call);
    },
  };
}

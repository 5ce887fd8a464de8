/** What commands mean to a tool that watches a program. WebGL's own spellings are here too. Only the inspector loads it. */
import { spellingsOf } from '../spellings';

export interface Role {
  /** Which argument tells the buffer whose bytes it works on, and whether as a binding target or as a name. */
  readonly buffer?: { readonly argument: number; readonly by: 'target' | 'name' };
  readonly does?: Action;
}

export type Action =
  // To a buffer. `allocate` and `orphan` leave its old bytes to the draws that still need them.
  | 'allocate'
  | 'orphan'
  | 'update'
  | 'read'
  | 'map'
  | 'flush'
  | 'unmap'
  | 'bind-buffer'
  /** Deletes objects that may be the last to hold a buffer. */
  | 'release'
  | 'bind-vertex-array'
  /** Points an attribute, whose index is the first argument, into the bound buffer. */
  | 'point'
  | 'set-format'
  /** Any other way to say where vertices come from. */
  | 'set-source'
  | 'set-constant'
  | 'compile'
  | 'link'
  | 'compile-and-link'
  | 'draw'
  | 'end-primitive'
  | 'clear'
  | 'blit'
  | 'barrier'
  | 'read-pixels'
  | 'read-texture'
  | 'read-query'
  | 'finish'
  | 'finish-later'
  | 'take-picture'
  | 'take-picture-later'
  | 'fence'
  | 'wait-for-fence'
  | 'ask-fence'
  | 'delete-fence'
  | 'present';

const bound = (does: Action, argument = 0): Role => ({ does, buffer: { argument, by: 'target' } });
const named = (does: Action, argument = 0): Role => ({ does, buffer: { argument, by: 'name' } });

const DECLARATIONS: readonly [role: Role, patterns: string][] = [
  [bound('allocate'), 'buffer{Data,Storage}'],
  [named('allocate'), 'namedBuffer{Data,Storage}'],
  [named('orphan'), 'invalidateBufferData'],
  [bound('update'), 'bufferSubData clearBuffer{,Sub}Data'],
  [named('update'), 'namedBufferSubData clearNamedBuffer{,Sub}Data invalidateBufferSubData'],
  [bound('update', 1), 'copyBufferSubData'],
  [named('update', 1), 'copyNamedBufferSubData'],
  [bound('read'), 'getBufferSubData'],
  [named('read'), 'getNamedBufferSubData'],
  [bound('map'), 'mapBuffer{,Range}'],
  [named('map'), 'mapNamedBuffer{,Range}'],
  [bound('flush'), 'flushMappedBufferRange'],
  [named('flush'), 'flushMappedNamedBufferRange'],
  [bound('unmap'), 'unmapBuffer'],
  [named('unmap'), 'unmapNamedBuffer'],
  [{ does: 'bind-buffer' }, 'bindBuffer'],
  [{ does: 'release' }, 'delete{Buffer,VertexArray,Texture}{,s} deleteVertexArrayOES'],

  [{ does: 'bind-vertex-array' }, 'bindVertexArray{,OES}'],
  [{ does: 'point' }, 'vertexAttrib{,I}Pointer'],
  [{ does: 'set-format' }, 'vertexAttrib{,I}Format'],
  [{ does: 'set-source' }, 'bindVertexBuffer{,s} {vertex,normal,color,texCoord,fogCoord,secondaryColor}Pointer'],
  [
    { does: 'set-constant' },
    `vertexAttrib{1,2,3,4}{d,f,s}{,v} vertexAttrib4{,N}{b,i,ub,ui,us}v vertexAttrib4N{sv,ub}
    vertexAttribI{1,2,3,4}{i,ui}{,v} vertexAttribI4{b,s,ub,us}v vertexAttribP{1,2,3,4}ui{,v}`,
  ],

  [{ does: 'compile' }, 'compileShader'],
  [{ does: 'link' }, 'linkProgram'],
  [{ does: 'compile-and-link' }, 'createShaderProgramv'],

  [
    { does: 'draw' },
    `draw{Arrays,Elements}{,Instanced,InstancedANGLE,InstancedBaseInstance,Indirect} drawElements{,Instanced}BaseVertex
    drawElementsInstancedBaseVertexBaseInstance {drawRange,multiDraw}Elements{,BaseVertex} multiDrawArrays
    multiDraw{Arrays,Elements}{Indirect,IndirectCount,WEBGL,InstancedWEBGL} drawTransformFeedback{,Stream}{,Instanced}`,
  ],
  [{ does: 'end-primitive' }, 'end rect{d,f,i,s}{,v}'],
  [{ does: 'clear' }, 'clear clear{Buffer,NamedFramebuffer}{fi,fv,iv,uiv}'],
  [{ does: 'blit' }, 'blit{,Named}Framebuffer'],
  [{ does: 'barrier' }, 'memoryBarrier'],

  [{ does: 'read-pixels' }, 'read{,n}Pixels'],
  [
    { does: 'read-texture' },
    'get{Tex,nTex,Texture,TextureSub}Image getCompressed{Tex,Texture,TextureSub}Image getnCompressedTexImage',
  ],
  [{ does: 'read-query' }, 'getQueryParameter getQueryObject{i,ui,i64,ui64}v'],
  [{ does: 'finish' }, 'finish'],
  [{ does: 'take-picture' }, 'toPNG'],
  [{ does: 'finish-later' }, 'finishAsync'],
  [{ does: 'take-picture-later' }, 'toPNGAsync'],
  [{ does: 'fence' }, 'fenceSync'],
  [{ does: 'wait-for-fence' }, 'clientWaitSync'],
  [{ does: 'ask-fence' }, 'getSyncParameter'],
  [{ does: 'delete-fence' }, 'deleteSync'],
  [{ does: 'present' }, 'swapBuffers'],
];

export const ROLES: ReadonlyMap<string, Role> = new Map(
  DECLARATIONS.flatMap(([role, patterns]) => spellingsOf(patterns).map((name) => [name, role] as const)),
);

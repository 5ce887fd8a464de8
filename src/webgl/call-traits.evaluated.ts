/** What the entry point needs to know of WebGL's calls. One that is not here returns nothing, and may wait for a draw. */
import * as GL from '../constants.generated';
import { spellingsOf } from '../gl/spellings';

export interface CallTraits {
  /** A frequent call that waits for no draw, so it does not ask the device whether it still works. */
  readonly quiet?: true;
  /** What it returns when it is rejected. */
  readonly failure?: false | null | number;
  /** What it returns while the context is lost, if that differs. */
  readonly whenLost?: number;
}

const DECLARATIONS: [CallTraits, string][] = [
  [
    { quiet: true },
    `bind{Buffer,BufferBase,BufferRange,Framebuffer,Renderbuffer,Sampler,Texture,TransformFeedback,AttribLocation}
    bindVertexArray{,OES} bufferSubData activeTexture useProgram {enable,disable,colorMask}{,iOES}
    {enable,disable}VertexAttribArray vertexAttrib{Pointer,IPointer,Divisor,DivisorANGLE} vertexAttrib{1,2,3,4}f{,v}
    vertexAttribI4{i,ui}{,v} uniform{1,2,3,4}{f,i,ui}{,v} uniformMatrix{2,3,4,2x3,2x4,3x2,3x4,4x2,4x3}fv
    uniformBlockBinding`,
  ],
  [
    { failure: false },
    `is{Buffer,Framebuffer,Program,Query,Renderbuffer,Sampler,Shader,Sync,Texture,TransformFeedback} isVertexArray{,OES}
    isEnabled isContextLost`,
  ],
  [{ failure: -1 }, 'get{Attrib,FragData}Location'],
  [{ failure: GL.INVALID_INDEX }, 'getUniformBlockIndex'],
  [{ failure: 0 }, 'getVertexAttribOffset'],
  [{ failure: 0, whenLost: GL.FRAMEBUFFER_UNSUPPORTED }, 'checkFramebufferStatus'],
  [{ failure: GL.WAIT_FAILED }, 'clientWaitSync'],
  [
    { failure: null },
    `create{Buffer,Framebuffer,Program,Query,Renderbuffer,Sampler,Shader,Texture,TransformFeedback} createVertexArray{,OES}
    fenceSync get{,Buffer,FramebufferAttachment,Indexed,Internalformat,Program,Query,Renderbuffer}Parameter
    get{Sampler,Shader,Sync,Tex}Parameter get{Program,Shader}InfoLog getShader{Source,PrecisionFormat} getAttachedShaders
    getActive{Attrib,Uniform,Uniforms,UniformBlockName,UniformBlockParameter} getUniform{,Location,Indices}
    getTransformFeedbackVarying getVertexAttrib getQuery getError getContextAttributes getExtension
    getSupported{Extensions,Profiles}`,
  ],
];

export const CALL_TRAITS: Readonly<Record<string, CallTraits | undefined>> = Object.fromEntries(
  DECLARATIONS.flatMap(([traits, patterns]) => spellingsOf(patterns).map((name) => [name, traits])),
);

/** Every command, once, with its traits. The build fails for a command that is missing here or is named twice. */
import * as GL from '../../constants.generated';
import { LEFT_OUT_COMMANDS } from '../legacy/left-out';
import type { Traits } from './traits';

const NAMED_OBJECTS =
  '{Buffers,Framebuffers,ProgramPipelines,Queries,Renderbuffers,Samplers,Textures,TransformFeedbacks,VertexArrays}';
const MATRICES = 'Matrix{2,3,4,2x3,2x4,3x2,3x4,4x2,4x3}';

const REFUSED: Traits = { leftOut: true, inPrimitive: true, failure: null };

export const DECLARATIONS: readonly [traits: Traits, patterns: string][] = [
  // Objects and their contents.
  [{ failure: [] }, `{gen,create}${NAMED_OBJECTS}`],
  [{ failure: 0 }, 'create{Program,Shader,ShaderProgramv} fenceSync genLists'],
  [{}, `delete${NAMED_OBJECTS} delete{Program,Shader,Sync,Lists} {new,end}List object{,Ptr}Label`],
  [{ quiet: true }, '{buffer,namedBuffer}SubData'],
  [{ failure: null }, 'map{,Named}Buffer{,Range}'],
  [{ failure: false, outlasts: 'loss' }, 'unmap{,Named}Buffer'],
  [
    {},
    `{buffer,namedBuffer}{Data,Storage} clear{,Named}Buffer{,Sub}Data copy{,Named}BufferSubData
    flushMapped{,Named}BufferRange invalidateBuffer{,Sub}Data
    {tex,texture}{Buffer,BufferRange,Storage1D,Storage2D,Storage3D} {texImage,texStorage,textureStorage}{2,3}DMultisample
    textureView {texture,copyTexture,compressedTexture}SubImage{1,2,3}D
    textureParameter{f,i,fv,iv,Iiv,Iuiv} {clear,invalidate}Tex{,Sub}Image
    copyImageSubData generate{,Texture}Mipmap pixelStore{f,i} read{,n}Pixels
    {r,namedR}enderbufferStorage{,Multisample} {f,namedF}ramebuffer{Parameteri,Renderbuffer,Texture,TextureLayer}
    framebufferTexture{1,2,3}D namedFramebuffer{DrawBuffer,DrawBuffers,ReadBuffer} blitNamedFramebuffer
    clearNamedFramebuffer{fi,fv,iv,uiv} invalidate{,Sub}Framebuffer invalidateNamedFramebuffer{,Sub}Data
    {attach,detach,compile}Shader shaderSource releaseShaderCompiler {link,validate}Program validateProgramPipeline
    programParameteri shaderStorageBlockBinding transformFeedback{BufferBase,BufferRange,Varyings}`,
  ],
  [{ listed: 'pixels' }, '{tex,compressedTex}{,Sub}Image{1,2,3}D'],
  [{ listed: 'arguments' }, '{tex,sampler}Parameter{f,i,fv,iv,Iiv,Iuiv} copyTexImage{1,2}D copyTexSubImage{1,2,3}D'],

  // Bindings, vertex arrays and uniforms.
  [
    { quiet: true },
    `bind{Buffer,Buffers}{Base,Range} bind{Buffer,Framebuffer,Renderbuffer,ProgramPipeline,VertexArray}
    bind{ImageTexture,VertexBuffer}{,s} bind{Samplers,Textures,TextureUnit} bind{Attrib,FragData}Location
    bindFragDataLocationIndexed activeShaderProgram {enable,disable}{VertexArrayAttrib,VertexAttribArray,ClientState}
    vertex{,Array}{AttribBinding,AttribFormat,AttribIFormat,BindingDivisor} vertexAttrib{Divisor,Pointer,IPointer}
    vertexArray{ElementBuffer,VertexBuffer,VertexBuffers} {vertex,normal,color,texCoord}Pointer`,
  ],
  [{}, 'clientActiveTexture {fogCoord,secondaryColor}Pointer primitiveRestartIndex'],
  [
    { quiet: true, listed: 'arguments' },
    `activeTexture bind{Sampler,Texture,TransformFeedback} useProgram{,Stages} uniformBlockBinding
    {u,programU}niform{1,2,3,4}{f,i,ui}{,v} {u,programU}niform${MATRICES}fv`,
  ],

  // State.
  [{ quiet: true, listed: 'arguments' }, '{enable,disable,colorMask}{,i} colorMaterial'],
  [{ listed: 'arguments', adapter: 'pointState' }, 'pointSize pointParameter{f,i}{,v}'],
  [
    { listed: 'arguments' },
    `blend{Equation,Func}{,Separate}{,i} blendColor logicOp clampColor depth{Func,Mask,Range,Rangef}
    stencil{Func,Mask,Op}{,Separate} viewport scissor clipControl {cull,front}Face polygon{Mode,Offset,OffsetClamp}
    lineWidth provokingVertex sample{Coverage,Maski} minSampleShading hint clear{Color,Depth,Depthf,Stencil}
    drawBuffer{,s} readBuffer
    matrixMode {push,pop}{Matrix,Attrib} loadIdentity {load,mult}{,Transpose}Matrix{f,d} {translate,rotate,scale}{f,d}
    ortho frustum {light,lightModel,fog,texEnv}{f,i}{,v} texGen{f,i,d}{,v} shadeModel alphaFunc clipPlane listBase`,
  ],

  // Vertices. These, and the direct draws, put themselves into display lists.
  [
    { quiet: true, inPrimitive: true },
    `vertex{2,3,4}{d,f,i,s}{,v} normal3{b,d,f,i,s}{,v} color{3,4}{b,d,f,i,s,ub,ui,us}{,v}
    {tex,multiTex}Coord{1,2,3,4}{d,f,i,s}{,v}`,
  ],
  [{ inPrimitive: true }, 'begin end arrayElement rect{d,f,i,s}{,v} fogCoord{d,f}{,v} secondaryColor3{d,f,ub}{,v}'],
  [
    { quiet: true, inPrimitive: true, adapter: 'genericAttribute' },
    `vertexAttrib{1,2,3,4}{d,f,s}{,v} vertexAttrib4{,N}{b,i,ub,ui,us}v vertexAttrib4N{sv,ub}
    vertexAttribI{1,2,3,4}{i,ui}{,v} vertexAttribI4{b,s,ub,us}v vertexAttribP{1,2,3,4}ui{,v}`,
  ],
  [{ inPrimitive: true, listed: 'arguments' }, 'material{f,i}{,v} callList{,s}'],

  // What the compatibility profile loads on demand.
  [{}, 'interleavedArrays {push,pop}ClientAttrib edgeFlagPointer selectBuffer get{,n}PolygonStipple'],
  [{ failure: 0 }, 'renderMode'],
  [{ inPrimitive: true }, 'edgeFlag{,v}'],
  [{ listed: 'pixels' }, 'bitmap drawPixels polygonStipple'],
  [
    { listed: 'arguments' },
    `rasterPos{2,3,4}{d,f,i,s}{,v} windowPos{2,3}{d,f,i,s}{,v} copyPixels pixelZoom lineStipple
    initNames {load,push,pop}Name`,
  ],

  // Work, and waiting for it.
  [
    {},
    `draw{Arrays,Elements}{,Instanced,InstancedBaseInstance} drawElements{,Instanced}BaseVertex
    drawElementsInstancedBaseVertexBaseInstance {drawRange,multiDraw}Elements{,BaseVertex} multiDrawArrays
    dispatchComputeIndirect memoryBarrier{,ByRegion} textureBarrier flush finish waitSync
    debugMessage{Callback,Control,Insert} {push,pop}DebugGroup`,
  ],
  [{ adapter: 'fromBuffersAlone' }, 'draw{Arrays,Elements}Indirect multiDraw{Arrays,Elements}Indirect{,Count}'],
  [{ adapter: 'fromBuffersAlone', listed: 'arguments' }, 'drawTransformFeedback{,Stream}{,Instanced}'],
  [
    { listed: 'arguments' },
    `clear clearBuffer{fi,fv,iv,uiv} blitFramebuffer dispatchCompute {begin,end}{Query,QueryIndexed,ConditionalRender}
    queryCounter {begin,end,pause,resume}TransformFeedback`,
  ],
  [{ failure: GL.WAIT_FAILED }, 'clientWaitSync'],

  // Questions.
  [{ failure: GL.NO_ERROR, outlasts: 'destruction', inPrimitive: true }, 'getError'],
  [{ failure: null, outlasts: 'destruction' }, 'getGraphicsResetStatus getDebugMessageLog'],
  [{ failure: null, outlasts: 'loss' }, 'get{Sync,Query}Parameter getQueryObject{i,ui,i64,ui64}v'],
  [{ failure: 0 }, 'check{,Named}FramebufferStatus'],
  [{ failure: -1 }, 'get{Attrib,FragData,Uniform,ProgramResource}Location get{FragData,ProgramResourceLocation}Index'],
  [{ failure: GL.INVALID_INDEX }, 'get{ProgramResource,UniformBlock}Index'],
  [
    { failure: false },
    `is{Buffer,Framebuffer,List,Program,ProgramPipeline,Query,Renderbuffer,Sampler,Shader,Sync,Texture,TransformFeedback}
    isVertexArray isEnabled{,i}`,
  ],
  [
    { failure: null },
    `get{,Indexed,Internalformat,Sampler}Parameter getString{,i} getPointer getMultisample getObject{,Ptr}Label
    get{,Named}Buffer{Parameter,Pointer,SubData} get{,Named}{Framebuffer,FramebufferAttachment,Renderbuffer}Parameter
    get{Tex,Texture}{,Level}Parameter get{Tex,nTex,Texture,TextureSub}Image getVertexAttrib{,Offset}
    get{VertexArray,TransformFeedback}{,Indexed}Parameter getQuery{,Indexed} getQueryBufferObject{i,ui,i64,ui64}v
    get{Shader,Program,ProgramPipeline}{Parameter,InfoLog} getShader{Source,PrecisionFormat} getAttachedShaders
    getProgram{InterfaceParameter,Resource,ResourceName} getActive{Attrib,Uniform,Uniforms,UniformName,UniformBlockName}
    getActive{UniformBlock,AtomicCounterBuffer}Parameter getTransformFeedbackVarying get{,n}Uniform getUniformIndices
    getCompressed{Tex,Texture,TextureSub}Image getnCompressedTexImage get{ClipPlane,Light,Material,TexEnv,TexGen}`,
  ],

  // Left out.
  [{ ...REFUSED, failure: GL.INVALID_INDEX }, 'getSubroutineIndex'],
  [{ ...REFUSED, failure: -1 }, 'getSubroutineUniformLocation'],
  [
    REFUSED,
    `patchParameter{i,fv}
    {program,getProgram,shader}Binary specializeShader {depthRange,scissor,viewport}Arrayv {depthRange,scissor}Indexed
    scissorIndexedv viewportIndexedf{,v} uniformSubroutinesuiv getUniformSubroutine{,uiv} getProgramStage{Parameter,iv}
    getActiveSubroutine{Name,UniformName,UniformParameter,Uniformiv}
    {u,programU}niform{1,2,3,4}d{,v} {u,programU}niform${MATRICES}dv
    vertexAttribL{1,2,3,4}d{,v} vertexAttribL{Format,Pointer} vertexArrayAttribLFormat`,
  ],
  [REFUSED, LEFT_OUT_COMMANDS.map(([name]) => name).join(' ')],
];

/** The parts of the compatibility profile that anygl does not have. Each call fails and names its part, and has no type. */
import { invalidOperation } from '../errors';
import { spellingsOf } from '../spellings';

/** Each part with its calls. */
const PARTS = {
  'pixel transfer and pixel maps': 'pixelTransfer{f,i} pixelMap{f,ui,us}v get{,n}PixelMap{,fv,uiv,usv}',
  evaluators: 'map{,Grid}{1,2}{d,f} evalCoord{1,2}{d,f}{,v} eval{Mesh,Point}{1,2} get{,n}Map{,dv,fv,iv}',
  'feedback mode: use transform feedback': 'feedbackBuffer passThrough',
  'the accumulation buffer: blend into a float framebuffer': 'accum clearAccum',
  'colour index mode': 'index{d,f,i,s,ub}{,v} index{Mask,Pointer} clearIndex',
  'packed values for the conventional attributes: pass floats, or use an array':
    'vertexP{2,3,4}ui{,v} {normal,secondaryColor}P3ui{,v} colorP{3,4}ui{,v} {tex,multiTex}CoordP{1,2,3,4}ui{,v}',
  'this type of secondary colour: pass floats or unsigned bytes': 'secondaryColor3{b,s,i,us,ui}{,v}',
  'texture residency and priorities': 'areTexturesResident prioritizeTextures',
  'the imaging subset': 'getn{ColorTable,ConvolutionFilter,SeparableFilter,Histogram,Minmax}',
};

export const LEFT_OUT_COMMANDS = Object.entries(PARTS).flatMap(([part, calls]) => {
  const refuse = (): never => invalidOperation(`anygl leaves out ${part}`);
  return spellingsOf(calls).map((name) => [name, refuse] as const);
});

// three.js's largest shader, assembled as its renderer would for a scene with every kind of light and most features.
import { ShaderChunk, ShaderLib } from 'three';

const COUNTS = {
  NUM_DIR_LIGHTS: 2,
  NUM_POINT_LIGHTS: 2,
  NUM_SPOT_LIGHTS: 1,
  NUM_HEMI_LIGHTS: 1,
  NUM_DIR_LIGHT_SHADOWS: 1,
};

const FEATURES = `USE_UV USE_MAP USE_NORMALMAP USE_NORMALMAP_TANGENTSPACE USE_ROUGHNESSMAP USE_METALNESSMAP USE_ENVMAP
  ENVMAP_TYPE_CUBE_UV USE_SHADOWMAP SHADOWMAP_TYPE_PCF USE_FOG PHYSICAL USE_CLEARCOAT USE_SHEEN USE_IRIDESCENCE`;

const PREFIX = `#version 300 es
precision highp float;
precision highp int;
precision highp sampler2DShadow;
precision highp samplerCubeShadow;
#define varying in
#define texture2D texture
#define textureCube texture
#define gl_FragColor colour
#define CUBEUV_TEXEL_WIDTH 0.001
#define CUBEUV_TEXEL_HEIGHT 0.001
#define CUBEUV_MAX_MIP 8.0
${FEATURES.replace(/\s*(\w+)/g, '#define $1\n')}
out vec4 colour;
uniform mat4 viewMatrix;
uniform vec3 cameraPosition;
uniform bool isOrthographic;
#include <colorspace_pars_fragment>
vec4 linearToOutputTexel(vec4 value) { return sRGBTransferOETF(value); }
`;

const include = (text: string): string => text.replace(/#include <(\w+)>/g, (_, name) => include(ShaderChunk[name]));

const unroll = (text: string): string =>
  text.replace(
    /#pragma unroll_loop_start\s+for[^<]+< (\d+);[^{]+{([^]+?)}\s+#pragma unroll_loop_end/g,
    (_, count, body) =>
      Array.from({ length: Number(count) }, (__, i) =>
        body.replace(/\[ i \]/g, `[ ${i} ]`).replace(/UNROLLED_LOOP_INDEX/g, i),
      ).join(''),
  );

export const PHYSICAL_FRAGMENT = unroll(
  include(PREFIX + ShaderLib.physical.fragmentShader).replace(
    /\b(NUM|UNION)_\w*(LIGHT|CLIPPING)\w*/g,
    (name) => COUNTS[name] ?? 0,
  ),
);

/** The same material several times over: each copy has its own functions, and all share one set of globals. */
export function repeatedFragment(copies: number): string {
  const functions = [...PHYSICAL_FRAGMENT.matchAll(/^\s*(?:highp )?\w+ (\w+) ?\([^;{]*\)\s*{/gm)].map(
    ([, name]) => name,
  );
  const names = new RegExp(`\\b(${functions.filter((name) => name !== 'if').join('|')})\\b`, 'g');
  const withoutGlobals = PHYSICAL_FRAGMENT.replace(
    /^#version.*|struct \w+ {[^}]*};|^\s*(uniform|varying|out) [^;]*;/gm,
    '',
  )
    .replace(
      /^(\s*const \w+ |\s*vec3 (?=\w+Specular(?:Direct|Indirect) =))(\w+)( ?= )/gm,
      '#undef $2\n#define $2 $2_COPY\n$1$2$3',
    )
    .replace(/^\s*#define (\w+)/gm, '#undef $1\n$&');
  const bodies = Array.from({ length: copies }, (_, i) =>
    (i === 0 ? PHYSICAL_FRAGMENT : withoutGlobals).replace(names, `$1_${i}`).replaceAll('_COPY', `_${i}`),
  );
  const calls = bodies.map((_, i) => `main_${i}(); sum += colour;`).join('\n');
  return `${bodies.join('\n')}\nvoid main() { vec4 sum = vec4(0);\n${calls}\ncolour = sum; }`;
}

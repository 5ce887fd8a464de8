// Short valid shaders that between them use most of the language. The fuzzer mutates them.
import type { Options } from './front-end';

export const SEEDS: (Options & { source: string })[] = [
  {
    stage: 'fragment',
    source: `#version 460
      struct Layer { sampler2D maps[2]; vec2 scale; bool on; };
      uniform Layer layers[3];
      uniform sampler2DArrayShadow shadows;
      layout(std140, row_major) uniform Light { mat3x2 m; float k[3]; } lights[2];
      in Data { vec2 uv[2]; flat int id; } data;
      layout(origin_upper_left) in vec4 gl_FragCoord;
      layout(location = 0) out vec4 colour;
      const vec2 table[] = { vec2(1), { 2, 3.5 }, vec2(sin(1.0), 4u) };
      vec4 look(Layer layer, int i, inout float w) {
        if (!layer.on || w++ > 2.0) return vec4(0);
        return textureOffset(layer.maps[i], data.uv[i] * layer.scale, ivec2(1));
      }
      void main() {
        float w = lights[data.id].k[data.id];
        for (int i = 0; i < layers.length(); i++) colour += look(layers[i], i & 1, w);
        colour.zyx[data.id] = texture(shadows, colour) + (lights[1].m * colour.rgb).y;
        colour.xy *= interpolateAtOffset(data.uv[data.id], table[data.id]);
        if (colour.a < dFdx(w) && gl_FrontFacing) discard;
        gl_FragDepth = w > 0.0 ? gl_FragCoord.y : modf(w, colour.w);
      }`,
  },
  {
    stage: 'compute',
    source: `#version 460
      layout(local_size_x = 4, local_size_y = 2) in;
      struct Item { uvec2 key; mat2 m; bool b; };
      layout(std430, binding = 1) buffer Items { uint count; Item items[]; };
      layout(binding = 0, offset = 4) uniform atomic_uint counters[2];
      layout(r32ui) uniform uimage2D images[2];
      shared Item local[gl_WorkGroupSize.x][2];
      uint total = count;
      void swap(inout Item a, out Item b) { b = a; a.key.yx++; }
      void main() {
        uint i = gl_LocalInvocationIndex;
        Item own[5];
        swap(items[i], own[i]);
        local[i][1] = own[2];
        barrier();
        switch (atomicAdd(items[i].key.y, 1u)) {
          case 0u: uint j = atomicCounterIncrement(counters[i]);
          default: j += uaddCarry(i, total, total); break;
          case 2u: do { if (own[j] == local[0][i]) continue; } while (--i > 0u);
        }
        while (bool more = total < items.length()) total += (count <<= 1, imageAtomicMax(images[i], ivec2(i), total));
        items[1].m[i][total] = determinant(inverse(own[i].m));
      }`,
  },
  {
    stage: 'vertex',
    api: 'compatibility',
    source: `#version 130
      #define SCALE(x) ((x) * gl_NormalScale)
      uniform float weights[] = float[](1, 2, 3);
      attribute mat2 turn;
      invariant gl_Position;
      flat out vec4 gl_FrontColor;
      out float gl_ClipDistance[2];
      float sums[];
      float[3] twice(const float a[3]) { float b[3] = a; b[gl_VertexID] *= 2; return b; }
      void main() {
        float local[];
        local[3] = sums[1] = SCALE(twice(weights)[gl_VertexID]);
        gl_Position = ftransform() + mat4(turn)[2] * local[3];
        gl_TexCoord[1] = gl_TextureMatrix[1] * gl_MultiTexCoord0;
        for (int i = 0; i < gl_MaxLights; i++) gl_FrontColor += gl_LightSource[i].diffuse * max(gl_Normal.z, 0);
        gl_ClipDistance[gl_VertexID % 2] = gl_DepthRange.diff;
      }`,
  },
  {
    stage: 'fragment',
    api: 'webgl1',
    source: `precision mediump float;
      struct Wave { vec2 direction; lowp float height; };
      uniform Wave waves[2];
      uniform samplerCube sky;
      varying highp vec3 position;
      float bias = waves[0].height;
      float height(Wave wave, out vec3 normal);
      void main() {
        vec3 normal;
        for (int i = 1; i >= 0; i -= 1) { if (height(waves[i], normal) < bias ^^ true) break; }
        gl_FragData[0] = textureCube(sky, reflect(position, normal), bias);
      }
      float height(Wave wave, out vec3 normal) { normal = vec3(wave.direction, 1); return dot(normal, position); }`,
  },
];

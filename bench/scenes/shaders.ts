// Frames bound by one fragment shader, in the styles of shader toys, post-processing, volumes and array libraries.
import type { Scene } from '../scene';
import { bindSamplers, drawToFloats, shaderFrame } from '../shader-frame';
import { signedRandoms, wavePixels } from '../shapes';

const rayMarch = shaderFrame({
  name: 'ray-march',
  what: 'a ray-marched scene with soft shadows and occlusion',
  side: 512,
  fragment: `
    float box(vec3 p, vec3 size) {
      vec3 q = abs(p) - size;
      return length(max(q, 0.0)) + min(max(q.x, max(q.y, q.z)), 0.0);
    }
    float torus(vec3 p, vec2 radii) { return length(vec2(length(p.xz) - radii.x, p.y)) - radii.y; }
    float melt(float a, float b, float width) {
      float h = clamp(0.5 + 0.5 * (b - a) / width, 0.0, 1.0);
      return mix(b, a, h) - width * h * (1.0 - h);
    }
    mat2 turn(float angle) { return mat2(cos(angle), -sin(angle), sin(angle), cos(angle)); }
    vec2 nearer(vec2 a, vec2 b) { return a.x < b.x ? a : b; }

    // The distance to the nearest surface, and its material.
    vec2 map(vec3 p) {
      vec2 hit = vec2(p.y, 0.0);
      float blob = melt(length(p - vec3(0.0, 0.9, 0.0)) - 0.5, torus(p - vec3(0.0, 0.35, 0.0), vec2(0.75, 0.18)), 0.3);
      hit = nearer(hit, vec2(blob, 1.0));
      vec3 q = p - vec3(1.6, 0.45, 0.2);
      q.xz *= turn(time);
      hit = nearer(hit, vec2(max(box(q, vec3(0.4)) - 0.04, 0.53 - length(q)), 2.0));
      vec3 row = vec3(mod(p.x, 1.5) - 0.75, p.y - 0.8, p.z + 2.0);
      return nearer(hit, vec2(box(row, vec3(0.15, 0.8, 0.15)) - 0.03, 3.0));
    }
    vec3 normalAt(vec3 p) {
      vec2 e = vec2(0.002, 0.0);
      return normalize(vec3(
        map(p + e.xyy).x - map(p - e.xyy).x, map(p + e.yxy).x - map(p - e.yxy).x, map(p + e.yyx).x - map(p - e.yyx).x));
    }
    float softShadow(vec3 p, vec3 toLight) {
      float light = 1.0, t = 0.02;
      for (int i = 0; i < 32; i++) {
        float d = map(p + toLight * t).x;
        light = min(light, 10.0 * d / t);
        t += clamp(d, 0.02, 0.3);
        if (light < 0.002 || t > 5.0) break;
      }
      return clamp(light, 0.0, 1.0);
    }
    float occlusion(vec3 p, vec3 normal) {
      float sum = 0.0, weight = 1.0;
      for (int i = 1; i <= 5; i++) {
        float reach = 0.04 * float(i);
        sum += weight * (reach - map(p + normal * reach).x);
        weight *= 0.8;
      }
      return clamp(1.0 - 2.5 * sum, 0.0, 1.0);
    }
    void main() {
      vec2 screen = (2.0 * gl_FragCoord.xy - resolution) / resolution.y;
      vec3 eye = vec3(2.2, 2.0, 3.6), forward = normalize(vec3(0.5, 0.5, 0.0) - eye);
      vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
      vec3 ray = mat3(right, cross(right, forward), forward) * normalize(vec3(screen, 2.0));
      float t = 0.5;
      vec2 hit;
      for (int i = 0; i < 96; i++) {
        hit = map(eye + ray * t);
        if (hit.x < 0.0005 * t || t > 20.0) break;
        t += hit.x;
      }
      vec3 sky = vec3(0.6, 0.75, 0.95) - 0.5 * ray.y, rgb = sky;
      if (t < 20.0) {
        vec3 p = eye + ray * t, normal = normalAt(p), sun = normalize(vec3(-0.6, 0.7, 0.4));
        vec3 albedo = 0.4 + 0.3 * cos(1.9 * hit.y + vec3(0.0, 1.0, 2.0));
        if (hit.y < 0.5) albedo = vec3(0.3 + 0.1 * mod(floor(p.x) + floor(p.z), 2.0));
        float direct = max(dot(normal, sun), 0.0) * softShadow(p, sun);
        float shine = pow(max(dot(normal, normalize(sun - ray)), 0.0), 32.0);
        rgb = (albedo + shine) * direct * vec3(1.3, 1.1, 0.9);
        rgb += albedo * sky * (0.3 + 0.2 * normal.y) * occlusion(p, normal);
        rgb = mix(sky, rgb, exp(-0.0008 * t * t * t));
      }
      colour = vec4(pow(rgb, vec3(1.0 / 2.2)), 1.0);
    }`,
});

const clouds = shaderFrame({
  name: 'clouds',
  what: 'clouds of warped fractal noise',
  side: 768,
  fragment: `
    // The usual factor of some 40,000 would show the last bits of sin, on which no two drivers agree.
    float hash(vec2 cell) { return abs(2.0 * fract(sin(dot(cell, vec2(12.75, 7.125))) * 43.75) - 1.0); }
    float noise(vec2 p) {
      vec2 cell = floor(p), f = fract(p);
      f = f * f * (3.0 - 2.0 * f);
      return mix(
        mix(hash(cell), hash(cell + vec2(1.0, 0.0)), f.x),
        mix(hash(cell + vec2(0.0, 1.0)), hash(cell + vec2(1.0, 1.0)), f.x), f.y);
    }
    float fbm(vec2 p) {
      float sum = 0.0, amplitude = 0.5;
      for (int octave = 0; octave < 6; octave++) {
        sum += amplitude * noise(p);
        p = mat2(1.6, 1.2, -1.2, 1.6) * p + 3.1;
        amplitude *= 0.5;
      }
      return sum;
    }
    void main() {
      vec2 p = vec2(uv.x - 0.5, 1.0) * 4.0 / (uv.y + 0.6) + 0.1 * time;
      p += 0.7 * vec2(fbm(p), fbm(p + vec2(4.7, 2.3)));
      float density = fbm(p), towardsSun = fbm(p + vec2(0.12, 0.08));
      vec3 sky = mix(vec3(0.75, 0.8, 0.9), vec3(0.2, 0.4, 0.8), sqrt(uv.y));
      sky += vec3(1.0, 0.7, 0.3) * exp(-8.0 * distance(uv, vec2(0.8, 0.7)));
      float lit = clamp(0.6 + 3.0 * (density - towardsSun), 0.0, 1.0);
      vec3 cloud = mix(vec3(0.45, 0.48, 0.58), vec3(1.0, 0.97, 0.92), lit);
      colour = vec4(mix(sky, cloud, smoothstep(0.4, 0.7, density)), 1.0);
    }`,
});

const bokeh = shaderFrame({
  name: 'bokeh',
  what: 'depth of field from 48 taps of colour and depth',
  side: 384,
  fragment: `
    uniform highp sampler2D picture, depths;
    const int TAPS = 48;
    const float GOLDEN_ANGLE = 2.399963, NEAR = 0.5, FAR = 40.0, FOCUS = 3.0, WIDEST = 12.0;

    float distanceAt(vec2 at) { return NEAR * FAR / (FAR - texture(depths, at).r * (FAR - NEAR)); }
    float blurRadius(float away) { return WIDEST * min(abs(1.0 - FOCUS / away), 1.0); }
    void main() {
      float centreRadius = blurRadius(distanceAt(uv));
      vec4 sum = vec4(texture(picture, uv).rgb, 1.0);
      for (int i = 0; i < TAPS; i++) {
        float radius = WIDEST * sqrt((float(i) + 0.5) / float(TAPS)), angle = float(i) * GOLDEN_ANGLE;
        vec2 at = uv + radius * vec2(cos(angle), sin(angle)) / resolution;
        vec3 tap = texture(picture, at).rgb;
        float reach = min(blurRadius(distanceAt(at)), 2.0 * centreRadius);
        float brightness = dot(tap, vec3(0.2126, 0.7152, 0.0722));
        sum += vec4(tap, 1.0) * smoothstep(radius - 1.0, radius + 1.0, reach) * (1.0 + 4.0 * pow(brightness, 4.0));
      }
      colour = vec4(sum.rgb / sum.a, 1.0);
    }`,
  prepare(gl, program, side) {
    const size = [side, side];
    const rollingFloor = (_: unknown, i: number) => 0.65 + (0.3 * i) / side ** 2 + 0.03 * Math.sin((i % side) / 20);
    bindSamplers(gl, program, {
      picture: { size, format: 'RGBA8', data: wavePixels(side), filter: 'LINEAR' },
      depths: { size, format: 'R32F', data: Float32Array.from({ length: side ** 2 }, rollingFloor), filter: 'NEAREST' },
    });
  },
});

/** A ball of haze with dense folds inside, as a scan has soft tissue around bone. */
function scan(side: number): Uint8Array {
  return Uint8Array.from({ length: side ** 3 }, (_, i) => {
    const [x, y, z] = [i, i / side, i / side ** 2].map((index) => (2 * (Math.floor(index) % side)) / side - 1);
    const folds = Math.sin(9 * x) * Math.cos(8 * y) + Math.sin(7 * y) * Math.cos(9 * z);
    return 255 * Math.min(1, Math.max(0, 3 * (1 - Math.hypot(x, y, z)))) * (0.5 + 0.24 * folds);
  });
}

function transferFunction(): Uint8Array {
  const entries = Array.from({ length: 256 }, (_, level) => {
    const opacity = Math.min(level / 20, 5) + Math.max(0, level - 150);
    return [100 + 0.6 * level, level, 220 - 0.7 * level, opacity];
  });
  return Uint8Array.from(entries.flat());
}

const volume = shaderFrame({
  name: 'volume',
  what: 'a 3D texture seen through a transfer function',
  side: 256,
  tolerance: 6,
  fragment: `
    uniform highp sampler3D densities;
    uniform highp sampler2D transfer;
    const float STEP = 1.0 / 128.0;

    void main() {
      vec3 eye = vec3(1.5, 1.2, 2.0), forward = normalize(0.5 - eye);
      vec3 right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
      vec3 ray = normalize(1.6 * forward + (uv.x - 0.5) * right + (uv.y - 0.5) * cross(right, forward));
      vec3 toLow = -eye / ray, toHigh = (1.0 - eye) / ray;
      vec3 entries = min(toLow, toHigh), exits = max(toLow, toHigh);
      float enter = max(entries.x, max(entries.y, entries.z)), leave = min(exits.x, min(exits.y, exits.z));
      vec4 sum = vec4(0.0);
      for (float t = enter; t < leave; t += STEP) {
        float density = texture(densities, eye + t * ray).r;
        vec4 matter = texture(transfer, vec2(density, 0.5));
        sum += (1.0 - sum.a) * matter.a * vec4(matter.rgb, 1.0);
        if (sum.a > 0.99) break;
      }
      colour = vec4(sum.rgb + (1.0 - sum.a) * vec3(0.05, 0.06, 0.1), 1.0);
    }`,
  prepare: (gl, program) =>
    bindSamplers(gl, program, {
      densities: { size: [96, 96, 96], format: 'R8', data: scan(96), filter: 'LINEAR' },
      transfer: { size: [256, 1], format: 'RGBA8', data: transferFunction(), filter: 'LINEAR' },
    }),
});

const CHANNELS = 16;

// Tensors lie flat in textures, four channels to a texel, and each read works out its texel from the indices.
const convolution = shaderFrame({
  name: 'convolution',
  what: `a 3×3 convolution of ${CHANNELS} channels in float textures`,
  side: 256,
  fragment: `
    uniform highp sampler2D image, weights;
    uniform ivec2 imageTexels, weightTexels;
    uniform ivec3 shape;
    const int CHANNELS = ${CHANNELS};

    vec2 placeOf(int index, ivec2 texels) {
      int texel = index / 4, row = texel / texels.x;
      return (vec2(texel - row * texels.x, row) + 0.5) / vec2(texels);
    }
    vec4 readImage(int y, int x, int channel) {
      return texture(image, placeOf((y * shape.y + x) * shape.z + channel, imageTexels));
    }
    vec4 readWeights(int y, int x, int from, int to) {
      return texture(weights, placeOf(((y * 3 + x) * CHANNELS + from) * CHANNELS + to, weightTexels));
    }
    ivec3 outputIndices() {
      ivec2 texel = ivec2(uv * resolution);
      int index = 4 * (texel.y * imageTexels.x + texel.x), pixel = index / shape.z;
      return ivec3(pixel / shape.y, pixel % shape.y, index % shape.z);
    }
    void main() {
      ivec3 at = outputIndices();
      vec4 sum = vec4(0.0);
      for (int row = 0; row < 3; row++) {
        int y = at.x + row - 1;
        if (y < 0 || y >= shape.x) continue;
        for (int column = 0; column < 3; column++) {
          int x = at.y + column - 1;
          if (x < 0 || x >= shape.y) continue;
          for (int from = 0; from < CHANNELS; from += 4) {
            vec4 values = readImage(y, x, from);
            sum += values.x * readWeights(row, column, from, at.z);
            sum += values.y * readWeights(row, column, from + 1, at.z);
            sum += values.z * readWeights(row, column, from + 2, at.z);
            sum += values.w * readWeights(row, column, from + 3, at.z);
          }
        }
      }
      colour = max(sum, 0.0);
    }`,
  prepare(gl, program, side) {
    const tensor = (texels: number, seed: number) => ({
      size: [texels, texels],
      format: 'RGBA32F' as const,
      data: signedRandoms(4 * texels ** 2, seed),
      filter: 'NEAREST' as const,
    });
    const weightSide = Math.sqrt((9 * CHANNELS ** 2) / 4);
    const imageSide = side / Math.sqrt(CHANNELS / 4);
    bindSamplers(gl, program, { image: tensor(side, 1), weights: tensor(weightSide, 2) });
    gl.uniform2i(gl.getUniformLocation(program, 'imageTexels'), side, side);
    gl.uniform2i(gl.getUniformLocation(program, 'weightTexels'), weightSide, weightSide);
    gl.uniform3i(gl.getUniformLocation(program, 'shape'), imageSide, imageSide, CHANNELS);
    return drawToFloats(gl, side);
  },
});

export default [rayMarch, clouds, bokeh, volume, convolution] satisfies Scene[];

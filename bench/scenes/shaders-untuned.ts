// More frames bound by one fragment shader. No kernel has been tuned to these, so they are reported apart.
import type { Scene } from '../scene';
import { bindSamplers, drawToFloats, shaderFrame } from '../shader-frame';
import { signedRandoms, wavePixels } from '../shapes';

const pathTracer = shaderFrame({
  name: 'untuned path-tracer',
  what: 'a path tracer with four bounces and an integer hash',
  side: 512,
  tolerance: 8,
  fragment: `
    const vec4 SPHERES[5] = vec4[](
      vec4(0.0, -100.5, -1.0, 100.0), vec4(0.0, 0.0, -1.2, 0.5), vec4(-1.05, 0.0, -1.0, 0.5),
      vec4(1.05, 0.0, -1.0, 0.5), vec4(0.4, -0.35, -0.5, 0.15));
    uint state;
    float random() {
      state = state * 747796405u + 2891336453u;
      uint word = ((state >> ((state >> 28) + 4u)) ^ state) * 277803737u;
      return float((word >> 22) ^ word) / 4294967296.0;
    }
    vec3 onSphere() {
      float z = 2.0 * random() - 1.0, angle = 6.2831853 * random();
      return vec3(sqrt(1.0 - z * z) * vec2(cos(angle), sin(angle)), z);
    }
    vec3 trace(vec3 from, vec3 ray) {
      vec3 carried = vec3(1.0);
      for (int bounce = 0; bounce < 4; bounce++) {
        float nearest = 1e9;
        int hit = -1;
        for (int i = 0; i < 5; i++) {
          vec3 away = from - SPHERES[i].xyz;
          float b = dot(away, ray), reach = b * b - dot(away, away) + SPHERES[i].w * SPHERES[i].w;
          float t = -b - sqrt(max(reach, 0.0));
          if (reach > 0.0 && t > 0.002 && t < nearest) { nearest = t; hit = i; }
        }
        if (hit < 0) return carried * mix(vec3(1.0), vec3(0.5, 0.7, 1.0), 0.5 + 0.5 * ray.y);
        from += nearest * ray;
        vec3 normal = normalize(from - SPHERES[hit].xyz);
        ray = normalize(hit >= 3 ? reflect(ray, normal) + 0.1 * onSphere() : 1.001 * normal + onSphere());
        carried *= 0.55 + 0.3 * cos(float(hit) * 1.7 + vec3(0.0, 1.5, 3.0));
      }
      return vec3(0.0);
    }
    void main() {
      state = uint(gl_FragCoord.x) * 1973u + uint(gl_FragCoord.y) * 9277u;
      vec3 sum = vec3(0.0);
      for (int i = 0; i < 4; i++) {
        vec2 screen = (2.0 * (gl_FragCoord.xy + vec2(random(), random()) - 0.5) - resolution) / resolution.y;
        sum += trace(vec3(0.0, 0.3, 1.0), normalize(vec3(screen, -1.6)));
      }
      colour = vec4(sqrt(sum / 4.0), 1.0);
    }`,
});

const cells = shaderFrame({
  name: 'untuned cells',
  what: 'three octaves of cellular noise under a palette',
  side: 1024,
  fragment: `
    vec2 hash(vec2 cell) {
      vec3 p = fract(cell.xyx * vec3(0.1271, 0.1133, 0.0917));
      p += dot(p, p.yzx + 3.33);
      return fract((p.xx + p.yz) * p.zy);
    }
    vec2 twoNearest(vec2 p) {
      vec2 cell = floor(p), nearest = vec2(8.0);
      for (int y = -1; y <= 1; y++) {
        for (int x = -1; x <= 1; x++) {
          vec2 other = cell + vec2(x, y);
          float d = distance(other + 0.5 + 0.4 * sin(time + 6.2831853 * hash(other)), p);
          nearest = d < nearest.x ? vec2(d, nearest.x) : vec2(nearest.x, min(nearest.y, d));
        }
      }
      return nearest;
    }
    void main() {
      float sum = 0.0, weight = 0.6;
      vec2 p = 6.0 * uv;
      for (int octave = 0; octave < 3; octave++) {
        vec2 d = twoNearest(p);
        sum += weight * smoothstep(0.0, 0.6, d.y - d.x);
        p = 2.1 * p + 3.0;
        weight *= 0.5;
      }
      colour = vec4(pow(0.5 + 0.45 * cos(4.0 * sum + vec3(3.0, 3.6, 4.4)), vec3(0.8)), 1.0);
    }`,
});

const occlusion = shaderFrame({
  name: 'untuned occlusion',
  what: 'screen-space occlusion with sixteen depth lookups',
  side: 1024,
  fragment: `
    uniform sampler2D depths, albedo;
    uniform vec3 offsets[16];
    vec3 viewPoint(vec2 at) {
      float z = -2.0 / (1.05 - texture(depths, at).r);
      return vec3((2.0 * at - 1.0) * -z * 0.5, z);
    }
    void main() {
      vec3 p = viewPoint(uv);
      vec3 normal = normalize(cross(dFdx(p), dFdy(p)));
      vec3 tangent = normalize(cross(normal, vec3(0.0, 1.0, 0.1)));
      mat3 frame = mat3(tangent, cross(normal, tangent), normal);
      float hidden = 0.0;
      for (int i = 0; i < 16; i++) {
        vec3 probe = p + 0.4 * (frame * vec3(offsets[i].xy, abs(offsets[i].z)));
        float surface = viewPoint(0.5 + probe.xy / -probe.z).z;
        hidden += smoothstep(0.0, 0.1, surface - probe.z) * smoothstep(0.0, 1.0, 0.4 / (abs(p.z - surface) + 1e-3));
      }
      colour = vec4(texture(albedo, uv).rgb * (1.0 - hidden / 16.0), 1.0);
    }`,
  prepare(gl, program, side) {
    const hills = (at: number) => 0.5 + 0.1 * Math.sin((25 * (at % side)) / side) * Math.cos((19 * at) / side ** 2);
    const data = new Float32Array(side * side).map((_, at) => hills(at));
    bindSamplers(gl, program, {
      depths: { size: [side, side], format: 'R32F', data, filter: 'NEAREST' },
      albedo: { size: [256, 256], format: 'RGBA8', data: wavePixels(256), filter: 'LINEAR' },
    });
    gl.uniform3fv(gl.getUniformLocation(program, 'offsets'), signedRandoms(48, 5));
  },
});

const VOXELS = 64;

const isosurface = shaderFrame({
  name: 'untuned isosurface',
  what: 'a refined and lit isosurface of a 3D texture',
  side: 512,
  tolerance: 8,
  fragment: `
    uniform highp sampler3D field;
    float density(vec3 p) { return textureLod(field, p, 0.0).r; }
    void main() {
      vec3 eye = vec3(1.5, 1.2, 1.7), forward = normalize(0.5 - eye), right = normalize(cross(forward, vec3(0.0, 1.0, 0.0)));
      vec3 ray = normalize(mat3(right, cross(right, forward), forward) * vec3(2.0 * uv - 1.0, 2.4));
      vec3 low = -eye / ray, high = (1.0 - eye) / ray, enters = min(low, high), leaves = max(low, high);
      float t = max(enters.x, max(enters.y, enters.z)), end = min(leaves.x, min(leaves.y, leaves.z)), stride = 1.0 / 96.0;
      colour = vec4(0.1, 0.1, 0.15, 1.0);
      for (; t < end; t += stride) if (density(eye + t * ray) > 0.6) break;
      if (t >= end) return;
      for (int i = 0; i < 5; i++) {
        stride *= 0.5;
        t += density(eye + t * ray) > 0.6 ? -stride : stride;
      }
      vec3 p = eye + t * ray;
      vec2 e = vec2(0.03, 0.0);
      vec3 normal = -normalize(vec3(
        density(p + e.xyy) - density(p - e.xyy), density(p + e.yxy) - density(p - e.yxy), density(p + e.yyx) - density(p - e.yyx)));
      colour.rgb = (0.3 + 0.6 * p) * (0.2 + abs(dot(normal, ray))) + 0.3 * pow(max(reflect(ray, normal).y, 0.0), 12.0);
    }`,
  prepare(gl, program) {
    const data = new Uint8Array(VOXELS ** 3).map((_, at) => {
      const [x, y, z] = [1, VOXELS, VOXELS ** 2].map((step) => (Math.floor(at / step) % VOXELS) / VOXELS - 0.5);
      const ripple = 0.25 * Math.sin(14 * x) * Math.sin(14 * y) * Math.sin(14 * z);
      return 255 * Math.max(0, Math.min(1, 1.3 - 2 * Math.hypot(x, y, z) + ripple));
    });
    bindSamplers(gl, program, { field: { size: [VOXELS, VOXELS, VOXELS], format: 'R8', data, filter: 'LINEAR' } });
  },
});

const packedProduct = shaderFrame({
  name: 'untuned product',
  what: 'a product of matrices packed 2×2 to a texel',
  side: 256,
  fragment: `
    uniform sampler2D left, right;
    vec4 blockOf(sampler2D matrix, int row, int column) { return texture(matrix, (vec2(column, row) + 0.5) / resolution); }
    void main() {
      ivec2 place = ivec2(gl_FragCoord.xy);
      vec4 sum = vec4(0.0);
      for (int i = 0; i < int(resolution.x); i++) {
        vec4 a = blockOf(left, place.y, i), b = blockOf(right, i, place.x);
        sum += a.xxzz * b.xyxy + a.yyww * b.zwzw;
      }
      colour = max(sum, 0.1 * sum);
    }`,
  prepare(gl, program, side) {
    const matrix = (seed: number) =>
      ({
        size: [side, side],
        format: 'RGBA32F',
        data: signedRandoms(4 * side * side, seed),
        filter: 'NEAREST',
      }) as const;
    bindSamplers(gl, program, { left: matrix(1), right: matrix(2) });
    return drawToFloats(gl, side);
  },
});

export default [pathTracer, cells, occlusion, isosurface, packedProduct] satisfies Scene[];

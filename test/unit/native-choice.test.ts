import { expect, test } from 'vitest';
import { candidates } from '../../src/device/native/egl';

const devices = [true, false, false].map((software, index) => ({ software, index }));
const chosen = (list, choice?: string) => candidates(list, choice).map(({ index }) => index);

test('GPUs are tried in order, and llvmpipe only where there is none or it is asked for', () => {
  expect(chosen(devices)).toEqual([1, 2]);
  expect(chosen(devices, '')).toEqual([1, 2]);
  expect(chosen(devices.slice(0, 1))).toEqual([0]);
  expect(chosen(devices, 'software')).toEqual([0]);
  expect(chosen(devices, '2')).toEqual([2]);
});

test('a choice that matches nothing lists what there is', () => {
  expect(() => chosen(devices.slice(0, 1), 'gpu')).toThrow(
    'ANYGL_EGL_DEVICE is "gpu", and EGL lists only 0 (software)',
  );
  expect(() => chosen([])).toThrow('EGL lists no device');
});

// @vitest-environment jsdom
import 'anygl/register';
import { describe, expect, test } from 'vitest';
import { countColours, makeAssets, pictureIn } from '../support/libraries';
import { describePage } from '../support/page';
import { runScene } from '../support/libraries/scene';
import { gltf, shadows } from '../support/libraries/three';

test.each([shadows, gltf])("three.js loads textures and draws in Vitest's jsdom (%#)", async (scene) => {
  expect(countColours(pictureIn(await runScene(scene, await makeAssets())))).toBeGreaterThan(1000);
});

describe('the page', () => {
  describePage();
});

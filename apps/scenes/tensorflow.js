// An image through a convolution, a pooling and a matrix product, all in shaders.
import '@tensorflow/tfjs-backend-webgl';
import * as tf from '@tensorflow/tfjs-core';
import { addElement, madeFile, SIDE } from './parts/page.js';

export async function draw() {
  if (!(await tf.setBackend('webgl'))) throw new Error('TensorFlow.js found no WebGL.');
  const image = new Image();
  image.src = madeFile('cloth.jpg');
  await image.decode();
  const colours = tf.image.resizeBilinear(tf.div(tf.browser.fromPixels(image), 255), [SIDE, SIDE]);
  const emboss = tf.tile(tf.tensor4d([-2, -1, 0, -1, 1, 1, 0, 1, 2], [3, 3, 1, 1]), [1, 1, 3, 1]);
  const relief = tf.maxPool(tf.depthwiseConv2d(colours, emboss, 1, 'same'), 3, 1, 'same');
  const sepia = tf.tensor2d([0.7, 0.3, 0.1, 0.5, 0.8, 0.3, 0.1, 0.2, 0.6], [3, 3]);
  const mixed = tf.reshape(tf.tanh(tf.matMul(tf.reshape(relief, [-1, 3]), sepia)), [SIDE, SIDE, 3]);
  const canvas = addElement('canvas');
  await tf.browser.toPixels(tf.clipByValue(mixed, 0, 1), canvas);
  return canvas.toDataURL();
}

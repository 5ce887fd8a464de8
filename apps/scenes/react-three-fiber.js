// A canvas that measures its parent, and a texture that suspends.
import { Canvas, useLoader, useThree } from '@react-three/fiber';
import { createElement, Suspense, useEffect } from 'react';
import { createRoot } from 'react-dom/client';
import { TextureLoader } from 'three';
import { addElement, madeFile } from './parts/page.js';

function Die({ onPicture }) {
  const map = useLoader(TextureLoader, madeFile('cloth.jpg'));
  const { gl, advance } = useThree();
  useEffect(() => {
    advance(0);
    onPicture(gl.domElement.toDataURL());
  }, [gl, advance, onPicture]);
  const shape = createElement('dodecahedronGeometry', { args: [2.4] });
  return createElement('mesh', { rotation: [0.4, 0.3, 0] }, shape, createElement('meshStandardMaterial', { map }));
}

export function draw() {
  return new Promise((onPicture) => {
    const children = [
      createElement('color', { attach: 'background', args: ['#203040'] }),
      createElement('ambientLight', { intensity: 0.6 }),
      createElement('spotLight', { position: [4, 5, 6], intensity: 250, penumbra: 1 }),
      createElement(Suspense, null, createElement(Die, { onPicture })),
    ];
    createRoot(addElement('div')).render(createElement(Canvas, { frameloop: 'never' }, ...children));
  });
}

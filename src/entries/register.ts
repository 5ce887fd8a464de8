import { install } from '../webgl/dom/install';

install();

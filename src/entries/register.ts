/// <reference lib="dom" preserve="true" />
import { install } from '../web/index';

export { configure, type PageOptions } from '../web/index';

install();

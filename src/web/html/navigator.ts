/** HTML, 8.9.1. Node 20 has no `navigator`, and later versions have a few of its members. */
import { systemName } from '../../platform/node-values';
import { define, defineMissing, type Global, lacks } from '../webidl/members';

export function completeNavigator(window: Global, threads: () => number): void {
  if (lacks(window, 'navigator')) define(window, 'navigator', {});
  const version = `5.0 (${systemName()}) anygl`;
  const members = {
    userAgent: `Mozilla/${version}`,
    appVersion: version,
    appCodeName: 'Mozilla',
    appName: 'Netscape',
    product: 'Gecko',
    platform: systemName(),
    vendor: '',
    language: 'en-US',
    languages: ['en-US'],
    onLine: true,
    cookieEnabled: false,
    plugins: [],
    mimeTypes: [],
    maxTouchPoints: 0,
  };
  const makers = Object.entries(members).map(([name, value]) => [name, () => value]);
  defineMissing(window.navigator, { ...Object.fromEntries(makers), hardwareConcurrency: threads });
}

import { Dirty } from '../gl/dirty';
import { listExtensions, type Extension } from './extension-list';
import { defineMethods, Facade } from './facade';
import { asInterface, defineConstants, INTERNAL } from './idl';
import type { Session } from './session';

let standard: Record<string, Extension> | undefined;
const classes = new Map<string, typeof Facade>();

function classOf(name: string, { constants = {}, calls = {} }: Extension): typeof Facade {
  let Class = classes.get(name);
  if (Class) return Class;
  Class = asInterface(name, class extends Facade {});
  defineConstants(Class.prototype, constants);
  defineMethods(Class.prototype, calls);
  classes.set(name, Class);
  return Class;
}

function supportedExtensions({ api, host }: Session): string[] {
  const offered = Object.entries((standard ??= listExtensions())).filter(([, { only = api }]) => only === api);
  return [...offered.map(([name]) => name), ...Object.keys(host.extensions ?? {})];
}

/** The name may be in any case. Null for an extension that the context does not have. */
function enableExtension(session: Session, asked: string): object | null {
  const name = supportedExtensions(session).find((each) => each.toLowerCase() === asked.toLowerCase());
  if (name === undefined) return null;
  const known = session.extensions.get(name) ?? session.host.extensions?.[name];
  if (known) return known;
  const extension = standard![name];
  const { gl } = session;
  const object = new (classOf(name, extension))(INTERNAL, session);
  session.extensions.set(name, object);
  gl.api.extensions.add(name);
  gl.dirty = Dirty.ALL;
  for (const [group, ...values] of extension.widens ?? []) gl.api.allowAlso(group, values);
  for (const implied of extension.implies ?? []) enableExtension(session, implied);
  return object;
}

export const webgl1 = {
  getSupportedExtensions: supportedExtensions,
  getExtension: (session: Session, name: string): object | null => enableExtension(session, `${name}`),
};

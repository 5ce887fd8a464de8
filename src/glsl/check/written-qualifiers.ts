/** Reads a declaration's qualifiers, and checks what can be checked without knowing what they qualify. */
import { PACK_420 } from '../language';
import type * as Syntax from '../parse/syntax';
import { MemoryQualifier, type Precision, type Qualifiers } from '../qualifiers';
import { fail } from '../source';
import type { Checker } from './checker';
import { readLayoutItem, type WrittenLayout } from './layout-items';

type StorageWord = 'in' | 'out' | 'inout' | 'attribute' | 'varying' | 'uniform' | 'buffer' | 'shared';

/** In the order that versions before 4.20 demand. */
const WORD_TOPICS = [
  'precise',
  'invariant',
  'interpolation',
  'layout',
  'sampling',
  'const',
  'storage',
  'precision',
  'memory',
] as const;
type WordTopic = (typeof WORD_TOPICS)[number];

export type Topic = WordTopic | keyof WrittenLayout;

function topicOf(word: string): WordTopic {
  if (word === 'precise' || word === 'invariant' || word === 'layout' || word === 'const') return word;
  if (word === 'lowp' || word === 'mediump' || word === 'highp') return 'precision';
  if (word === 'flat' || word === 'smooth' || word === 'noperspective') return 'interpolation';
  if (word === 'centroid' || word === 'sample') return 'sampling';
  return word in MemoryQualifier ? 'memory' : 'storage';
}

export class WrittenQualifiers {
  storage: StorageWord | null = null;
  interpolation: Qualifiers['interpolation'] = null;
  sampling: Qualifiers['sampling'] = 'centre';
  precision: Precision | null = null;
  memory = 0;
  readonly layout: WrittenLayout = {};
  /** The last word on each topic. */
  readonly words = new Map<Topic, { readonly word: string; readonly at: number }>();

  has(topic: Topic): boolean {
    return this.words.has(topic);
  }

  /** `what` completes "… cannot be applied to". */
  permit(topics: readonly Topic[], what: string): this {
    for (const [topic, { word, at }] of this.words) {
      if (topic !== 'layout' && !topics.includes(topic)) fail(at, `'${word}' cannot be applied to ${what}`);
    }
    return this;
  }

  /** What the linker is told. */
  resolved(precision: Precision | null): Qualifiers {
    const { layout, interpolation, sampling, memory } = this;
    return { layout: { ...layout }, interpolation, sampling, invariant: this.has('invariant'), precision, memory };
  }
}

const NONE = new WrittenQualifiers();

export function readQualifiers(checker: Checker, qualifiers: readonly Syntax.Qualifier[]): WrittenQualifiers {
  if (qualifiers.length === 0) return NONE;
  const { language } = checker;
  const written = new WrittenQualifiers();
  let previous: Syntax.Qualifier | null = null;
  for (const qualifier of qualifiers) {
    const { word, at } = qualifier;
    const topic = topicOf(word);
    if (topic === 'precise') checker.layout.precise = true;
    const earlier = written.words.get(topic);
    if (earlier && topic === 'layout') {
      if (!language.extensions.has('GL_ARB_enhanced_layouts'))
        language.require(PACK_420, at, 'a second layout qualifier');
    } else if (earlier && topic !== 'memory') {
      fail(at, word === earlier.word ? `'${word}' is repeated` : `'${word}' cannot go with '${earlier.word}'`);
    }
    if (previous && outOfOrder(topicOf(previous.word), topic)) {
      language.require(PACK_420, at, `'${word}' after '${previous.word}'`);
    }
    if (topic !== 'memory') previous = qualifier;
    written.words.set(topic, qualifier);

    if (topic === 'storage') written.storage = word as StorageWord;
    else if (topic === 'precision') written.precision = word as Precision;
    else if (topic === 'interpolation') written.interpolation = word as Qualifiers['interpolation'];
    else if (topic === 'sampling') written.sampling = word as Qualifiers['sampling'];
    else if (topic === 'memory') written.memory |= MemoryQualifier[word as keyof typeof MemoryQualifier];
    for (const item of qualifier.items) readLayoutItem(checker, item, written);
  }
  return written;
}

function outOfOrder(first: WordTopic, second: WordTopic): boolean {
  return first !== 'layout' && WORD_TOPICS.indexOf(first) > WORD_TOPICS.indexOf(second);
}

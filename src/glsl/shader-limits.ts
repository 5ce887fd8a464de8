/** The compiler's own limits. They bound its time, memory and stack on any input; docs/shaders.md lists them. */
export const SHADER_LIMITS = {
  sourceCharacters: 2 ** 22,
  /** Not counting comments, or lines that a conditional skips. */
  sourceTokens: 2 ** 20,
  /** Tokens that macros produce or take as arguments, in one shader. A long one counts once per 32 characters. */
  expandedTokens: 2 ** 20,
  /** Of statements, of brackets, and of macro calls within arguments. */
  nesting: 256,
  /** Operators above the deepest operand: `a + b + c` has two. */
  expressionDepth: 1024,
  /** Statements and expressions around the deepest operand, once every call is inlined. */
  inlinedDepth: 1280,
  /** Statements and expressions in one stage, once every call is inlined. Assigning an array counts each scalar. */
  inlinedNodes: 2 ** 19,
  /** Scalars that those expressions compute or copy. */
  inlinedScalars: 2 ** 21,
  arrayDimensions: 16,
  structureDepth: 32,
  /** Counting those of nested structures. */
  structureMembers: 4096,
  /** In any one type. */
  typeScalars: 2 ** 25,
  /** In one variable or value outside a block. */
  variableScalars: 2 ** 16,
  /** In all the arrays that one invocation indexes at run time. */
  privateArrayScalars: 2 ** 17,
  overloads: 256,
  /** GLSL ES and WebGL set lower limits. */
  tokenLength: 2 ** 15,
  typeNameLength: 1024,
} as const;

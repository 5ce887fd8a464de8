export * from './capture';
export {
  bindTransformFeedback,
  createTransformFeedbacks,
  deleteTransformFeedbacks,
  genTransformFeedbacks,
  getTransformFeedbackIndexedParameter,
  getTransformFeedbackParameter,
  isTransformFeedback,
  transformFeedbackBufferBase,
  transformFeedbackBufferRange,
} from './objects';

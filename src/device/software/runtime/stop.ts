import { type FunctionBuilder, i32, type I32 } from '../../../kernel';
import { THREAD } from '../layout/scratch';

/** Ends the job if its context has been lost or its time is up. Every loop that can be long has one. */
export function stopIfAsked(f: FunctionBuilder, scratch: I32): void {
  f.if(i32.ltS(i32.load(scratch, THREAD.stop), 0), () => f.trap());
}

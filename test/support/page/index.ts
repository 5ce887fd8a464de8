// What `anygl/register` promises in every environment.
import { describeDrawing } from './drawing';
import { describeInterfaces } from './interfaces';
import { describeLoading } from './loading';
import { workInProject } from './site';
import { describeSizes } from './sizes';
import { describeWorkers } from './workers';

export function describePage(): void {
  workInProject();
  describeInterfaces();
  describeSizes();
  describeDrawing();
  describeLoading();
  describeWorkers();
}

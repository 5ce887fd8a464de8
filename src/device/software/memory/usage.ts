/** The serials of the last tasks that read and wrote one block of storage. */
export class Usage {
  readAt = 0;
  writtenAt = 0;
}

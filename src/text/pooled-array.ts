type ViewType<View> = { BYTES_PER_ELEMENT: number; new (buffer: ArrayBuffer, offset: number, length: number): View };

const SLAB_BYTES = 64 * 1024;

let slab = new ArrayBuffer(SLAB_BYTES);
let slabOffset = 0;

/**
 * A typed array that shares its ArrayBuffer with others. An array with its own takes several times as long to allocate
 * and to send to another thread.
 */
export function allocatePooledArray<View>(Type: ViewType<View>, length: number): View {
  const byteLength = (length * Type.BYTES_PER_ELEMENT + 7) & ~7;
  if (byteLength > SLAB_BYTES / 4) return new Type(new ArrayBuffer(byteLength), 0, length);
  if (slabOffset + byteLength > SLAB_BYTES) {
    slab = new ArrayBuffer(SLAB_BYTES);
    slabOffset = 0;
  }
  slabOffset += byteLength;
  return new Type(slab, slabOffset - byteLength, length);
}

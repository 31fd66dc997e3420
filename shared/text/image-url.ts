import type { Image } from "../model/item.ts";

// No SVG: it is a document, and can hold scripts and fetch from the network.
const RASTER_TYPE = /^image\/(png|jpeg|gif|webp|avif|bmp)$/;

/** Null for an image that is not safe to show. */
export function imageUrl({ mediaType, base64 }: Image): string | null {
  return RASTER_TYPE.test(mediaType) && base64 ? `data:${mediaType};base64,${base64}` : null;
}

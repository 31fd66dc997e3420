import type { ReactNode } from "react";
import type { Image } from "../../../shared/model/item.ts";
import { excerpt } from "../../../shared/text/excerpt.ts";
import { imageUrl } from "../../../shared/text/image-url.ts";
import { inert } from "../../../shared/text/inert.ts";

export function Images({ images = [] }: { images?: Image[] }): ReactNode {
  return images.map((image, index) => {
    const url = imageUrl(image);
    if (url)
      return (
        <img key={index} className="history-image" src={url} alt="Attached in the session" decoding="async" />
      );
    return (
      <p key={index} className="output-caption">
        An image of type {inert(excerpt(image.mediaType))} is not shown.
      </p>
    );
  });
}

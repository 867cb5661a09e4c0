import type { ComponentProps, MouseEvent, ReactNode } from "react";
import { type Place, showPlace } from "./state";

/** The window never navigates: a link only changes what the manual shows. */
export function PlaceLink({ place, ...props }: { place: Place } & ComponentProps<"a">): ReactNode {
  const follow = (event: MouseEvent): void => {
    event.preventDefault();
    showPlace(place);
  };
  return <a {...props} href={`#${place.page}`} draggable={false} onClick={follow} />;
}

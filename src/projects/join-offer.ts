// A marker that names another directory's project can only ask to join it.
import { metaValue, setMeta } from "../store/meta.ts";
import type { Store } from "../store/store.ts";
import type { Place } from "./locate.ts";
import { MARKER_NAME } from "./marker.ts";
import { projectNamed } from "./names.ts";

/** What to tell the user, if the marker of a place in `projectId` asks that. */
export async function joinOffer(store: Store, { name }: Place, projectId?: string): Promise<string | undefined> {
  const wanted = name ? await projectNamed(store, name) : undefined;
  if (!wanted || wanted.id === projectId) return undefined;
  return (
    `${MARKER_NAME} names the project "${wanted.name}", which is another directory's, so the two are kept apart ` +
    "(to make them one: `ai-memory join-project`)"
  );
}

/** The offer, unless the user has heard it before. */
export async function takeJoinOffer(store: Store, place: Place, projectId: string): Promise<string | undefined> {
  const offer = await joinOffer(store, place, projectId);
  const key = `join_offered ${projectId}`;
  if (!offer || (await metaValue(store, key))) return undefined;
  await setMeta(store, key, "1");
  return offer;
}

import { z } from "zod";

const PAGE_NUMBER_MAX = 1_000_000;

export const paging = {
  page: z.coerce.number().int().min(1).max(PAGE_NUMBER_MAX).default(1).describe("Which part of a long list"),
};

/** One part of a list. */
export interface Paged<Item> {
  items: Item[];
  page: number;
  more: boolean;
}

export const partOf = <Item>(all: Item[], page: number, size: number): Paged<Item> => ({
  items: all.slice((page - 1) * size, page * size),
  page,
  more: all.length > page * size,
});

interface Query<Row> {
  limit(count: number): { offset(count: number): { execute(): Promise<Row[]> } };
}

/** Reads one row too many, which tells whether there are more without counting them. */
export async function readPart<Row>(query: Query<Row>, page: number, size: number): Promise<Paged<Row>> {
  const rows = await query
    .limit(size + 1)
    .offset((page - 1) * size)
    .execute();
  return { items: rows.slice(0, size), page, more: rows.length > size };
}

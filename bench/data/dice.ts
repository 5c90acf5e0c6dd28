/** Random numbers that depend only on the seed. */
export class Dice {
  #state: number;

  constructor(seed: string) {
    this.#state = Bun.hash.crc32(seed) || 1;
  }

  /** From 0 up to 1, by Marsaglia's xorshift. */
  roll(): number {
    this.#state ^= this.#state << 13;
    this.#state ^= this.#state >>> 17;
    this.#state ^= this.#state << 5;
    return (this.#state >>> 0) / 2 ** 32;
  }

  between(least: number, most: number): number {
    return least + Math.floor(this.roll() * (most - least + 1));
  }

  pick<Item>(items: readonly Item[]): Item {
    return items[this.between(0, items.length - 1)] as Item;
  }

  /** As words are used: the first far more often than the last. */
  favour<Item>(items: readonly Item[]): Item {
    return items[Math.floor((items.length + 1) ** this.roll()) - 1] as Item;
  }

  several<Item>(least: number, most: number, make: () => Item): Item[] {
    return Array.from({ length: this.between(least, most) }, make);
  }

  hex(digits: number): string {
    return this.several(digits, digits, () => this.between(0, 15).toString(16)).join("");
  }

  uuid(): string {
    return [8, 4, 4, 4, 12].map((digits) => this.hex(digits)).join("-");
  }
}

/**
 * A collection that members join and leave thousands of times a second. A Set would do, but as it churns V8
 * links each of its former tables to the next. That keeps past members alive through young collections, which
 * for calls and their streams costs a tenth of a warm call's CPU.
 */
export class Roster<Member> {
  readonly #places: Array<Member | undefined> = [];
  readonly #vacant: number[] = [];

  get members(): Member[] {
    return this.#places.filter((member) => member !== undefined);
  }

  /** Returns the place, which it must give back to leave. */
  join(member: Member): number {
    const place = this.#vacant.pop() ?? this.#places.length;
    this.#places[place] = member;
    return place;
  }

  leave(place: number): void {
    this.#places[place] = undefined;
    this.#vacant.push(place);
  }
}

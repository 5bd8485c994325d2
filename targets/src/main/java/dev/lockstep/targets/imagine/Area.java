package dev.lockstep.targets.imagine;

import dev.lockstep.core.Span;

/** Words of the scratchpad: a private array, a table, or a value that has left the registers. */
final class Area {
  static final int FLOATING = -1;

  final String name;
  final int size;
  final Span span;

  /** Its address in the whole program, or {@link #FLOATING} if each iteration gets its own. */
  int base = FLOATING;

  Area(String name, int size, Span span) {
    this.name = name;
    this.size = size;
    this.span = span;
  }
}

package dev.lockstep.compiler.tree;

import java.util.List;

/** What a name stands for. */
public sealed interface Symbol permits Variable, Symbol.Alias, Symbol.Enumerator, Symbol.Overloads {
  /** A typedef, with the alignment that an attribute asks of members that have its type. */
  record Alias(Qualified type, int alignment) implements Symbol {
    public Alias(Qualified type) {
      this(type, 1);
    }
  }

  /** A constant of an enum. */
  record Enumerator(int value) implements Symbol {}

  /** The functions of a name; only {@code overloadable} ones share theirs. */
  record Overloads(List<Routine> routines) implements Symbol {}
}

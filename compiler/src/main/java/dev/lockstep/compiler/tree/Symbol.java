package dev.lockstep.compiler.tree;

import java.util.List;

/** What a name stands for. */
public sealed interface Symbol permits Variable, Symbol.Alias, Symbol.Enumerator, Symbol.Overloads {
  /** A typedef. */
  record Alias(Qualified type) implements Symbol {}

  /** A constant of an enum. */
  record Enumerator(int value) implements Symbol {}

  /** The functions of a name; only {@code overloadable} ones share theirs. */
  record Overloads(List<Routine> routines) implements Symbol {}
}

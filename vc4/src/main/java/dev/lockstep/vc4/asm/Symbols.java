package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Symbol.Binding;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** All names, and their scopes. These are dynamic: a macro sees the arguments of its caller. */
final class Symbols {
  private record Local(Symbol symbol, int level) {}

  private final Map<String, Symbol> byName = HashMap.newHashMap(512);

  /** The symbols with local values, innermost scope last. */
  private final List<Local> bound = new ArrayList<>();

  private int level;

  Symbol named(String name) {
    Symbol symbol = byName.get(name);
    if (symbol == null) {
      symbol = new Symbol(name);
      byName.put(name, symbol);
    }
    return symbol;
  }

  /** Returns the names that pass a test together with some fixed ones, to suggest a spelling. */
  List<String> names(Predicate<Symbol> test, Map<String, ?> fixed) {
    return Stream.concat(
            byName.values().stream().filter(test).map(symbol -> symbol.name),
            fixed.keySet().stream())
        .toList();
  }

  /** Starts a scope, and returns the level to pass to {@link #leave}. */
  int enter() {
    return level++;
  }

  int level() {
    return level;
  }

  /** Ends all scopes deeper than a level. */
  void leave(int outer) {
    level = outer;
    while (!bound.isEmpty() && bound.getLast().level() > level) {
      Symbol symbol = bound.removeLast().symbol();
      while (symbol.local != null && symbol.local.level() > level) {
        symbol.local = symbol.local.outer();
      }
    }
  }

  boolean isLocalHere(Symbol symbol) {
    return symbol.local != null && symbol.local.level() == level;
  }

  void setLocal(Symbol symbol, Value value, Span at) {
    if (!unsetLocal(symbol)) {
      bound.add(new Local(symbol, level));
    }
    symbol.local = new Binding(value, at, level, symbol.local);
  }

  /** Removes the value given in the innermost scope, and tells whether there was one. */
  boolean unsetLocal(Symbol symbol) {
    Binding local = symbol.local;
    if (local == null || local.level() != level) {
      return false;
    }
    symbol.local = local.outer();
    return true;
  }
}

package dev.lockstep.compiler.parse;

import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Basic;
import dev.lockstep.compiler.tree.CType;
import dev.lockstep.compiler.tree.Qualified;
import dev.lockstep.compiler.tree.Routine;
import dev.lockstep.compiler.tree.Struct;
import dev.lockstep.compiler.tree.Symbol;
import dev.lockstep.compiler.tree.Variable;
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Spelling;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The names that are visible, innermost first. */
final class Scopes {
  private static final Map<String, CType> BUILT_IN_TYPES = builtInTypes();

  private record Scope(Map<String, Symbol> symbols, Map<String, Struct> tags) {}

  private final Deque<Scope> open = new ArrayDeque<>();

  Scopes(Map<String, Symbol> outermost) {
    open.push(new Scope(new HashMap<>(outermost), new HashMap<>()));
  }

  private static Map<String, CType> builtInTypes() {
    Map<String, CType> types = new HashMap<>(Images.TYPES);
    for (Basic basic : Basic.values()) {
      types.put(basic.toString(), basic);
      for (int lanes :
          basic.compareTo(Basic.BOOL) > 0 ? CType.Vector.LENGTHS : List.<Integer>of()) {
        types.put(basic.toString() + lanes, basic.times(lanes));
      }
    }
    types.putAll(
        Map.of(
            "size_t",
            Basic.ULONG,
            "ptrdiff_t",
            Basic.LONG,
            "intptr_t",
            Basic.LONG,
            "uintptr_t",
            Basic.ULONG,
            "event_t",
            Basic.INT,
            "cl_mem_fence_flags",
            Basic.UINT,
            "_Bool",
            Basic.BOOL));
    return types;
  }

  <T> T inside(Supplier<T> rule) {
    open.push(new Scope(new HashMap<>(), new HashMap<>()));
    try {
      return rule.get();
    } finally {
      open.pop();
    }
  }

  /** Tells whether a name is a keyword for a type. Those like uint are only typedefs. */
  static boolean isReserved(String name) {
    return BUILT_IN_TYPES.get(name) instanceof Basic basic
        && basic.toString().equals(name)
        && !name.startsWith("u");
  }

  boolean isOutermost() {
    return open.size() == 1;
  }

  @Nullable Symbol find(String name) {
    for (Scope scope : open) {
      Symbol symbol = scope.symbols().get(name);
      if (symbol != null) {
        return symbol;
      }
    }
    CType type = BUILT_IN_TYPES.get(name);
    return type == null ? null : new Symbol.Alias(Qualified.plain(type));
  }

  @Nullable Qualified type(String name) {
    return find(name) instanceof Symbol.Alias alias ? alias.type() : null;
  }

  void declare(Token name, Symbol symbol) {
    Symbol earlier = open.getFirst().symbols().putIfAbsent(name.text(), symbol);
    if (earlier != null && !(symbol instanceof Symbol.Alias && symbol.equals(earlier))) {
      Diagnostic error = name.diagnostic("redefinition", "redefinition of '" + name.text() + "'");
      throw new InputException(
          earlier instanceof Variable variable
              ? error.withNote(variable.name().span(), "previous definition is here")
              : error);
    }
  }

  /** Functions belong to the file, wherever they are declared. */
  List<Routine> overloads(Token name) {
    Symbol symbol =
        open.getLast()
            .symbols()
            .computeIfAbsent(name.text(), _ -> new Symbol.Overloads(new ArrayList<>()));
    if (symbol instanceof Symbol.Overloads(List<Routine> routines)) {
      return routines;
    }
    throw name.error(
        "redefinition", "redefinition of '" + name.text() + "' as different kind of symbol");
  }

  /**
   * Finds or makes the struct of a tag. One that is being defined belongs to the innermost scope.
   */
  Struct tag(Token name, boolean isUnion, boolean defining) {
    for (Scope scope : open) {
      Struct found = scope.tags().get(name.text());
      if (found != null) {
        return found;
      }
      if (defining) {
        break;
      }
    }
    return open.getFirst().tags().computeIfAbsent(name.text(), tag -> new Struct(isUnion, tag));
  }

  /** A jump can reach a use of any visible variable without passing its declaration. */
  void putVariablesInMemory() {
    for (Scope scope : open) {
      for (Symbol symbol : scope.symbols().values()) {
        if (symbol instanceof Variable variable) {
          variable.putInMemory();
        }
      }
    }
  }

  /** Makes the error for an unknown name, with the one that was probably meant. */
  InputException unknown(Token name, String complaint, Collection<String> others) {
    List<String> known = new ArrayList<>();
    open.forEach(scope -> known.addAll(new TreeSet<>(scope.symbols().keySet())));
    known.addAll(others);
    known.addAll(new TreeSet<>(BUILT_IN_TYPES.keySet()));
    String hint =
        Spelling.nearest(name.text(), known)
            .filter(
                meant ->
                    3 * Math.abs(meant.length() - name.text().length()) <= name.text().length())
            .map(meant -> "; did you mean '" + meant + "'?")
            .orElse("");
    return name.error(
        "undeclared",
        complaint + " '" + name.text() + "'" + (name.text().length() > 2 ? hint : ""));
  }
}

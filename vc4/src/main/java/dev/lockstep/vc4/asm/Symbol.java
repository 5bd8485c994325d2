package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Register;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A name and all that it means now. The parser puts it straight into the syntax tree, so running a
 * macro looks nothing up.
 */
final class Symbol {
  /** A value given in the scope {@code level} deep, which hides {@code outer} until that ends. */
  record Binding(Value value, Span at, int level, @Nullable Binding outer) {}

  /** A macro or function. A function of one line has its {@code formula} and no body. */
  record Routine(
      List<Symbol> parameters, List<Statement> body, @Nullable Expr formula, Span definition) {}

  final String name;
  final Value.@Nullable Reg register;
  final @Nullable Mnemonic mnemonic;
  @Nullable Binding global;
  @Nullable Binding local;
  @Nullable Routine function;
  @Nullable Routine macro;

  Symbol(String name) {
    this.name = name;
    Register named = Register.BY_NAME.get(name);
    this.register = named == null ? null : new Value.Reg(named, 0, Suffixes.NONE);
    this.mnemonic = Mnemonic.BY_NAME.get(name);
  }

  @Nullable Binding binding() {
    return local != null ? local : global;
  }
}

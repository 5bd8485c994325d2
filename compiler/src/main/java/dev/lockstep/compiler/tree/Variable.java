package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.syntax.Token;
import org.jspecify.annotations.Nullable;

/** A variable or a parameter. The parser fills in what it learns after the declarator. */
public final class Variable implements Symbol {
  private final Token name;
  private Qualified type;
  private boolean needsMemory;
  private @Nullable Expr value;
  private byte @Nullable [] contents;

  public Variable(Token name, Qualified type) {
    this.name = name;
    this.type = type;
    needsMemory = !type.type().isScalar() && !type.type().isArithmetic();
  }

  public Token name() {
    return name;
  }

  public Qualified type() {
    return type;
  }

  /** Gives an array the length of its initializer. */
  public void complete(CType sized) {
    type = type.with(sized);
  }

  /** Tells whether it is more than a name for its first value. */
  public boolean needsMemory() {
    return needsMemory;
  }

  public void putInMemory() {
    needsMemory = true;
  }

  /** Returns the initializer of a const number, which constant expressions may use. */
  public @Nullable Expr value() {
    return value;
  }

  public void setValue(Expr initializer) {
    value = initializer;
  }

  /** Returns the bytes of a variable in constant memory. */
  public byte @Nullable [] contents() {
    return contents;
  }

  public void setContents(byte[] bytes) {
    contents = bytes;
    needsMemory = true;
  }
}

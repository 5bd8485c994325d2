package dev.lockstep.compiler.tree;

import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.syntax.Token;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A statement. Every kind of jump is a {@link Jump} to a {@link Mark}. */
public sealed interface Stmt {
  /** A place to jump to. */
  final class Label {
    private final boolean isWritten;

    /**
     * Makes one that is written in the source, or that stands for the end of a loop, a switch or a
     * function.
     */
    public Label(boolean isWritten) {
      this.isWritten = isWritten;
    }

    /** Tells whether a jump to it may come from outside its block. */
    public boolean isWritten() {
      return isWritten;
    }
  }

  /** Statements in order. */
  record Block(List<Stmt> statements) implements Stmt {}

  /** An expression for its effects. */
  record Evaluate(Expr expression) implements Stmt {}

  /** A value for the bytes of a variable from an offset. */
  record Initial(int offset, Expr value) {}

  /**
   * The start of a private variable's life. If it has any initial value, the rest of it is zero.
   */
  record Declare(Variable variable, List<Initial> initials) implements Stmt {}

  /** {@code if}. */
  record If(Expr condition, Block then, Block otherwise) implements Stmt {}

  /** Any of the three loops; {@code unroll} is as in {@link Node.Loop}. */
  record Loop(Expr test, boolean testsFirst, Block body, @Nullable Expr step, int unroll, Token at)
      implements Stmt {}

  /** The jump at the top of a {@code switch}. */
  record Dispatch(Expr value, Map<Long, Label> cases, Label otherwise) implements Stmt {}

  /** A jump. */
  record Jump(Label label) implements Stmt {}

  /** Where a label is. */
  record Mark(Label label) implements Stmt {}
}

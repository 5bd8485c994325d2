package dev.lockstep.compiler.lower;

import dev.lockstep.compiler.tree.Stmt;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the written labels in statements, and the jumps to them. */
final class Labels {
  private static final Summary NONE = new Summary(Set.of(), Set.of());

  private final IdentityHashMap<Stmt, Summary> summaries = new IdentityHashMap<>();

  /**
   * What a statement has.
   *
   * @param escapes the labels that it may still be jumping to when it ends
   */
  private record Summary(Set<Stmt.Label> marks, Set<Stmt.Label> escapes) {}

  /**
   * The statements from {@code first} to before {@code end}, which jumps back to some labels make a
   * loop.
   */
  record Cycle(int first, int end, Set<Stmt.Label> labels) {}

  /** Returns the labels by which a statement can be entered. */
  Set<Stmt.Label> marks(Stmt statement) {
    return summary(statement).marks();
  }

  /**
   * Returns the stretch of a block that holds all its jumps backwards, which has no labels if there
   * are none.
   */
  Cycle cycle(List<Stmt> statements) {
    Map<Stmt.Label, Integer> seen = new HashMap<>();
    Set<Stmt.Label> labels = new LinkedHashSet<>();
    int first = statements.size();
    int end = 0;
    for (int i = 0; i < statements.size(); i++) {
      for (Stmt.Label label : marks(statements.get(i))) {
        seen.put(label, i);
      }
      for (Stmt.Label label : summary(statements.get(i)).escapes()) {
        Integer at = seen.get(label);
        if (at != null) {
          labels.add(label);
          first = Math.min(first, at);
          end = i + 1;
        }
      }
    }
    return new Cycle(first, end, labels);
  }

  private Summary summary(Stmt statement) {
    Summary summary = summaries.get(statement);
    if (summary == null) {
      summary =
          switch (statement) {
            case Stmt.Mark(Stmt.Label label) when label.isWritten() ->
                new Summary(Set.of(label), Set.of());
            case Stmt.Jump(Stmt.Label label) when label.isWritten() ->
                new Summary(Set.of(), Set.of(label));
            case Stmt.If branch -> union(List.of(branch.then(), branch.otherwise()));
            case Stmt.Loop loop -> summary(loop.body());
            case Stmt.Block block -> closed(block.statements());
            default -> NONE;
          };
      summaries.put(statement, summary);
    }
    return summary;
  }

  /**
   * A block settles the jumps to its own labels, and a switch's cases cannot be entered from
   * outside it.
   */
  private Summary closed(List<Stmt> statements) {
    Summary summary = union(statements);
    summary.escapes().removeAll(summary.marks());
    if (!statements.isEmpty() && statements.getFirst() instanceof Stmt.Dispatch dispatch) {
      dispatch.cases().values().forEach(summary.marks()::remove);
      summary.marks().remove(dispatch.otherwise());
    }
    return summary;
  }

  private Summary union(List<Stmt> statements) {
    Summary union = new Summary(new LinkedHashSet<>(), new LinkedHashSet<>());
    for (Stmt statement : statements) {
      union.marks().addAll(summary(statement).marks());
      union.escapes().addAll(summary(statement).escapes());
    }
    return union;
  }
}

package dev.lockstep.compiler.lower;

import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.syntax.Token;
import dev.lockstep.compiler.tree.Expr;
import dev.lockstep.compiler.tree.Stmt;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Lowers the statements of one call to branches and loops, with no jump left.
 *
 * <p>A work-item is either running or on its way to one label. A jump only changes that state, and
 * each statement that may be passed over is put under a branch on it. A jump into a statement
 * steers the branches on its way, and jumps backwards make a loop. Any goto works, and as the state
 * is truth values that are mostly constant, code without jumps pays nothing.
 */
final class StatementLowering {
  /** Every statement costs as much as there are labels pending, so more are halved first. */
  private static final int FEW_LABELS = 32;

  private final Lowering lowering;
  private final Builder out;
  private final Labels labels = new Labels();
  private Value running;

  /** For each label that a work-item may be on its way to, whether it is. */
  private Map<Stmt.Label, Value> pending = new LinkedHashMap<>();

  StatementLowering(Lowering lowering) {
    this.lowering = lowering;
    out = lowering.out;
    running = out.truth(true);
  }

  void block(Stmt.Block block) {
    List<Stmt> statements = block.statements();
    Labels.Cycle cycle = labels.cycle(statements);
    if (cycle.labels().isEmpty()) {
      sequence(statements);
      return;
    }
    List<Stmt> repeated = statements.subList(cycle.first(), cycle.end());
    sequence(statements.subList(0, cycle.first()));
    guard(
        labels.marks(new Stmt.Block(repeated)),
        () ->
            repeat(
                cycle.labels(),
                0,
                null,
                () -> {
                  sequence(repeated);
                  return anyPending(cycle.labels());
                }));
    sequence(statements.subList(cycle.end(), statements.size()));
  }

  private void sequence(List<Stmt> statements) {
    for (int i = 0; i < statements.size(); ) {
      Stmt statement = statements.get(i);
      int end = i + 1;
      if (statement instanceof Stmt.Mark
          && pending.size() > FEW_LABELS
          && inHalves(statements.subList(i, statements.size()))) {
        return;
      }
      if (statement instanceof Stmt.Mark(Stmt.Label label)) {
        Value arrived = Objects.requireNonNullElse(pending.remove(label), out.truth(false));
        running = pending.isEmpty() ? out.truth(true) : out.apply(Op.OR, running, arrived);
      } else if (pending.isEmpty() || !isPlain(statement)) {
        guard(labels.marks(statement), () -> statement(statement));
      } else {
        while (end < statements.size() && isPlain(statements.get(end))) {
          end++;
        }
        lowering.spend(end - i);
        List<Stmt> plain = statements.subList(i, end);
        guard(Set.of(), () -> sequence(plain));
      }
      i = end;
    }
  }

  /** Lowers statements with many labels, such as a long switch, as two that each have half. */
  private boolean inHalves(List<Stmt> statements) {
    lowering.spend(statements.size());
    int[] marks =
        IntStream.range(0, statements.size())
            .filter(i -> statements.get(i) instanceof Stmt.Mark)
            .toArray();
    if (marks.length <= FEW_LABELS) {
      return false;
    }
    int middle = marks[marks.length / 2];
    for (List<Stmt> half :
        List.of(statements.subList(0, middle), statements.subList(middle, statements.size()))) {
      Set<Stmt.Label> inside = new LinkedHashSet<>();
      for (Stmt statement : half) {
        inside.addAll(
            statement instanceof Stmt.Mark(Stmt.Label label)
                ? Set.of(label)
                : labels.marks(statement));
      }
      guard(inside, () -> sequence(half));
    }
    return true;
  }

  private boolean isPlain(Stmt statement) {
    return !(statement instanceof Stmt.Mark) && labels.marks(statement).isEmpty();
  }

  private Value anyPending(Set<Stmt.Label> among) {
    Value any = out.truth(false);
    for (Stmt.Label label : among) {
      any = out.apply(Op.OR, any, pending.getOrDefault(label, out.truth(false)));
    }
    return any;
  }

  /** Runs a body for the work-items that are running or on their way to one of its labels. */
  private void guard(Set<Stmt.Label> inside, Runnable body) {
    if (pending.isEmpty()) {
      body.run();
      return;
    }
    lowering.spend(pending.size());
    Map<Stmt.Label, Value> passing = new LinkedHashMap<>(pending);
    passing.keySet().removeAll(inside);
    Value enters =
        passing.isEmpty() ? out.truth(true) : out.apply(Op.OR, running, anyPending(inside));
    fork(enters, () -> enter(inside, body), () -> enter(Set.of(), () -> {}));
    running = out.apply(Op.AND, running, enters);
    passing.forEach((label, flag) -> pending.merge(label, flag, (a, b) -> out.apply(Op.OR, a, b)));
  }

  /** Runs a body where no work-item is on its way to a label outside it. */
  private void enter(Set<Stmt.Label> inside, Runnable body) {
    pending.keySet().retainAll(inside);
    running = pending.isEmpty() ? out.truth(true) : running;
    body.run();
  }

  /** Builds a branch, and merges the states that its sides end in. */
  private void fork(Value condition, Runnable then, Runnable otherwise) {
    if (condition.isConstant()) {
      (condition.is(1) ? then : otherwise).run();
      return;
    }
    Value wasRunning = running;
    Map<Stmt.Label, Value> before = new LinkedHashMap<>(pending);
    Region first = side(condition, true, then);
    Value firstRunning = running;
    Map<Stmt.Label, Value> firstPending = pending;
    running = wasRunning;
    pending = before;
    Region second = side(condition, false, otherwise);
    Set<Stmt.Label> all = new LinkedHashSet<>(firstPending.keySet());
    all.addAll(pending.keySet());
    restore(
        all,
        out.join(
            condition,
            first.yielding(state(all, firstPending, firstRunning)),
            second.yielding(state(all, pending, running))));
  }

  private Region side(Value condition, boolean truth, Runnable body) {
    return out.side(
        condition,
        truth,
        () -> {
          body.run();
          return List.of();
        });
  }

  private List<Value> state(Set<Stmt.Label> order, Map<Stmt.Label, Value> flags, Value isRunning) {
    List<Value> state = new ArrayList<>(List.of(isRunning));
    order.forEach(label -> state.add(flags.getOrDefault(label, out.truth(false))));
    out.spend(order.size());
    return state;
  }

  private void restore(Set<Stmt.Label> order, List<Value> state) {
    pending = new LinkedHashMap<>();
    Iterator<Value> values = state.iterator();
    Value isRunning = values.next();
    order.forEach(label -> pending.put(label, values.next()));
    pending.values().removeIf(flag -> flag.is(0));
    running = pending.isEmpty() ? out.truth(true) : isRunning;
  }

  /**
   * Builds a loop whose turns tell whether to go on. With labels to go back to, a later turn starts
   * at one of them.
   */
  private void repeat(Set<Stmt.Label> back, int unroll, @Nullable Token at, Supplier<Value> turn) {
    Set<Stmt.Label> entries = new LinkedHashSet<>(pending.keySet());
    entries.addAll(back);
    Set<Stmt.Label> exits = new LinkedHashSet<>();
    List<Value> after =
        out.loop(
            state(entries, pending, running),
            unroll,
            at == null ? out.origin() : lowering.span(at),
            carried -> {
              restore(entries, carried);
              Value again = turn.get();
              exits.addAll(pending.keySet());
              exits.removeAll(back);
              List<Value> leaving = state(exits, pending, running);
              pending.keySet().retainAll(back);
              return new Builder.Turn(
                  again, state(entries, pending, out.truth(back.isEmpty())), leaving);
            });
    restore(exits, after);
  }

  private void statement(Stmt statement) {
    lowering.descend();
    switch (statement) {
      case Stmt.Evaluate(Expr expression) -> lowering.expressions.parts(expression);
      case Stmt.Declare declaration -> lowering.declare(declaration);
      case Stmt.Block block -> block(block);
      case Stmt.If branch -> {
        Set<Stmt.Label> inThen = labels.marks(branch.then());
        fork(
            out.apply(Op.OR, test(branch.condition()), anyPending(inThen)),
            () -> enter(inThen, () -> block(branch.then())),
            () -> enter(labels.marks(branch.otherwise()), () -> block(branch.otherwise())));
      }
      case Stmt.Loop loop -> loop(loop);
      case Stmt.Dispatch dispatch -> dispatch(dispatch);
      case Stmt.Jump(Stmt.Label label) -> {
        pending.put(label, out.truth(true));
        running = out.truth(false);
      }
      case Stmt.Mark _ -> throw new IllegalArgumentException("a label belongs to a block");
    }
    lowering.ascend();
  }

  /** Evaluates a condition for the work-items that are running; it is false for the others. */
  private Value test(Expr condition) {
    return out.branch(
            running,
            () -> List.of(lowering.expressions.truth(condition)),
            () -> List.of(out.truth(false)))
        .getFirst();
  }

  private void loop(Stmt.Loop loop) {
    Expr step = loop.step();
    Expr again =
        step == null ? loop.test() : new Expr.Sequence(loop.test().type(), step, loop.test());
    Value enters =
        loop.testsFirst()
            ? out.apply(Op.OR, test(loop.test()), anyPending(pending.keySet()))
            : out.truth(true);
    fork(
        enters,
        () ->
            repeat(
                Set.of(),
                loop.unroll(),
                loop.at(),
                () -> {
                  block(loop.body());
                  return test(again);
                }),
        () -> enter(Set.of(), () -> {}));
  }

  private void dispatch(Stmt.Dispatch dispatch) {
    Value value = lowering.expressions.value(dispatch.value());
    dispatch
        .cases()
        .forEach((constant, label) -> pending.put(label, out.apply(Op.EQ, value, constant)));
    pending.put(dispatch.otherwise(), out.apply(Op.NOT, anyPending(pending.keySet())));
    pending.values().removeIf(flag -> flag.is(0));
    running = out.truth(false);
  }
}

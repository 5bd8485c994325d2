package dev.lockstep.compiler.ir;

import dev.lockstep.core.Span;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A step of a region. Control flow is structured, with one way into and out of each construct, so a
 * branch turns into a mask or a selection without any analysis of a graph.
 */
public sealed interface Node
    permits Value,
        Node.Load,
        Node.Store,
        Node.Atomic,
        Node.Barrier,
        Node.Shuffle,
        Node.Check,
        Node.Assume,
        Node.Print,
        Node.If,
        Node.Loop {
  /** Returns the values that it takes from before it. */
  List<Value> inputs();

  /** Returns the values that it gives to what follows. */
  default List<Value> results() {
    return List.of();
  }

  default List<Region> regions() {
    return List.of();
  }

  /** Returns the place that it reads or writes, if there is one. */
  default @Nullable Access place() {
    return null;
  }

  /** Reads memory. */
  record Load(Value result, Access place) implements Node {
    @Override
    public List<Value> inputs() {
      return List.of(place.offset());
    }

    @Override
    public List<Value> results() {
      return List.of(result);
    }
  }

  /** Writes memory. */
  record Store(Access place, Value value) implements Node {
    @Override
    public List<Value> inputs() {
      return List.of(place.offset(), value);
    }
  }

  /** Changes an integer in memory in one step, and gives its old value. */
  record Atomic(Value result, Access place, AtomicOp op, Value operand, Value expected)
      implements Node {
    @Override
    public List<Value> inputs() {
      return List.of(place.offset(), operand, expected);
    }

    @Override
    public List<Value> results() {
      return List.of(result);
    }
  }

  /** Waits for all work-items of the group. */
  record Barrier(Span span) implements Node {
    @Override
    public List<Value> inputs() {
      return List.of();
    }
  }

  /**
   * Gives each work-item the 32-bit integer of another in its sub-group: {@link #LANES} work-items
   * with consecutive local ids, among which the low bits of {@code lane} choose.
   */
  record Shuffle(Value result, Value value, Value lane, Span span) implements Node {
    public static final int LANES = 8;

    /** Builds the number of the work-item that another takes from, given the lane that it names. */
    public static Value sender(Builder out, Value item, Value lane) {
      return out.apply(Op.OR, out.apply(Op.AND, item, -LANES), out.apply(Op.AND, lane, LANES - 1));
    }

    @Override
    public List<Value> inputs() {
      return List.of(value, lane);
    }

    @Override
    public List<Value> results() {
      return List.of(result);
    }
  }

  /** Stops the launch, for an access out of bounds, unless a condition holds. */
  record Check(Value holds, String message, Span span) implements Node {
    @Override
    public List<Value> inputs() {
      return List.of(holds);
    }
  }

  /**
   * The programmer's promise that a condition holds.
   *
   * @param narrowed integers whose ranges have taken the place of a part of the condition. They
   *     stay alive, so that a later load from the same place can be found to have the range too.
   */
  record Assume(Value holds, List<Value> narrowed) implements Node {
    public Assume(Value holds) {
      this(holds, List.of());
    }

    @Override
    public List<Value> inputs() {
      return Stream.concat(Stream.of(holds), narrowed.stream()).toList();
    }
  }

  /** A call of {@code printf}, with an input for each number that the format shows. */
  record Print(PrintFormat format, List<Value> inputs, Span span) implements Node {}

  /** Runs one of two regions, and gives what that one yields. */
  record If(Value condition, Region then, Region otherwise, List<Value> results) implements Node {
    @Override
    public List<Value> inputs() {
      return List.of(condition);
    }

    @Override
    public List<Region> regions() {
      return List.of(then, otherwise);
    }
  }

  /**
   * Runs its body once, and again while {@code again} holds. It gives what the last turn yields.
   *
   * @param inputs the carried values of the first turn
   * @param next those of the turn that follows
   * @param unroll the most turns to write out at the programmer's wish, or 0 if there is no wish
   */
  record Loop(
      List<Value> inputs,
      List<Value> carried,
      Region body,
      Value again,
      List<Value> next,
      List<Value> results,
      int unroll,
      Span span)
      implements Node {
    @Override
    public List<Region> regions() {
      return List.of(body);
    }

    /** Returns what each turn adds to a carried integer, if that is one value. */
    public @Nullable Value step(int index) {
      Value sum = next.get(index);
      Value counter = carried.get(index);
      if (sum.op() != Op.ADD || !sum.type().isInteger() || !sum.inputs().contains(counter)) {
        return null;
      }
      return sum.operand(sum.operand(0) == counter ? 1 : 0);
    }

    /** Tells whether a value is made inside it. */
    public boolean defines(Value value) {
      return value.depth() >= body.depth();
    }
  }
}

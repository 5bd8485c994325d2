package dev.lockstep.targets.mncore2.effect;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Assumptions;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Flattening;
import dev.lockstep.compiler.pass.Optimizer;
import dev.lockstep.compiler.pass.Substitution;
import dev.lockstep.core.InputException;
import dev.lockstep.targets.Refusals;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * A kernel as a function from the memory that it finds to what it writes. Every read sees memory as
 * it was before the work-item ran, and the writes follow in order.
 */
public final class Effects {
  /** A load that counts only where its guard holds. */
  public record Read(Value value, Access place, Value guard) {}

  /** A store that is made only where its guard holds. */
  public record Write(Value value, Access place, Value guard) {}

  /** All by which work-items would depend on each other, or on the host. */
  private static final Map<Refusals.Statement, Refusals.Reason> TEAMWORK =
      Map.of(
          Refusals.Statement.BARRIER,
          lacks("barriers"),
          Refusals.Statement.SHUFFLE,
          lacks("shuffles"),
          Refusals.Statement.ATOMIC,
          lacks("atomic operations"),
          Refusals.Statement.LOCAL_ACCESS,
          lacks("local memory"),
          Refusals.Statement.PRINTF,
          new Refusals.Reason(
              "a PE of MN-Core 2 cannot call printf",
              "write the values to an array, or try the kernel on --target cpu"));

  private final Builder out;
  private final Assumptions known;
  private final Map<Value, Boolean> fromData = new HashMap<>();
  private final Map<List<Object>, Read> reads = new LinkedHashMap<>();
  final List<Write> writes = new ArrayList<>();
  final List<Node.Check> checks = new ArrayList<>();
  final List<Value> promises = new ArrayList<>();

  Effects(Builder out) {
    this.out = out;
    known = new Assumptions(out.arithmetic());
  }

  /**
   * Flattens a simplified kernel in which no two memories are the same array.
   *
   * @throws InputException at a line that the machine cannot run
   */
  public static Effects of(Kernel kernel) {
    Arithmetic arithmetic = MnCore2Arithmetic.INSTANCE;
    Refusals.check(kernel, TEAMWORK);
    Optimizer optimizer = Preparation.OPTIMIZER;
    Kernel flat = optimizer.reorder(optimizer.simplify(new Flattening(kernel, arithmetic).run()));
    flat = optimizer.narrow(Preparation.bounded(flat));
    Forwarding forwarding = new Forwarding(flat);
    forwarding.run();
    return forwarding.effects;
  }

  private static Refusals.Reason lacks(String what) {
    return new Refusals.Reason(
        "target mncore2 runs each work-item alone, and has no " + what,
        "let each work-item read global memory and write its own elements");
  }

  /** Returns the builder that made its values, for making more. */
  public Builder out() {
    return out;
  }

  public Assumptions known() {
    return known;
  }

  public List<Read> reads() {
    return List.copyOf(reads.values());
  }

  public List<Write> writes() {
    return List.copyOf(writes);
  }

  public List<Node.Check> checks() {
    return List.copyOf(checks);
  }

  /** Tells whether a value depends on memory, and not only on ids and scalar arguments. */
  public boolean isData(Value value) {
    Boolean found = fromData.get(value);
    if (found == null) {
      found = value.op() == Op.RESULT || value.inputs().stream().anyMatch(this::isData);
      fromData.put(value, found);
    }
    return found;
  }

  /** Returns the first contents of a place. */
  public Value read(Access place, Value guard) {
    return reads
        .compute(
            List.of(place.memory(), place.cell(), place.offset(), place.unit()),
            (_, earlier) ->
                earlier == null
                    ? new Read(out.load(place), place, guard)
                    : new Read(
                        earlier.value(), earlier.place(), out.apply(Op.OR, earlier.guard(), guard)))
        .value();
  }

  /** Gives a value what is known of another that it stands for. */
  public Value like(Value model, Value value) {
    if (value.type().isInteger()) {
      value.narrow(model.range());
    } else if (value.type().isFloat() && value != model) {
      known.promise(value, known.of(model));
    }
    return value;
  }

  /**
   * Returns the way to compute values anew from others, which bounds the conversions that it makes.
   */
  public Substitution substitution() {
    return new Substitution(
        out,
        copy -> {
          if (copy.op() == Op.CONVERT && copy.type().isInteger()) {
            known.narrow(copy);
          }
        });
  }
}

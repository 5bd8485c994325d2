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
import dev.lockstep.core.Diagnostic;
import dev.lockstep.core.InputException;
import dev.lockstep.core.Span;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.ArrayList;
import java.util.HashMap;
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

  private final Builder out;
  private final Assumptions known;
  private final Map<Value, Boolean> fromData = new HashMap<>();
  final List<Read> reads = new ArrayList<>();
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
    Forwarding.refuseTeamwork(kernel);
    Optimizer optimizer = Preparation.OPTIMIZER;
    Kernel flat = optimizer.reorder(optimizer.simplify(new Flattening(kernel, arithmetic).run()));
    flat = optimizer.narrow(Preparation.bounded(flat));
    Forwarding forwarding = new Forwarding(flat);
    forwarding.run();
    return forwarding.effects;
  }

  /** Makes an error for what this target cannot do. */
  public static InputException refusal(Span span, String reason, String fix) {
    return new InputException(Diagnostic.error(span, "target", reason).withFix(fix));
  }

  /** Returns the builder that made its values, for making more. */
  public Builder out() {
    return out;
  }

  public Assumptions known() {
    return known;
  }

  public List<Read> reads() {
    return List.copyOf(reads);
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
    for (int i = 0; i < reads.size(); i++) {
      Read earlier = reads.get(i);
      if (earlier.place().isSameAs(place)) {
        Value either = out.apply(Op.OR, earlier.guard(), guard);
        reads.set(i, new Read(earlier.value(), earlier.place(), either));
        return earlier.value();
      }
    }
    Value value = out.load(place);
    reads.add(new Read(value, place, guard));
    return value;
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

  /** Computes a value anew from others. The map is also filled with all that lies between. */
  public Value substituted(Value value, Map<Value, Value> replacements) {
    Value copy = replacements.get(value);
    if (copy == null) {
      Value[] operands =
          value.inputs().stream().map(old -> substituted(old, replacements)).toArray(Value[]::new);
      out.at(value.span());
      copy = operands.length == 0 ? value : out.make(value.op(), value.type(), operands);
      if (copy.op() == Op.CONVERT && copy.type().isInteger()) {
        known.narrow(copy);
      }
      Value.Call call = value.call();
      if (call != null) {
        copy.resultOf(call.on(substituted(call.argument(), replacements)));
      }
      replacements.put(value, copy);
    }
    return copy;
  }
}

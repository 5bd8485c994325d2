package dev.lockstep.vc4.asm;

import dev.lockstep.core.Span;
import dev.lockstep.vc4.asm.Value.Int;
import dev.lockstep.vc4.asm.Value.Reg;
import dev.lockstep.vc4.isa.Chip;
import dev.lockstep.vc4.isa.LoadMode;
import dev.lockstep.vc4.isa.Register;
import java.util.List;

/** An expression, parsed once and evaluated at each expansion of its line. */
sealed interface Expr {
  Span span();

  Value eval(Pass pass);

  default long integer(Pass pass) {
    Value value = eval(pass);
    if (value instanceof Int whole) {
      return whole.value();
    }
    throw Mistake.expected(span(), "an integer", value);
  }

  default int integer(Pass pass, String what, int least, int most) {
    long value = integer(pass);
    if (value < least || value > most) {
      throw Mistake.at(
          span(), "range", what + " must be from " + least + " to " + most + ", not " + value);
    }
    return (int) value;
  }

  /** Evaluates it as a part of a larger expression, under the limit on nesting. */
  default Value nested(Pass pass) {
    pass.ledger.descend(span());
    Value value = eval(pass);
    pass.ledger.depth--;
    return value;
  }

  record Literal(Span span, Value value) implements Expr {
    @Override
    public Value eval(Pass pass) {
      return value;
    }
  }

  record Name(Span span, Symbol symbol) implements Expr {
    @Override
    public Value eval(Pass pass) {
      Symbol.Binding binding = symbol.binding();
      Value value = binding != null ? binding.value() : symbol.register;
      if (value == null) {
        List<String> known = pass.symbols.names(name -> name.binding() != null, Register.BY_NAME);
        throw Mistake.unknown(span, "name", symbol.name, known);
      }
      return value;
    }
  }

  record LabelName(Span span, String name) implements Expr {
    @Override
    public Value eval(Pass pass) {
      return pass.labels.refer(name, span);
    }
  }

  record Prefix(Span span, String operator, Expr operand) implements Expr {
    @Override
    public Value eval(Pass pass) {
      return Builtins.apply(operator, operand.nested(pass), span);
    }
  }

  record Binary(Span span, Operator operator, Expr left, Expr right) implements Expr {
    @Override
    public Value eval(Pass pass) {
      return operator.apply(left.nested(pass), right.nested(pass), pass.labels, span);
    }
  }

  record Call(Span span, Symbol function, List<Expr> arguments) implements Expr {
    @Override
    public Value eval(Pass pass) {
      return pass.call(this);
    }
  }

  record Suffixed(Span span, Expr operand, Suffixes suffixes) implements Expr {
    @Override
    public Value eval(Pass pass) {
      Value value = operand.nested(pass);
      if (value instanceof Reg reg) {
        return new Reg(reg.register(), reg.rotation(), reg.suffixes().and(suffixes, span));
      }
      throw Mistake.expected(span, "a register before the suffix", value);
    }
  }

  /** {@code [0, 1, ...]}. */
  record PerLane(Span span, List<Expr> lanes) implements Expr {
    @Override
    public Value eval(Pass pass) {
      int bits = 0;
      int least = 0;
      int most = 0;
      pass.ledger.descend(span);
      for (int lane = 0; lane < Chip.LANES; lane++) {
        int value = lanes.get(lane).integer(pass, "a lane's value", -2, 3);
        bits |= ((value & 1) | ((value & 2) << 15)) << lane;
        least = Math.min(least, value);
        most = Math.max(most, value);
      }
      pass.ledger.depth--;
      if (least < 0 && most > 1) {
        throw Mistake.at(span, "range", "the values must all be from -2 to 1, or from 0 to 3");
      }
      return new Value.Load(bits, most > 1 ? LoadMode.UNSIGNED_LANES : LoadMode.SIGNED_LANES);
    }
  }

  /** {@code :[address, access, rotation, part]}, of which the last two can be left out. */
  record RawRegister(Span span, List<Expr> fields) implements Expr {
    @Override
    public Value eval(Pass pass) {
      int[] values = new int[4];
      pass.ledger.descend(span);
      for (int i = 0; i < fields.size(); i++) {
        values[i] = fields.get(i).integer(pass, "a field", i == 2 ? -Reg.BY_R5 : 0, 63);
      }
      pass.ledger.depth--;
      int rotation = Math.abs(values[2]) == Reg.BY_R5 ? Reg.BY_R5 : -values[2] & 15;
      Packing packing =
          values[3] == 0
              ? null
              : new Packing(values[3] & 7, (values[3] & Packing.SATURATED) != 0, Packing.Type.ANY);
      return new Reg(
          new Register(values[0], values[1]),
          rotation,
          new Suffixes(false, null, null, packing, null));
    }
  }
}

package dev.lockstep.targets.mncore2.select;

import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Precision;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Finds values that only reorder the bits of another, and the fewest rotations of lanes of 16, 32
 * and 64 bits that do the same. Reversing bytes is the best-known case.
 */
final class Rotations {
  private static final byte ZERO = -1;
  private static final int MOST_TURNS = 3;

  private final Map<Value, Origin> origins = new LinkedHashMap<>();
  private final Predicate<Value> isGiven;

  /** Takes a test for the values that are read, whatever they were computed from. */
  Rotations(Predicate<Value> isGiven) {
    this.isGiven = isGiven;
  }

  /** For each bit of a value, which bit of the source it is, or {@link #ZERO}. */
  private record Origin(Value source, byte[] bits) {}

  /** A rotation to the left. */
  record Turn(Precision lanes, int count) {
    int from(int bit) {
      return (bit & -lanes.bits()) | ((bit - count) & (lanes.bits() - 1));
    }
  }

  /** Some turns that make a value from its source. */
  record Route(Value source, List<Turn> turns) {}

  /**
   * Returns null if the value is no such reordering. Where rotations cannot do all of it, they may
   * do the last part, from an earlier reordering of the same bits.
   */
  @Nullable Route route(Value value) {
    Origin goal = origin(value);
    if (goal.source() == value || !isReordering(value, goal.source())) {
      return null;
    }
    for (Value start : List.copyOf(origins.keySet())) {
      if (start.id() >= value.id() || !isReordering(start, goal.source())) {
        continue;
      }
      byte[] places = new byte[goal.bits().length];
      for (int bit = 0; bit < places.length; bit++) {
        places[origin(start).bits()[bit]] = (byte) bit;
      }
      byte[] wanted = bits(value, bit -> places[goal.bits()[bit]]);
      for (int most = 0; most <= MOST_TURNS; most++) {
        List<Turn> turns = search(wanted, most);
        if (turns != null) {
          return new Route(start, turns);
        }
      }
    }
    return null;
  }

  private boolean isReordering(Value value, Value source) {
    byte[] bits = origin(value).bits();
    return origin(value).source() == source
        && value.type() == source.type()
        && IntStream.range(0, bits.length)
                .map(bit -> bits[bit])
                .filter(bit -> bit != ZERO)
                .distinct()
                .count()
            == bits.length;
  }

  private static @Nullable List<Turn> search(byte[] wanted, int most) {
    if (most == 0) {
      boolean still = IntStream.range(0, wanted.length).allMatch(bit -> wanted[bit] == bit);
      return still ? new ArrayList<>() : null;
    }
    for (Precision lanes : Precision.PLAIN) {
      // Longer routes are tried only with whole bytes, which keeps the search small.
      int stride = most == 1 ? 1 : Byte.SIZE;
      for (int count = stride;
          count < lanes.bits() && lanes.bits() <= wanted.length;
          count += stride) {
        Turn last = new Turn(lanes, count);
        byte[] before = new byte[wanted.length];
        for (int bit = 0; bit < wanted.length; bit++) {
          before[last.from(bit)] = wanted[bit];
        }
        List<Turn> turns = search(before, most - 1);
        if (turns != null) {
          turns.add(last);
          return turns;
        }
      }
    }
    return null;
  }

  private Origin origin(Value value) {
    Origin origin = origins.get(value);
    if (origin == null) {
      origin = (value.type().isInteger() && !isGiven.test(value)) ? traced(value) : null;
      origin = origin == null ? new Origin(value, bits(value, bit -> bit)) : origin;
      origins.put(value, origin);
    }
    return origin;
  }

  private static byte[] bits(Value value, IntUnaryOperator each) {
    byte[] bits = new byte[value.type().bits()];
    for (int bit = 0; bit < bits.length; bit++) {
      bits[bit] = (byte) each.applyAsInt(bit);
    }
    return bits;
  }

  private @Nullable Origin traced(Value value) {
    if (value.inputs().isEmpty() || !value.operand(0).type().isInteger()) {
      return null;
    }
    int size = value.operand(0).type().bits();
    boolean byConstant = value.inputs().size() == 2 && value.operand(1).isConstant();
    long constant = byConstant ? value.operand(1).bits() : 0;
    int count = (int) constant & (size - 1);
    int scale = Long.numberOfTrailingZeros(constant);
    return switch (value.op()) {
      case OR, XOR, ADD -> joined(value, origin(value.operand(0)), origin(value.operand(1)));
      case ZERO_EXTEND -> moved(value, bit -> bit);
      case CONVERT -> moved(value, bit -> Math.min(bit, size - 1));
      case AND -> byConstant ? moved(value, bit -> (constant >> bit & 1) == 0 ? ZERO : bit) : null;
      case SHR -> byConstant ? moved(value, bit -> bit + count) : null;
      case SAR -> byConstant ? moved(value, bit -> Math.min(bit + count, size - 1)) : null;
      case MUL -> Long.bitCount(constant << -size) == 1 ? moved(value, bit -> bit - scale) : null;
      default -> null;
    };
  }

  private Origin moved(Value value, IntUnaryOperator from) {
    Origin operand = origin(value.operand(0));
    return new Origin(
        operand.source(),
        bits(
            value,
            bit -> {
              int place = from.applyAsInt(bit);
              return (place < 0 || place >= operand.bits().length) ? ZERO : operand.bits()[place];
            }));
  }

  private static @Nullable Origin joined(Value value, Origin a, Origin b) {
    boolean apart =
        a.source() == b.source()
            && IntStream.range(0, a.bits().length)
                .allMatch(bit -> a.bits()[bit] == ZERO || b.bits()[bit] == ZERO);
    return apart
        ? new Origin(a.source(), bits(value, bit -> Math.max(a.bits()[bit], b.bits()[bit])))
        : null;
  }
}

package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.chip.formula.Combine;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import dev.lockstep.targets.mncore2.chip.formula.Table;
import dev.lockstep.targets.mncore2.chip.move.Digits;
import dev.lockstep.targets.mncore2.chip.move.LocalMemories;
import dev.lockstep.targets.mncore2.select.MnCore2Arithmetic;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * Frees a reduction over a triangle, such as all pairs {@code j < k}, of its guard. The inner loop
 * is turned so that one read runs off the end of its row exactly where the guard fails, and the
 * words that it finds there are filled with a number that makes the term the identity.
 *
 * @param term the reduction's term, without the guard
 * @param read the leaf that runs over, and {@code origin} where it comes from
 */
record Overhang(Value term, Value read, Origin.Stored origin, Fill fill) {
  /** Long words of LM0, by address, that must hold some bits. */
  record Fill(BitSet addresses, long bits) {}

  /** Returns null if there is no such way. */
  static @Nullable Overhang of(Output output, Leaf.Reduce reduce, LocalMemories memories) {
    Formula formula = output.formula;
    Value guard = reduce.guard();
    if (guard.is(1)) {
      return null;
    }
    for (Value term : List.of(reduce.term(), reflected(formula, reduce))) {
      for (Value leaf : formula.leavesOf(term)) {
        Overhang found = formula.isIndex(leaf) ? null : over(output, reduce, term, leaf, memories);
        if (found != null) {
          return found;
        }
      }
    }
    return null;
  }

  /** Returns the term with a loop up to a variable bound run backwards. */
  private static Value reflected(Formula formula, Leaf.Reduce reduce) {
    Builder out = formula.builder();
    Value guard = reduce.guard();
    boolean isBound = guard.op() == Op.LT && reduce.axes().contains(guard.operand(0));
    if (!isBound
        || formula.leavesOf(guard.operand(1)).contains(guard.operand(0))
        || formula.leavesOf(reduce.term()).stream()
            .anyMatch(leaf -> formula.leaf(leaf) instanceof Leaf.Reduce)) {
      return reduce.term();
    }
    Value axis = guard.operand(0);
    Value mirror = out.apply(Op.SUB, out.apply(Op.SUB, guard.operand(1), 1), axis);
    return formula.replace(
        reduce.term(),
        value -> {
          if (!(formula.leaf(value) instanceof Leaf.Read(Access place, Value _))
              || !formula.variablesOf(value).contains(axis)) {
            return value == axis ? mirror : null;
          }
          Value offset = formula.replace(place.offset(), part -> part == axis ? mirror : null);
          Value turned = formula.variable(value.type());
          turned.narrow(value.range());
          return formula.define(turned, new Leaf.Read(place.at(place.memory(), offset), guard));
        });
  }

  private static @Nullable Overhang over(
      Output output, Leaf.Reduce reduce, Value term, Value leaf, LocalMemories memories) {
    Formula formula = output.formula;
    if (!(formula.leaf(leaf) instanceof Leaf.Read read)
        || !formula.variablesOf(leaf).containsAll(formula.variablesOf(reduce.guard()))) {
      return null;
    }
    Value neutral = neutral(formula, reduce.combine(), term, leaf);
    if (neutral == null) {
      return null;
    }
    Origin.Stored stored =
        output.accesses.stored(new Leaf.Read(read.place(), reduce.guard()), true);
    Piece piece = stored.pieces().size() == 1 ? stored.pieces().getFirst() : null;
    Table words = (piece == null || piece.home().memory() != Memory.LM0) ? null : piece.addresses();
    Table.Linear linear = words == null ? null : words.linear().orElse(null);
    long guarded = output.domain.digits(formula.variablesOf(reduce.guard()));
    if (piece == null
        || words == null
        || linear == null
        || piece.fixed() != 0
        || (guarded & ~words.digits()) != 0) {
      return null;
    }
    Table all = Table.of(words.digits(), output.domain::valid, linear::at);
    BitSet outside = new BitSet();
    for (long point : Digits.points(words.digits())) {
      if (all.has(point) && !words.has(point)) {
        outside.set(Math.floorMod(all.at(point), Memory.LM0.size()));
      }
    }
    if (!memories.takeLongWords(Memory.LM0, outside)) {
      return null;
    }
    long bits = MnCore2Arithmetic.inAllLanes(leaf.type(), neutral.bits());
    Piece longer = new Piece(0, 0, piece.place(), piece.flipped(), piece.home(), all);
    Value own = formula.variable(leaf.type());
    own.narrow(leaf.range().union(neutral.range()));
    return new Overhang(
        formula.replace(term, part -> part == leaf ? own : null),
        own,
        new Origin.Stored(List.of(longer), stored.digits(), stored.span()),
        new Fill(outside, bits));
  }

  /** Returns an integer that makes a term the identity in the place of one of its leaves. */
  private static @Nullable Value neutral(Formula formula, Combine combine, Value term, Value leaf) {
    Builder out = formula.builder();
    return extremes(out, leaf.type()).stream()
        .filter(_ -> leaf.type().isInteger())
        .filter(
            number ->
                formula.replace(
                        term, part -> part == leaf ? number : decided(out, part, leaf, number))
                    == combine.identity(out, term.type()))
        .findFirst()
        .orElse(null);
  }

  /** Returns what a comparison of a leaf gives for a number, if the other side does not matter. */
  private static @Nullable Value decided(Builder out, Value test, Value leaf, Value number) {
    if (test.op().kind() != Op.Kind.COMPARISON
        || test.inputs().stream().filter(side -> side == leaf).count() != 1) {
      return null;
    }
    Set<Value> answers = new HashSet<>();
    for (Value other : extremes(out, leaf.type())) {
      answers.add(
          test.operand(0) == leaf
              ? out.apply(test.op(), number, other)
              : out.apply(test.op(), other, number));
    }
    return answers.size() == 1 ? answers.iterator().next() : null;
  }

  /** Lists the least and the greatest integers, signed and unsigned. */
  private static List<Value> extremes(Builder out, Type type) {
    long sign = 1L << (type.bits() - 1);
    return LongStream.of(0, ~sign, -1, sign).mapToObj(bits -> out.constant(type, bits)).toList();
  }
}

package dev.lockstep.targets.mncore2.chip;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.targets.mncore2.chip.formula.Domain;
import dev.lockstep.targets.mncore2.chip.formula.Formula;
import dev.lockstep.targets.mncore2.chip.formula.Leaf;
import dev.lockstep.targets.mncore2.chip.formula.Tape;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Cuts the axes of a store into digits, where the layouts of the tensors that it touches do. */
final class Axes {
  private Axes() {}

  static Domain cut(Formula formula, Formula.Store store, Function<Access, Home> homes) {
    Set<Value> axes = new LinkedHashSet<>(store.axes());
    List<Access> accesses = new ArrayList<>(List.of(store.place()));
    collect(formula, store.value(), axes, accesses);
    Domain domain = new Domain(formula);
    for (Value axis : axes) {
      List<Long> wishes = new ArrayList<>();
      for (Access access : accesses) {
        long stride = stride(formula, access, axis);
        if (stride != 0) {
          homes.apply(access).cuts().stream()
              .filter(cut -> cut % stride == 0)
              .forEach(cut -> wishes.add(cut / stride));
        }
      }
      domain.add(axis, wishes, store.place().span());
    }
    return domain;
  }

  private static void collect(
      Formula formula, Value value, Set<Value> axes, List<Access> accesses) {
    for (Value leaf : formula.leavesOf(value)) {
      if (formula.leaf(leaf) instanceof Leaf.Reduce reduce) {
        axes.addAll(reduce.axes());
        collect(formula, reduce.term(), axes, accesses);
      } else if (formula.leaf(leaf) instanceof Leaf.Read read
          && read.place().memory().contents() == null) {
        accesses.add(read.place());
      }
    }
  }

  /** Returns how many elements an access moves for a step along an axis, away from its ends. */
  private static long stride(Formula formula, Access access, Value axis) {
    List<Value> variables = List.copyOf(formula.variablesOf(access.offset()));
    int index = variables.indexOf(axis);
    if (index < 0 || !formula.isIndex(access.offset())) {
      return 0;
    }
    Tape tape = new Tape(formula, access.offset(), variables);
    long[] point = new long[variables.size()];
    point[index] = (formula.extent(axis) / 2) & -2;
    long before = tape.at(point);
    point[index]++;
    return Math.abs(tape.at(point) - before) * access.unit() / access.cell().bytes();
  }
}

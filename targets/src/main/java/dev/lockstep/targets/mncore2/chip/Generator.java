package dev.lockstep.targets.mncore2.chip;

import static java.util.Objects.requireNonNull;

import dev.lockstep.compiler.ir.Dependencies;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.mncore2.isa.Memory;
import dev.lockstep.targets.mncore2.chip.move.DramGuard;
import dev.lockstep.targets.mncore2.chip.move.Listing;
import dev.lockstep.targets.mncore2.chip.move.Mover;
import dev.lockstep.targets.mncore2.chip.move.Operand;
import dev.lockstep.targets.mncore2.chip.move.Padding;
import dev.lockstep.targets.mncore2.chip.move.Pending;
import dev.lockstep.targets.mncore2.chip.move.Planner;
import dev.lockstep.targets.mncore2.chip.move.Tile;
import dev.lockstep.targets.mncore2.chip.move.Tiles;
import dev.lockstep.targets.mncore2.chip.move.Word;
import dev.lockstep.targets.mncore2.pack.Code;
import dev.lockstep.targets.mncore2.select.Choices;
import dev.lockstep.targets.mncore2.select.Selection;
import dev.lockstep.targets.mncore2.select.Selector;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Writes a whole program, given how each stage is done. */
final class Generator {
  final Listing listing;
  final boolean contest;

  private final Task task;
  private final Map<Stage, Work> works;
  private final Map<Stage, Tile> results = new HashMap<>();
  private final List<Runnable> last = new ArrayList<>();
  private final Selector selector;
  private final Selections selections;

  Generator(Task task, Map<Stage, Work> works, Selections selections) {
    this.task = task;
    this.works = works;
    this.selections = selections;
    contest = task.problem.contest();
    listing = new Listing(task.memories.copy());
    selector = new Selector(listing.code(), selections.choices(), contest);
  }

  /**
   * Returns the code for the packer.
   *
   * @throws Unfit if the ways do not work out
   */
  Code write() {
    for (Home home : task.stagedInputs()) {
      Mover mover = flatMover(home);
      Tile cells = home.stagedTile();
      mover.tiles().settle(mover.load(home.flat(), cells.spread()), cells);
    }
    for (Output output : task.outputs) {
      Home home = output.target.home();
      DramGuard guard = task.guard(home.placement());
      output.fills.forEach(this::fill);
      for (Stage stage : output.stages) {
        StageWriter writer =
            new StageWriter(
                this, new Costs(output, works), stage, requireNonNull(works.get(stage)));
        if (stage.isLast()) {
          writer.deliver(guard);
        } else {
          results.put(stage, writer.whole());
        }
      }
      if (home.staging() != null) {
        flatMover(home)
            .store(home.stagedTile(), home.flat(), guard, Pending.NONE, Mover.Combiner.NONE);
      }
    }
    last.forEach(Runnable::run);
    return listing.finish();
  }

  private void fill(Overhang.Fill fill) {
    if (contest && fill.bits() == 0) {
      return;
    }
    String bits = listing.numbers().longConstant(fill.bits());
    for (long[] group : Tiles.groups(fill.addresses().stream().asLongStream().toArray())) {
      Word[] cells =
          LongStream.of(group).mapToObj(at -> Word.at(Memory.LM0, (int) at)).toArray(Word[]::new);
      listing.copy(bits, Operand.of(cells, 2, null));
    }
  }

  private Mover flatMover(Home home) {
    Padding padding = contest ? Padding.CARRIED : new Padding(true, home.paddedInFlat());
    return new Mover(listing, new Planner(padding), home::isInFlat);
  }

  /** Returns the decisions that only packing can settle. */
  Choices choices() {
    return selections.choices();
  }

  boolean overwritesInput(Output output) {
    Home home = output.target.home();
    return home.staging() == null && task.problem.liesOverInput(home.placement());
  }

  /** Puts off some writes until nothing is left to read the inputs. */
  void atEnd(Runnable writes) {
    last.add(writes);
  }

  Tile result(Stage stage) {
    return requireNonNull(results.get(stage));
  }

  /** Returns a leaf that stands for a reduction's total so far. */
  Value total(Type type) {
    return task.variable(type, 0);
  }

  Mover.Combiner combiner(Stage stage) {
    if (stage.combine == null) {
      return Mover.Combiner.NONE;
    }
    Value first = total(stage.term.type());
    Value second = task.variable(stage.term.type(), 1);
    Value both = stage.combine.apply(task.formula.builder(), first, second);
    return (a, b, result) -> compute(both, Map.of(first, a, second, b), result, 0);
  }

  /** Has the element-wise back end compute an expression in four cycles. */
  void compute(Value value, Map<Value, Operand> leaves, Operand result, double tolerance) {
    Operand same = leaves.get(value);
    if (same != null) {
      listing.copy(same, result);
      return;
    }
    List<Value> sources = List.copyOf(task.formula.leavesOf(value));
    Selection selection = selections.of(value, sources, tolerance);
    List<Operand> parts =
        Stream.concat(
                sources.stream().map(leaf -> needed(value, leaf, requireNonNull(leaves.get(leaf)))),
                Stream.of(result))
            .toList();
    listing.later(
        parts,
        texts ->
            selector.emit(selection, texts.subList(0, sources.size()), List.of(texts.getLast())));
  }

  /** A float that is only widened is read as one word, so that nothing has to fill the other. */
  private static Operand needed(Value value, Value leaf, Operand operand) {
    boolean isWidened =
        leaf.type() == Type.F32
            && Stage.isWide(value)
            && Dependencies.of(List.of(value)).stream()
                .noneMatch(
                    part ->
                        part.inputs().contains(leaf)
                            && (part.op() != Op.CONVERT || part.type() != Type.F64));
    return isWidened ? new Operand(operand.cells(), 1, operand.shift(), "") : operand;
  }
}

package dev.lockstep.targets.cpu;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Arithmetic;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Memory;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a kernel into stages, at its barriers and wherever a method would grow too large for the JIT
 * compiler. A branch or a loop that is cut inside becomes a {@link Step}. Values that cross a cut
 * are computed again if that is cheap, which keeps addresses plain to see, and go through memory
 * otherwise.
 */
final class Splitter {
  private static final int ACCESS_SIZE = 4;

  /** Unmasked accesses are far less code than others, so a method can hold more of them. */
  private static final int PLAIN_FACTOR = 2;

  private static final int MOST_RECOMPUTED = 12;
  private static final int SMALLEST_BUDGET = 40;
  private static final int NEVER = 1 << 20;

  private final Kernel kernel;
  private final Storage storage;
  private final int budget;
  private final Shapes inGroup;
  private final Shapes inRow;
  private final List<Memory> added = new ArrayList<>();
  private final List<Piece> pieces = new ArrayList<>();
  private final Map<Value, Memory> slots = new HashMap<>();
  private final Map<Value, Integer> costs = new HashMap<>();

  /** A value that a stage leaves in a memory for a branch or a loop that is cut. */
  private record Export(Value value, Memory to) {}

  private record Piece(List<Node> nodes, List<Export> exports, @Nullable Memory mask) {}

  /** The steps, and the stages as kernels of their own. */
  record Split(List<Step> steps, List<Kernel> stages) {}

  private Splitter(Kernel kernel, Storage storage, int budget) {
    this.kernel = kernel;
    this.storage = storage;
    this.budget = budget;
    inGroup = new Shapes(kernel, Shapes.GROUP);
    inRow = new Shapes(kernel, 0);
  }

  /** Cuts to a size, or finer if what crosses the cuts makes a stage much larger than that. */
  static Split split(Kernel kernel, Storage storage, int usual) {
    int size = isPlain(kernel) ? usual * PLAIN_FACTOR : usual;
    for (int budget = size; ; budget = budget * 3 / 4) {
      Splitter splitter = new Splitter(kernel, storage, budget);
      List<Step> steps = splitter.steps(kernel.body(), List.of(), null);
      splitter.pieces.forEach(splitter::findSlots);
      List<Kernel> stages =
          splitter.pieces.stream().map(piece -> splitter.new Stage(piece).run()).toList();
      if (budget < SMALLEST_BUDGET
          || stages.stream()
              .allMatch(
                  stage ->
                      stage.body().nodes().stream().mapToLong(Splitter::size).sum()
                          <= size * 6L / 5)) {
        return new Split(steps, stages);
      }
      splitter.added.forEach(storage::drop);
    }
  }

  /** Tells whether a kernel is mostly loads and stores of neighbours, under no mask. */
  private static boolean isPlain(Kernel kernel) {
    Shapes shapes = new Shapes(kernel, 0);
    List<Node> nodes = kernel.body().nodes();
    long plain =
        nodes.stream()
            .map(Node::place)
            .filter(place -> place != null && shapes.step(place.offset()) == 1)
            .count();
    return 3 * plain * (ACCESS_SIZE + 1) > nodes.stream().mapToLong(Splitter::size).sum();
  }

  /** Returns a node's share of a method, which is more than any has if there is a barrier in it. */
  private static long size(Node node) {
    long size =
        node instanceof Node.Barrier
            ? NEVER
            : node instanceof Value ? 1 : ACCESS_SIZE + node.results().size();
    for (Region region : node.regions()) {
      for (Node inner : region.nodes()) {
        size += size(inner);
      }
    }
    return size;
  }

  private List<Step> steps(Region region, List<Export> exports, @Nullable Memory mask) {
    List<Step> steps = new ArrayList<>();
    List<Node> nodes = new ArrayList<>();
    long size = 0;
    for (Node node : region.nodes()) {
      long own = size(node);
      if (node instanceof Node.Barrier barrier) {
        cut(nodes, List.of(), mask, steps);
        steps.addAll(mask == null ? List.of() : List.of(new Step.Meet(mask, barrier.span())));
      } else if (own > budget && node instanceof Node.If branch) {
        branch(branch, nodes, mask, steps);
      } else if (own > budget && node instanceof Node.Loop loop) {
        loop(loop, nodes, mask, steps);
      } else {
        if (size + own > budget) {
          cut(nodes, List.of(), mask, steps);
        }
        size = (nodes.isEmpty() ? 0 : size) + own;
        nodes.add(node);
      }
    }
    cut(nodes, exports, mask, steps);
    return steps;
  }

  /** Makes a stage of some nodes, and empties their list. */
  private void cut(
      List<Node> nodes, List<Export> exports, @Nullable Memory mask, List<Step> steps) {
    int from = 0;
    while (!nodes.isEmpty() || from < exports.size()) {
      List<Export> some =
          exports.subList(
              from, Math.min(exports.size(), from + Math.ceilDiv(budget, 2 * ACCESS_SIZE)));
      boolean once =
          mask == null
              && nodes.stream().allMatch(this::isShared)
              && some.stream().allMatch(export -> export.to().space() == Space.LOCAL);
      steps.add(new Step.Run(pieces.size(), once));
      pieces.add(new Piece(List.copyOf(nodes), some, mask));
      nodes.clear();
      from += some.size();
    }
  }

  private boolean isShared(Node node) {
    return node instanceof Value value
        ? inGroup.isUniform(value) || isRecomputed(value)
        : node instanceof Node.Load load && inGroup.isUniform(load.result());
  }

  private Memory newSlot(Type type, boolean shared) {
    added.add(storage.slot(type, shared));
    return added.getLast();
  }

  private Memory slot(Value value) {
    return slots.computeIfAbsent(value, _ -> newSlot(value.type(), inGroup.isUniform(value)));
  }

  private List<Export> exports(List<Value> values, List<Memory> targets) {
    return IntStream.range(0, values.size())
        .mapToObj(i -> new Export(values.get(i), targets.get(i)))
        .toList();
  }

  private List<Memory> slots(List<Value> values) {
    return values.stream().map(this::slot).toList();
  }

  private @Nullable Memory maskFor(Value condition) {
    return inGroup.isUniform(condition) ? null : newSlot(Type.BOOL, false);
  }

  private void branch(Node.If branch, List<Node> before, @Nullable Memory mask, List<Step> steps) {
    Memory condition = newSlot(Type.BOOL, inGroup.isUniform(branch.condition()));
    Memory inner = maskFor(branch.condition());
    cut(before, List.of(new Export(branch.condition(), condition)), mask, steps);
    for (int truth = 1; truth >= 0; truth--) {
      Region side = truth == 1 ? branch.then() : branch.otherwise();
      steps.add(
          new Step.When(
              condition,
              truth,
              mask,
              inner,
              steps(
                  side,
                  exports(side.yields(), slots(branch.results())),
                  inner == null ? mask : inner)));
    }
  }

  private void loop(Node.Loop loop, List<Node> before, @Nullable Memory mask, List<Step> steps) {
    Memory again = newSlot(Type.BOOL, inGroup.isUniform(loop.again()));
    Memory inner = maskFor(loop.again());
    List<Memory> next =
        loop.carried().stream()
            .map(value -> newSlot(value.type(), inGroup.isUniform(value)))
            .toList();
    cut(before, exports(loop.inputs(), slots(loop.carried())), mask, steps);
    List<Export> exports = new ArrayList<>(exports(loop.next(), next));
    exports.addAll(exports(loop.body().yields(), slots(loop.results())));
    exports.add(new Export(loop.again(), again));
    steps.add(
        new Step.Repeat(
            again,
            mask,
            inner,
            steps(loop.body(), exports, inner == null ? mask : inner),
            slots(loop.carried()),
            next));
  }

  private boolean isRecomputed(Value value) {
    return value.op() != Op.RESULT && work(value) <= MOST_RECOMPUTED;
  }

  /**
   * Returns the cost of computing a value again. Arithmetic that is done once for a vector is
   * almost free.
   */
  private int work(Value value) {
    Integer known = costs.get(value);
    if (known == null) {
      boolean isCheap = !inRow.isVarying(value) && !inGroup.isUniform(value);
      int sum = isCheap ? 0 : value.op().cost();
      for (Value input : value.inputs()) {
        int part =
            input.isLeaf()
                ? 0
                : inGroup.isUniform(input) ? 1 : isRecomputed(input) ? work(input) : NEVER;
        sum = isCheap ? Math.max(sum, part) : sum + part;
      }
      known =
          inGroup.isUniform(value)
              ? sum
                  + value.inputs().stream()
                      .filter(input -> input.op().arity() > 0)
                      .mapToInt(this::work)
                      .sum()
              : sum;
      known = Math.min(known, NEVER);
      costs.put(value, known);
    }
    return known;
  }

  private void findSlots(Piece piece) {
    Set<Value> present = new HashSet<>();
    for (Node node : piece.nodes()) {
      Region.imports(node).forEach(value -> require(value, present));
      present.addAll(node.results());
    }
    piece.exports().forEach(export -> require(export.value(), present));
  }

  private void require(Value value, Set<Value> present) {
    if (value.isLeaf() || !present.add(value)) {
      return;
    }
    if (isRecomputed(value)) {
      value.inputs().forEach(input -> require(input, present));
    } else {
      slot(value);
    }
  }

  /** Makes a piece into a kernel. */
  private final class Stage extends Rewriter {
    private final Piece piece;

    Stage(Piece piece) {
      super(
          Splitter.this.kernel,
          new Builder(Arithmetic.IEEE, List.of(), Splitter.this.kernel.signature().span()));
      this.piece = piece;
    }

    @Override
    protected void body() {
      Memory mask = piece.mask();
      out.when(
          mask == null ? out.truth(true) : read(mask, Type.BOOL),
          () -> {
            for (Node node : piece.nodes()) {
              Region.imports(node).forEach(this::fetch);
              node(node);
              node.results().stream()
                  .filter(slots::containsKey)
                  .forEach(result -> write(result, slot(result)));
            }
            for (Export export : piece.exports()) {
              fetch(export.value());
              write(export.value(), export.to());
            }
          });
    }

    private void fetch(Value value) {
      if (isCopied(value)) {
        return;
      }
      if (isRecomputed(value)) {
        value.inputs().forEach(this::fetch);
        node(value);
      } else {
        set(value, read(slot(value), value.type()));
      }
    }

    private Access place(Memory slot) {
      Value index = slot.space() == Space.LOCAL ? out.constant(Type.I32, 0) : storage.item(out);
      return new Access(
          slot, slot.element(), index, slot.element().bytes(), false, kernel.signature().span());
    }

    private Value read(Memory slot, Type type) {
      Value value = out.load(place(slot));
      return type == Type.BOOL ? out.apply(Op.NE, value, 0) : value;
    }

    private void write(Value old, Memory slot) {
      Value value = get(old);
      out.store(
          place(slot),
          value.type() == Type.BOOL
              ? out.select(value, out.constant(Type.I32, 1), out.constant(Type.I32, 0))
              : value);
    }
  }
}

package dev.lockstep.targets.vc4;

import dev.lockstep.compiler.ir.Access;
import dev.lockstep.compiler.ir.Builder;
import dev.lockstep.compiler.ir.Kernel;
import dev.lockstep.compiler.ir.Node;
import dev.lockstep.compiler.ir.Op;
import dev.lockstep.compiler.ir.Range;
import dev.lockstep.compiler.ir.Region;
import dev.lockstep.compiler.ir.Space;
import dev.lockstep.compiler.ir.Type;
import dev.lockstep.compiler.ir.Value;
import dev.lockstep.compiler.pass.DeadCode;
import dev.lockstep.compiler.pass.Rewriter;
import dev.lockstep.compiler.pass.Shapes;
import dev.lockstep.compiler.run.Grid;
import dev.lockstep.core.Span;
import dev.lockstep.vc4.isa.Chip;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * Turns the program of a work-item into that of a QPU. The grid is cut into tiles, row by row, and
 * each team of QPUs takes every so-manieth. A tile is a work-group if the kernel can tell, and
 * otherwise a few vectors of 16 work-items, whose steps are interleaved: their loads overlap, and
 * their stores can share a transfer.
 */
final class Tiling {
  /** Interleaved copies may cost this much together, which keeps them in the instruction cache. */
  private static final int BUDGET = 480;

  /**
   * They may hold this many values together, beside the addresses and constants that they share.
   */
  private static final int REGISTERS = 32;

  private static final int USUAL_COPIES = 4;
  private static final int MOST_COPIES = 8;

  private final Kernel kernel;
  private final Setting setting;
  private final Builder out;
  private final Span span;
  private final int copies;

  /** The dimension along which the vectors of a tile lie. */
  private final int along;

  /** Whether each lane has neighbouring work-items, whose vectors or structs make one long row. */
  private final boolean sharesLanes;

  private final int[] extents = {Chip.LANES, 1, 1};

  /** The global id at which the present tile starts. */
  private final Value[] corner = new Value[Grid.DIMENSIONS];

  private Tiling(Kernel kernel, Setting setting) {
    this.kernel = kernel;
    this.setting = setting;
    span = kernel.signature().span();
    out = new Builder(Vc4Arithmetic.INSTANCE, kernel.memories(), span);
    int across = storeStep(1, Integer.BYTES);
    int within = storeStep(0, 2 * Integer.BYTES);
    along = across > 0 ? 1 : 0;
    int step = across > 0 ? across : within;
    sharesLanes = across == 0 && within > 0;
    int wanted = step > 0 ? Chip.LANES * Integer.BYTES / step : USUAL_COPIES;
    copies =
        Integer.highestOneBit(Math.clamp(Math.min(wanted, affordableCopies()), 1, MOST_COPIES));
    extents[along] *= copies;
    if (setting.isGrouped()) {
      Arrays.setAll(extents, setting.group()::get);
    }
  }

  static Kernel run(Kernel kernel, Setting setting) {
    Tiling tiling = new Tiling(kernel, setting);
    Value team =
        tiling.divided(Op.DIV, Uniforms.leaf(tiling.out, Uniforms.QPU), setting.teamSize());
    Value first = tiling.out.apply(Op.MUL, team, tiling.extents[0]);
    tiling.sweep(Grid.DIMENSIONS - 1, tiling.out.apply(Op.ADD, tiling.offset(0), first));
    return DeadCode.remove(tiling.out.finish(kernel.signature()));
  }

  /** Returns the bytes between a store's cells along a dimension, if they lie close, or 0. */
  private int storeStep(int dimension, int least) {
    Shapes shapes = new Shapes(kernel, dimension);
    for (Node node : kernel.body().nodes()) {
      if (node instanceof Node.Store store && !shapes.isVarying(store.place().offset())) {
        long bytes = shapes.step(store.place().offset()) * store.place().unit();
        if (bytes >= least && bytes < Chip.LANES * Integer.BYTES) {
          return (int) bytes;
        }
      }
    }
    return 0;
  }

  private int affordableCopies() {
    List<Node> nodes = kernel.body().all();
    for (Node node : nodes) {
      Access place = node.place();
      if (node instanceof Node.Loop || (place != null && place.memory().space() == Space.PRIVATE)) {
        return 1;
      }
    }
    boolean gains = kernel.body().nodes().stream().anyMatch(node -> node.place() != null);
    return (gains && !setting.isGrouped())
        ? Math.min(BUDGET / nodes.size(), REGISTERS / mostAlive())
        : 1;
  }

  /**
   * Counts the floats and the loaded words that the body holds at once. Stores wait till its end.
   */
  private int mostAlive() {
    Set<Value> alive = new HashSet<>();
    for (Node node : kernel.body().nodes()) {
      alive.addAll(node instanceof Node.Store store ? List.of(store.value()) : List.of());
    }
    int most = Math.max(1, alive.size());
    for (Node node : kernel.body().nodes().reversed()) {
      node.results().forEach(alive::remove);
      for (Value used : Region.imports(node)) {
        if (!used.isLeaf() && (used.type().isFloat() || used.op() == Op.RESULT)) {
          alive.add(used);
        }
      }
      most = Math.max(most, alive.size());
    }
    return most;
  }

  private Value offset(int dimension) {
    return extent(Op.GLOBAL_OFFSET, dimension);
  }

  private Value extent(Op op, int dimension) {
    return out.bounded(op, dimension, 0, Setting.MAX_EXTENT - 1);
  }

  private Value end(int dimension) {
    return out.apply(Op.ADD, offset(dimension), extent(Op.GLOBAL_SIZE, dimension));
  }

  /** Takes the column of this team's next tile, and returns the same for after a row or plane. */
  private Value sweep(int dimension, Value column) {
    if (dimension == 0) {
      return row(column);
    }
    if (!matters(dimension)) {
      corner[dimension] = offset(dimension);
      return sweep(dimension - 1, column);
    }
    return out.loop(
            List.of(offset(dimension), column),
            0,
            carried -> {
              Value next = advance(dimension, carried.getFirst(), extents[dimension]);
              Value after = sweep(dimension - 1, carried.getLast());
              return new Builder.Turn(
                  out.apply(Op.LT, next, end(dimension)), List.of(next, after), List.of(after));
            })
        .getFirst();
  }

  /** Work-items that cannot tell each other apart do the same, so one will do but for atomics. */
  private boolean matters(int dimension) {
    for (Node node : kernel.body().all()) {
      for (Value value : Region.uses(node)) {
        boolean isId = value.op() == Op.GLOBAL_ID || value.op() == Op.GROUP_ID;
        if (node instanceof Node.Atomic || (isId && value.number() == dimension)) {
          return true;
        }
      }
    }
    return along == dimension;
  }

  private Value advance(int dimension, Value position, int step) {
    position.narrow(Range.between(0, Setting.MAX_EXTENT - 1));
    corner[dimension] = position;
    return out.apply(Op.ADD, position, step);
  }

  private Value row(Value column) {
    Function<List<Value>, Builder.Turn> turn =
        carried -> {
          Value next = advance(0, carried.getFirst(), extents[0] * setting.teams());
          tile();
          return new Builder.Turn(out.apply(Op.LT, next, end(0)), List.of(next), List.of(next));
        };
    Value beyond =
        out.branch(
                out.apply(Op.LT, column, end(0)),
                () -> out.loop(List.of(column), 0, turn),
                () -> List.of(column))
            .getFirst();
    Value width = extent(Op.GLOBAL_SIZE, 0);
    if (!setting.isGrouped()) {
      width = out.apply(Op.AND, out.apply(Op.ADD, width, extents[0] - 1), -extents[0]);
    }
    return out.apply(Op.SUB, beyond, width);
  }

  private void tile() {
    if (setting.isGrouped()) {
      group();
    } else if (copies == 1) {
      vectors(1, lanesLeft());
    } else {
      Value limit = out.apply(Op.ADD, corner[along], extents[along]);
      Value isCut = out.apply(Op.LT, end(along), limit);
      out.branch(
          Port.SELDOM.test(out, isCut, span),
          this::oneByOne,
          () -> vectors(copies, along == 0 ? out.constant(Type.I32, Chip.LANES) : lanesLeft()));
    }
  }

  private Value lanesLeft() {
    Value count = out.apply(Op.MIN, out.apply(Op.SUB, end(0), corner[0]), Chip.LANES);
    count.narrow(Range.between(1, Chip.LANES));
    return count;
  }

  /** Does what is inside the grid of a tile at its edge. */
  private List<Value> oneByOne() {
    Value start = corner[along];
    out.loop(
        List.of(start),
        0,
        carried -> {
          Value next = advance(along, carried.getFirst(), extents[along] / copies);
          vectors(1, lanesLeft());
          return new Builder.Turn(out.apply(Op.LT, next, end(along)), List.of(next), List.of());
        });
    corner[along] = start;
    return List.of();
  }

  private List<Value> vectors(int count, Value lanes) {
    Value lane = lane(lanes);
    List<Item> items = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      Value[] inside = {lane, out.constant(Type.I32, 0), out.constant(Type.I32, 0)};
      inside[along] =
          sharesLanes
              ? out.apply(Op.ADD, out.apply(Op.MUL, lane, count), i)
              : out.apply(Op.ADD, inside[along], (long) i * extents[along] / copies);
      items.add(new Item(inside));
    }
    kernel.body().nodes().forEach(node -> items.forEach(item -> item.copy(node)));
    return List.of();
  }

  private Value lane(Value count) {
    Value lane = Port.LANE.read(out, count, span);
    lane.narrow(Range.between(0, count.range().high() - 1));
    return lane;
  }

  private void group() {
    Value member = divided(Op.REM, Uniforms.leaf(out, Uniforms.QPU), setting.teamSize());
    Value first = out.apply(Op.MUL, member, Chip.LANES);
    Value left = out.apply(Op.SUB, out.constant(Type.I32, setting.groupItems()), first);
    Value lane = lane(out.apply(Op.MIN, left, Chip.LANES));
    // Where no vector crosses the end of a row, the first id plainly rises from lane to lane.
    boolean inOneRow = extents[0] % Chip.LANES == 0 || extents[0] == setting.groupItems();
    Value item = inOneRow ? first : out.apply(Op.ADD, first, lane);
    Value x = divided(Op.REM, item, extents[0]);
    Value rows = divided(Op.DIV, item, extents[0]);
    Value[] inside = {
      inOneRow ? out.apply(Op.ADD, x, lane) : x,
      divided(Op.REM, rows, extents[1]),
      divided(Op.DIV, rows, extents[1])
    };
    kernel.body().nodes().forEach(new Item(inside)::copy);
    // The next group must not write local memory while a QPU still reads this one's.
    if (kernel.body().all().stream().anyMatch(node -> node instanceof Node.Barrier)) {
      out.add(new Node.Barrier(span));
    }
  }

  private Value divided(Op op, Value top, int bottom) {
    if (top.range().isWithin(0, bottom - 1)) {
      return op == Op.REM ? top : out.constant(Type.I32, 0);
    }
    return out.apply(op, top, bottom);
  }

  /** The kernel's body for one vector of work-items. */
  private final class Item extends Rewriter {
    private final Value[] inside;

    Item(Value[] inside) {
      super(Tiling.this.kernel, Tiling.this.out);
      this.inside = inside;
    }

    void copy(Node node) {
      node(node);
    }

    @Override
    protected Value leaf(Value old) {
      int d = old.number();
      Value id =
          switch (old.op()) {
            case GLOBAL_ID -> out.apply(Op.ADD, corner[d], inside[d]);
            case LOCAL_ID -> inside[d];
            case GROUP_ID ->
                out.apply(Op.UDIV, out.apply(Op.SUB, corner[d], offset(d)), extents[d]);
            default -> super.leaf(old);
          };
      if (id.type() == Type.I32) {
        id.narrow(old.range());
      }
      return id;
    }

    /** Promises have done their work, and would only keep their conditions alive. */
    @Override
    protected void assume(Value holds) {}
  }
}
